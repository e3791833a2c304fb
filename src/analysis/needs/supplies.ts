/** Who supplies the objects that pods name, and who uses them. */

import { isBuiltInGroup } from '../../kube/kinds.ts';
import { containersOf, isJob } from '../../kube/pods.ts';
import { groupBy, memoize } from '../../model/collections.ts';
import type { Field } from '../../model/field.ts';
import { type KubeObject, mayShareNamespace } from '../../model/object.ts';
import { mayEqual } from '../../model/unknown.ts';
import type { Unit, World } from '../../model/world.ts';
import { commandOf, initContainersOf } from './containers.ts';
import { podReferences, secretWrittenBy } from './references.ts';

/** A ConfigMap, Secret, ServiceAccount or claim, by name. */
export interface Named {
  readonly kind: string;
  readonly namespace: string | undefined;
  readonly name: string;
}

/** `object` is the thing itself, or what has a controller write it. */
export interface Supply extends Named {
  readonly object: KubeObject;
  /** The field that holds the name. */
  readonly at: Field;
}

function supplyOf(object: KubeObject): Supply[] {
  const isPlain = object.is('', 'ConfigMap', 'Secret', 'ServiceAccount', 'PersistentVolumeClaim');
  const at = isPlain ? object.at('metadata', 'name') : secretWrittenBy(object);
  return at
    ? [{ kind: isPlain ? object.kind : 'Secret', namespace: object.namespace, name: at.text() ?? '', object, at }]
    : [];
}

const suppliesByKind = memoize((objects: readonly KubeObject[]) =>
  groupBy(objects.flatMap(supplyOf), ({ kind }) => kind),
);

export const suppliesIn = (objects: readonly KubeObject[], kind: string): readonly Supply[] =>
  suppliesByKind(objects).get(kind) ?? [];

/** Open input stands alone: another rendering of the same chart is no neighbour. */
const neighboursOf = (unit: Unit): readonly KubeObject[] => (unit.open ? unit.objects : unit.cluster.objects);

export const maySupply = (objects: readonly KubeObject[], { kind, namespace, name }: Named): boolean =>
  suppliesIn(objects, kind).some(
    (supply) => mayEqual(supply.name, name) && mayShareNamespace(supply.namespace, namespace),
  );

/** By the unit's cluster, or by another root, which may be the same cluster. */
export function isSupplied(world: World, unit: Unit, wanted: Named): boolean {
  const isIt = ({ name, namespace }: Supply) => name === wanted.name && mayShareNamespace(namespace, wanted.namespace);
  return (
    maySupply(neighboursOf(unit), wanted) ||
    world.units().some((other) => !other.open && suppliesIn(other.objects, wanted.kind).some(isIt))
  );
}

const stringsInSpec = memoize((object: KubeObject): string[] =>
  isBuiltInGroup(object.group) ? [] : [...object.at('spec').leaves()].flatMap(([, leaf]) => leaf.string() ?? []),
);

/** Whether a pod, an Ingress, a ServiceAccount or another custom resource of the unit's cluster names it. */
export function isUsed(unit: Unit, supply: Supply): boolean {
  const isNamedBy = (object: KubeObject) =>
    podReferences(object).some(({ kind, name }) => kind === supply.kind && mayEqual(name, supply.name)) ||
    (supply.kind === 'Secret' && secretsNamedBy(object).some((name) => mayEqual(name.text(), supply.name)));
  return neighboursOf(unit).some(
    (object) =>
      object !== supply.object &&
      // What a chart's values name shows in what the chart renders.
      !(unit.charts.length && object.value === unit.declaration?.value) &&
      (stringsInSpec(object).includes(supply.name) ||
        (mayShareNamespace(object.namespace, supply.namespace) && isNamedBy(object))),
  );
}

function secretsNamedBy(object: KubeObject): Field[] {
  if (object.kind === 'Ingress')
    return object
      .at('spec', 'tls')
      .items()
      .map((entry) => entry.at('secretName'));
  return object.is('', 'ServiceAccount')
    ? object
        .at('imagePullSecrets')
        .items()
        .map((entry) => entry.at('name'))
    : [];
}

/** An operator, a Job or an init container of the unit is told the name, and so may make the object. */
export function mayBeMade(unit: Unit, name: string): boolean {
  const holdsName = (text: string) => text.split(/[^\w.-]+/).includes(name);
  return unit.objects.some((object) => {
    const containers = isJob(object) || object.is('batch', 'CronJob') ? containersOf(object) : initContainersOf(object);
    return [...containers.map(commandOf), ...(secretWrittenBy(object) ? [] : stringsInSpec(object))].some(holdsName);
  });
}

/** It is annotated for a controller that copies it to other namespaces. */
export const isReplicated = ({ object }: Supply): boolean =>
  [
    ['metadata'],
    ['spec', 'secretTemplate'],
    ['spec', 'template', 'metadata'],
    ['spec', 'target', 'template', 'metadata'],
  ].some((path) =>
    object
      .at(...path, 'annotations')
      .entries()
      .some(([key]) => /reflect|replicat|kubed/i.test(key)),
  );
