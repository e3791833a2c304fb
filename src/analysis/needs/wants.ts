/** The uses that must be met, and the clusters that may meet them. */
import { memoize } from '../../model/collections.ts';
import type { KubeObject } from '../../model/object.ts';
import { isUnknown } from '../../model/unknown.ts';
import type { Cluster, Unit, World } from '../../model/world.ts';
import { serverOf } from '../changes/pairs.ts';
import { hasEntryPoint } from '../flux/lookup.ts';
import { isAssertion, isSubmitted } from '../submitted.ts';
import { referencesOf } from './references.ts';
import { type Supply, suppliesOf, type Use, usesOf } from './supplies.ts';

export interface Want extends Use {
  readonly unit: Unit;
  /** What may supply it in its own cluster. */
  readonly supplies: readonly Supply[];
}

const isRequired = ({ optional, unmounted, group, kind, namespace, name }: Use): boolean =>
  !optional && !unmounted && ![group, kind, namespace, name].some(isUnknown);

/** What a unit's objects cannot do without. Flux's own inputs are judged with its other references. */
export const wantsOf = memoize((unit: Unit): readonly Want[] =>
  unit.objects
    .filter((object) => referencesOf(object).length && isSubmitted(unit, object) && !isAssertion(unit, object))
    .flatMap((object) => usesOf(unit.cluster, unit, object))
    .filter((use) => use.relation !== 'values' && isRequired(use))
    .map((use) => ({ ...use, unit, supplies: suppliesOf([unit.cluster], use) })),
);

const deployedClusters = memoize((world: World) => [
  ...new Set(world.units().flatMap((unit) => (unit.open ? [] : unit.cluster))),
]);

/**
 * The cluster of an object, then the others that may really be one with it: each Application and each command is a
 * root of its own. One that holds the same object is another environment.
 */
export function clustersAround(cluster: Cluster, object: KubeObject): Cluster[] {
  const mayBeOne = (other: Cluster) =>
    !(hasEntryPoint(cluster) && hasEntryPoint(other)) && other.find(object).is !== 'found';
  return [cluster, ...deployedClusters(cluster.world).filter((other) => other !== cluster && mayBeOne(other))];
}

/** One Argo CD deploys to many servers, and its units share a cluster here. */
export const isOnServerOf = (unit: Unit | undefined, supply: Supply): boolean =>
  !unit || !supply.unit || serverOf(unit) === serverOf(supply.unit);

/** The supplies that a met want ends up with: its own unit's, or else those that are deployed to the same server. */
export function targetsOf({ unit, name, supplies }: Want): Supply[] {
  const targets = supplies.filter((supply) => isOnServerOf(unit, supply));
  return targets.some((supply) => supply.name !== name) ? [] : targets;
}
