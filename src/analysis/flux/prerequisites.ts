/** What must exist before a Kustomization can be applied. */

import { memoizeText } from '../../base/collections.ts';
import { isBuiltInGroup, isFluxGroup } from '../../kube/kinds.ts';
import type { Field } from '../../model/field.ts';
import { type KubeObject, qualifiedName } from '../../model/object.ts';
import { fileOf } from '../../model/origin.ts';
import { isUnknown } from '../../model/unknown.ts';
import type { Cluster, FluxUnit, Unit } from '../../model/world.ts';
import { installationOf } from '../../tools/flux/installation.ts';
import { requiredInputsOf } from './references.ts';

export interface Prerequisite {
  readonly is: 'crd' | 'namespace' | 'serviceAccount' | 'variables';
  /** For messages: `Namespace shop`. */
  readonly title: string;
  /** The API group, for a CRD. */
  readonly group?: string;
  readonly cluster: Cluster;
  readonly consumer: KubeObject;
  readonly at: Field;
}

export const crdTitle = (group: string, kind: string): string => `the CRD of ${kind}.${group}`;

/** None for a namespace that is not known, or that every cluster has. */
const namespaceTitle = memoizeText((namespace) =>
  isUnknown(namespace) || namespace.startsWith('kube-') ? undefined : `Namespace ${namespace}`,
);

/** Each once, with the first object that needs it. */
export function prerequisitesOf(unit: FluxUnit): Prerequisite[] {
  const { cluster } = unit;
  const needs = new Map<string, Prerequisite>();
  const add = (need: Prerequisite) => {
    if (needs.has(need.title)) return;
    if (need.is === 'variables' || unit.treatment(need.consumer).role !== 'skipped') needs.set(need.title, need);
  };
  for (const input of requiredInputsOf(unit)) {
    const title = `${input.kind} ${qualifiedName(input)}`;
    add({ is: 'variables', title, cluster: unit.home, consumer: input.from.object, at: input.entry.at('name') });
  }
  const present = namespacesPresentFor(unit);
  for (const consumer of unit.objects) {
    const { group, kind, namespace } = consumer;
    if (!isBuiltInGroup(group) && !isFluxGroup(group))
      add({ is: 'crd', title: crdTitle(group, kind), group, cluster, consumer, at: consumer.at('kind') });
    const title = namespace && !present.has(namespace) ? namespaceTitle(namespace) : undefined;
    if (title && !needs.has(title) && isNamespaced(cluster, consumer))
      add({ is: 'namespace', title, cluster, consumer, at: consumer.at('metadata', 'namespace') });
    if (consumer.is('', 'Pod')) accountOf(cluster, consumer).forEach(add);
  }
  return [...needs.values()];
}

/** Admission refuses a Pod without its ServiceAccount. A workload's Pods are only delayed. */
function accountOf(cluster: Cluster, pod: KubeObject): Prerequisite[] {
  const at = pod.at('spec', 'serviceAccountName');
  const name = at.text() || 'default';
  const title = `ServiceAccount ${qualifiedName({ namespace: pod.namespace, name })}`;
  return name === 'default' ? [] : [{ is: 'serviceAccount', title, cluster, consumer: pod, at }];
}

/** A namespace that holds the Kustomization, or one of its ancestors, exists by the time that it runs. */
function namespacesPresentFor(unit: FluxUnit): ReadonlySet<string | undefined> {
  const present = new Set<string | undefined>(['default']);
  if (unit.home !== unit.cluster) return present;
  for (let above: Unit | undefined = unit; above; above = above.parent) present.add(above.declaration?.namespace);
  return present.add(installationOf(unit.home).namespace);
}

/** kustomize stamps a namespace on every custom resource, so for an unknown kind only one in its own file counts. */
function isNamespaced(cluster: Cluster, object: KubeObject): boolean {
  const scope = cluster.scopeOf(object.group, object.kind);
  if (scope) return scope === 'namespaced';
  return (
    !object.kind.startsWith('Cluster') && fileOf(object.at('metadata', 'namespace').origin) === fileOf(object.origin)
  );
}
