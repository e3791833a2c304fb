/** The uses that must be met, and the clusters that may meet them. */

import { memoize } from '../../base/collections.ts';
import { hasDoubt } from '../../model/doubt.ts';
import type { KubeObject } from '../../model/object.ts';
import { isUnknown } from '../../model/unknown.ts';
import type { Cluster, Unit, World } from '../../model/world.ts';
import { hasEntryPoint } from '../flux/lookup.ts';
import { isAssertion, isSubmitted } from '../submitted.ts';
import { referencesOf } from './references.ts';
import { type Supply, suppliesOf, type Use, usesOf } from './supplies.ts';

export interface Want extends Use {
  readonly unit: Unit;
}

const isRequired = ({ optional, unmounted, group, kind, namespace, name }: Use): boolean =>
  !optional && !unmounted && ![group, kind, namespace, name].some(isUnknown);

/** What a unit's objects cannot do without. Flux's own inputs are judged with its other references. */
export const wantsOf = (unit: Unit): readonly Want[] => (referrersAmong(unit.objects).length ? findWants(unit) : []);

const referrersAmong = memoize((objects: readonly KubeObject[]) => objects.filter((each) => referencesOf(each).length));

const findWants = memoize((unit: Unit): readonly Want[] =>
  referrersAmong(unit.objects)
    .filter((object) => isSubmitted(unit, object) && !isAssertion(unit, object))
    .flatMap((object) => usesOf(unit.cluster, unit, object))
    .filter((use): use is Want => use.relation !== 'values' && isRequired(use)),
);

const ownSuppliesOf = (use: Use): Supply[] => suppliesOf(use.cluster.world, use, (cluster) => cluster === use.cluster);

export const isMet = (use: Use): boolean => ownSuppliesOf(use).length > 0;

const deployedClusters = memoize(
  (world: World) => new Set(world.units().flatMap((unit) => (hasDoubt(unit, 'open-input') ? [] : unit.cluster))),
);

/**
 * Whether `other` is the reference's own cluster, or may be the same real cluster. Each Application and each command
 * is a root of its own here, although many deploy side by side. A cluster that also holds the referrer is another
 * environment.
 */
export const isAround = ({ cluster, object }: Use, other: Cluster): boolean =>
  other === cluster ||
  (deployedClusters(cluster.world).has(other) &&
    !(hasEntryPoint(cluster) && hasEntryPoint(other)) &&
    other.find(object).is !== 'found');

export const clustersAround = memoize((use: Use): readonly Cluster[] =>
  use.cluster.world.clusters.filter((other) => isAround(use, other)),
);

/** One Argo CD deploys to many servers, and its units share a cluster here. */
export const isOnServerOf = (unit: Unit | undefined, supply: Supply): boolean =>
  !unit || !supply.unit || unit.target().server === supply.unit.target().server;

/** The objects that a reference resolves to on its own API server. There are none if a variable leaves that open. */
export function targetsOf(use: Use): Supply[] {
  const targets = ownSuppliesOf(use).filter((supply) => isOnServerOf(use.unit, supply));
  return targets.some(({ name }) => name !== use.name) ? [] : targets;
}
