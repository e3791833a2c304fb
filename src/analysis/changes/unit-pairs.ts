/** Pairs every unit of the base with its version at the head, even where its files have moved. */

import { memoize } from '../../base/collections.ts';
import { rootUnitOf } from '../../model/ancestry.ts';
import { contentOf } from '../../model/differences.ts';
import { hasDoubt } from '../../model/doubt.ts';
import type { KubeObject } from '../../model/object.ts';
import { fileOf } from '../../model/origin.ts';
import type { Unit, World } from '../../model/world.ts';
import { clusterChanges, type Pair, pairBy } from './pairs.ts';

export type Side = keyof Pair<unknown>;

/** One unit at both revisions. It is missing on one side if it is added or removed. */
export interface UnitPair extends Partial<Pair<Unit | undefined>> {
  readonly index: number;
  /** The pair of the unit that declares it on one side. */
  parents(side: Side): UnitPair | undefined;
}

const chartsOf = ({ charts }: Unit): string => charts.map(({ name, release }) => `${name} ${release}`).join();

const ifUndeclared = (keyOf: (unit: Unit) => string | false) => (unit: Unit) =>
  (!unit.declaration && keyOf(unit)) || undefined;

/** Open input, commands and the clusters of roots are named after their files, so after a move other things must tell them. */
const KEYS_AFTER_MOVE = [
  ifUndeclared(({ deployer, label }) => `${deployer} ${label}`),
  ifUndeclared(({ objects }) => objects.length > 0 && JSON.stringify(objects.map(({ value }) => value))),
  ifUndeclared(chartsOf),
  ifUndeclared(
    (unit) =>
      !hasDoubt(unit, 'open-input') &&
      JSON.stringify([unit.rendering().releaseNames, unit.target().namespace, unit.target().server]),
  ),
  ({ parent, declaration, label }: Unit) => (!parent && declaration ? `${label} ${contentOf(declaration)}` : undefined),
];

/** In the order of the head, and then the units that are gone. */
export const unitPairs = memoize((world: World): readonly UnitPair[] => {
  const { base } = world;
  if (!base) return [];
  const inClusters = clusterChanges(world).flatMap(({ units }) => units);
  const known = new Set(inClusters.flatMap(({ before, after }) => [before, after]));
  const deployed = (own: World, other: World) =>
    own.units().filter((unit) => known.has(rootUnitOf(unit)) || !isStranded(rootUnitOf(unit), other));
  const [olds, news] = [deployed(base, world), deployed(world, base)];
  const predecessors = new Map<Unit, Unit>();
  const record = (pairs: readonly Pair<Unit>[]) => {
    for (const { before, after } of pairs) predecessors.set(after, before);
    return pairs.length;
  };
  const unpaired = () => {
    const kept = new Set(predecessors.values());
    return {
      before: olds.filter((unit) => !kept.has(unit)),
      after: news.filter((unit) => !predecessors.has(unit)),
    };
  };
  const indexes = new Map(olds.map((unit, index) => [unit, index]));
  const underParent = ({ parent, label }: Unit) => {
    const index = parent && indexes.get(predecessors.get(parent) ?? parent);
    return index === undefined ? undefined : `${index} ${label}`;
  };
  record(inClusters);
  let paired = record(pairBy(unpaired(), KEYS_AFTER_MOVE));
  while (paired) paired = record(pairBy(unpaired(), [underParent]));

  const pairs = [
    ...news.map((after) => ({ before: predecessors.get(after), after })),
    ...unpaired().before.map((before) => ({ before, after: undefined })),
  ].map((units, index) => ({ ...units, index, parents: (side: Side) => byUnit.get(units[side]?.parent) }));
  const byUnit: Map<Unit | undefined, UnitPair> = new Map(
    pairs.flatMap((units) => [units.before, units.after].flatMap((unit) => (unit ? [[unit, units] as const] : []))),
  );
  return pairs;
});

/**
 * What one revision deploys may just lie about in the other, as when an app is switched off or its unit fails to build.
 * There it counts as a root or as open input, which is no change of its own.
 */
function isStranded(root: Unit, other: World): boolean {
  const file = fileOf(root.declaredAt);
  if (root.cluster.world.isReached(file)) return false;
  return root.declaration
    ? isAppliedIn(other, root.declaration)
    : hasDoubt(root, 'open-input') && other.isReached(file);
}

/** Whether a unit of another revision reads this object from the file that it is written in. */
export function isAppliedIn(other: World, { origin, kind, name }: KubeObject): boolean {
  const file = fileOf(origin);
  const isSame = (written: KubeObject) => written.kind === kind && name.includes(written.name);
  return other.isReached(file) && other.repository.writtenIn(file).some(isSame);
}
