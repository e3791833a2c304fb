/** Finds a unit or an object at the other revision. */

import { memoize } from '../../../base/collections.ts';
import type { Cluster, Unit, World } from '../../../model/world.ts';
import { kubeContextOf } from '../../../tools/helm/identity.ts';
import { isSameRelease } from '../../../tools/helm/release.ts';
import { clusterChanges, identityOf, type OwnedObject, type Pair } from '../../changes/pairs.ts';
import { predecessorsOf } from '../../changes/unseen.ts';

const successorsOf = memoize(
  (world: World) => new Map([...predecessorsOf(world)].map(([after, before]) => [before, after])),
);

/** A release that a script or a module installs is the same one wherever that is written. */
export const successorOf = (world: World, unit: Unit): Unit | undefined =>
  successorsOf(world).get(unit) ??
  (unit.deployer === 'helm'
    ? world.units('helm').find((other) => isSameRelease(unit, other) && kubeContextOf(unit) === kubeContextOf(other))
    : undefined);

export const predecessorOf = (world: World, unit: Unit): Unit | undefined => predecessorsOf(world).get(unit);

const clustersOf = memoize(
  (world: World) =>
    new Map(clusterChanges(world).flatMap((change) => [change.before, change.after].map((each) => [each, change]))),
);

/** The cluster in which a unit of either revision is declared, at both. */
export const homeOf = (world: World, unit: Unit): Pair<Cluster> | undefined =>
  clustersOf(world).get('home' in unit ? unit.home : unit.cluster);

/** The same object of the same server at the base, whichever unit applied it. */
export function atBase(world: World, owned: OwnedObject): OwnedObject | undefined {
  const cluster = clustersOf(world).get(owned.unit.cluster)?.before;
  const { group, kind, name } = owned.object;
  for (const object of cluster?.all(group, kind) ?? []) {
    const unit = object.name === name ? cluster?.ownerOf(object) : undefined;
    if (unit?.target().server === owned.unit.target().server && identityOf({ unit, object }) === identityOf(owned))
      return { unit, object };
  }
  return undefined;
}
