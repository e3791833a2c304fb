/** Whether a health check's group and kind can be found, and what they should be if not. */

import { isSlip } from '../../base/spelling.ts';
import { builtInKinds, fluxKinds, isBuiltInGroup, knownScope } from '../../kube/kinds.ts';
import { type KubeObject, mayShareNamespace } from '../../model/object.ts';
import { isUnknown } from '../../model/unknown.ts';
import type { FluxUnit } from '../../model/world.ts';
import type { HealthCheck } from './awaited.ts';
import { peersOf } from './lookup.ts';

export interface MeantKind {
  readonly group: string;
  readonly kind: string;
  readonly apiVersion: string;
  readonly object?: KubeObject | undefined;
}

const KNOWN = [...builtInKinds, ...fluxKinds];

/** Where it is not `v1`. The controller discards the version, so this is only for people to read. */
const VERSIONS = new Map([
  ['HorizontalPodAutoscaler', 'v2'],
  ['HelmRelease', 'v2'],
  ['Alert', 'v1beta3'],
  ['Provider', 'v1beta3'],
  ['ArtifactGenerator', 'v1beta1'],
]);

/** The kind that a check means, if that is not the one that it names. */
export function meantKind(unit: FluxUnit, check: HealthCheck): MeantKind | undefined {
  if (isUnknown(check.kind) || check.entry.at('apiVersion').unknown) return undefined;
  if (unit.cluster.find(check).is === 'found') return undefined;
  const objects = namesakesOf(unit, check);
  if (objects.some((object) => object.is(check.group, check.kind))) return undefined;
  const object = objects.find(({ group }) => group === check.group) ?? objects.find((other) => !makes(other, check));
  if (object)
    return { group: object.group, kind: object.kind, apiVersion: object.at('apiVersion').text() ?? '', object };
  if (unit.cluster.scopeOf(check.group, check.kind)) return undefined;
  const known = KNOWN.filter(({ group, kind }) => spells(check.kind, kind) && standsFor(check.group, group));
  const [{ group, kind } = check] = [...known.filter((entry) => entry.group === check.group), ...known];
  if (!known.length) return undefined;
  return { group, kind, apiVersion: `${group}${group && '/'}${VERSIONS.get(kind) ?? 'v1'}` };
}

/** No release of Kubernetes has such a kind, and no CRD can add one to these groups. */
export const cannotExist = ({ group, kind, entry }: HealthCheck): boolean =>
  ['', 'apps', 'batch'].includes(group) &&
  !knownScope(group, kind) &&
  !isUnknown(kind) &&
  !entry.at('apiVersion').unknown;

function namesakesOf(unit: FluxUnit, check: HealthCheck): KubeObject[] {
  const isNamesake = (object: KubeObject) =>
    object.name === check.name &&
    spells(check.kind, object.kind) &&
    mayShareNamespace(object.namespace, check.namespace);
  return [unit, ...peersOf(unit.cluster)].flatMap(({ objects }) => objects.filter(isNamesake));
}

/** Knative gives each of its Services a core Service of the same name. */
const makes = (object: KubeObject, check: HealthCheck): boolean =>
  object.is('serving.knative.dev', 'Service') && check.group === '';

/** In any case, singular or plural. */
function spells(written: string, kind: string): boolean {
  const singular = kind.toLowerCase();
  return [singular, `${singular}s`, `${singular}es`, singular.replace(/y$/, 'ies')].includes(written.toLowerCase());
}

/** Any other group may be an operator's that reuses a well-known name, as Volcano does with Job. */
const standsFor = (written: string, group: string): boolean =>
  isBuiltInGroup(written) ||
  /(^|\.)fluxcd\.io$/.test(written) ||
  ['kustomize.config.k8s.io', `${group || 'core'}.k8s.io`, group].includes(written) ||
  isSlip(written, group);
