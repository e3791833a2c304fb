/** What Kustomizations and HelmReleases have in common. */

import { memoize } from '../../base/collections.ts';
import { parseDuration } from '../../kube/duration.ts';
import { type Field, isMapping } from '../../model/field.ts';
import type { KubeObject } from '../../model/object.ts';
import { buildFailure, type Failure } from '../../model/rendered.ts';
import type { Setting } from '../../model/units/setting.ts';
import { withEntries } from '../../model/write.ts';
import type { Reconciled } from '../../tools/flux/kinds.ts';
import { isMeantForFlux } from '../../tools/flux/variables.ts';
import type { Placement } from '../deployer.ts';
import { malformed } from '../malformed.ts';
import { withVariablesUnknown } from './substitution/substitute.ts';

/**
 * A declaration's `spec`. Variables that are left in it are unknown when a parent out of view may fill them in, and
 * when the parent in view is reported for not doing so. Those in `patches` may be for the unit's own objects.
 */
export function specOf(declaration: KubeObject, { parent, entryPoint }: Placement): Field {
  if (!parent && !entryPoint) return specOfRoot(declaration);
  const spec = writtenSpecOf(declaration);
  if (parent?.deployer !== 'flux' || parent.substitution.runs) return spec;
  return withVariablesUnknown(spec, (name, path) => path[0] !== 'patches' && isMeantForFlux(parent, name));
}

// A declaration that an edit left alone gives the same `spec`, so all that follows from that is worked out once.
const writtenSpecOf = memoize((declaration: KubeObject) => declaration.at('spec'));
const specOfRoot = memoize((declaration: KubeObject) =>
  withVariablesUnknown(declaration.at('spec'), (_, path) => path[0] !== 'patches'),
);

export const faultsIn = (declaration: KubeObject, spec: Field): readonly Failure[] =>
  spec.present ? malformed(declaration, spec) : [buildFailure('the object has no spec', spec)];

/** A HelmRelease names its chart in one way or the other. */
export function chartChoiceFaults(spec: Field): Failure[] | undefined {
  const chartRef = spec.at('chartRef');
  if (!isMapping(spec.value) || spec.at('chart').present !== chartRef.present) return undefined;
  return [buildFailure('spec must have exactly one of chart and chartRef', chartRef)];
}

/** Who a unit is, and where its objects go. */
export function identityOf(declaration: KubeObject, placement: Placement) {
  const kubeConfig = declaration.at('spec', 'kubeConfig');
  return {
    label: declaration.title,
    name: declaration.name,
    cluster: kubeConfig.present ? placement.remote(keyOfRemote(declaration, kubeConfig)) : placement.cluster,
    home: placement.cluster,
    parent: placement.parent,
    declaration,
    declaredAt: declaration.at('metadata', 'name').origin,
  };
}

function keyOfRemote({ namespace }: KubeObject, kubeConfig: Field): string {
  const access = kubeConfig.at('secretRef').ifPresent() ?? kubeConfig.at('configMapRef');
  return [namespace, access.at('name').text(), access.at('key').text()].filter(Boolean).join('/');
}

/** The name in a `kubeConfig` is looked up in the declaration's namespace, so both tell the server. */
export function serverOf({ spec, declaration }: Reconciled): string {
  const kubeConfig = spec.at('kubeConfig');
  return kubeConfig.present ? JSON.stringify([declaration?.namespace, kubeConfig.value]) : '';
}

export const isSuspended = ({ spec }: Reconciled): boolean => spec.at('suspend').value === true;

/** A source that follows a tag, a commit or a digest does not move when the branch does. */
export function hasPinnedSource({ source }: Reconciled): boolean {
  const ref = source?.object?.at('spec', 'ref');
  if (ref?.at('name').text()?.startsWith('refs/tags/')) return true;
  return ['tag', 'commit', 'semver', 'digest'].some((key) => ref?.at(key).text());
}

export const switchAt = (field: Field): Setting<boolean> => ({ value: field.value === true, at: field.ifPresent() });

export const durationAt = (field: Field): Setting<number | undefined> | undefined =>
  field.present ? { value: parseDuration(field.string()), at: field } : undefined;

/** Sets `commonMetadata` on the object's own metadata only. */
export function withCommonMetadata(object: KubeObject, spec: Field): KubeObject {
  if (!spec.at('commonMetadata').present) return object;
  return ['labels', 'annotations'].reduce((result, section) => {
    const entries = spec.at('commonMetadata', section).entries();
    return entries.length
      ? result.with(['metadata', section], withEntries(result.at('metadata', section), entries))
      : result;
  }, object);
}
