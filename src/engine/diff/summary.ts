/** What a diff says before its objects: the units that change, and the charts and images that move. */
import { chartMovesOf } from '../../analysis/changes/chart-moves.ts';
import type { UnitPair } from '../../analysis/changes/unit-pairs.ts';
import { unitConsequencesOf } from '../../analysis/diff/consequences.ts';
import { imageMoves, type Move } from '../../analysis/diff/images.ts';
import type { ObjectPair } from '../../analysis/diff/objects.ts';
import { isEditedInVain } from '../../analysis/diff/uncompared.ts';
import { compareText, groupBy, uniqueBy } from '../../base/collections.ts';
import type {
  Consequence,
  Destination,
  ObjectChange,
  ObjectCounts,
  Uncompared,
  UnitChange,
  VersionMove,
} from '../../model/diff.ts';
import { hasDoubt } from '../../model/doubt.ts';
import type { Unit, World } from '../../model/world.ts';
import { concealed, destinationOf } from './changes.ts';
import type { Concealer } from './conceal.ts';

/** The change of one object in one place. */
export interface Described {
  readonly pair: ObjectPair;
  readonly change: ObjectChange;
}

export function countsOf(changes: readonly ObjectChange[]): ObjectCounts {
  const count = (kind: ObjectChange['change']) => changes.filter(({ change }) => change === kind).length;
  return { added: count('added'), changed: count('changed'), removed: count('removed'), moved: count('moved') };
}

function whereIs({ before, after }: UnitPair, concealer: Concealer): Destination {
  const unit = (after ?? before) as Unit;
  return destinationOf({ unit, cluster: unit.cluster }, concealer);
}

export async function unitChanges(
  world: World,
  units: readonly UnitPair[],
  described: readonly Described[],
  concealer: Concealer,
): Promise<UnitChange[]> {
  const byUnit = groupBy(described, ({ pair }) => pair.units);
  const loose = groupBy(byUnit.get(undefined) ?? [], ({ change }) => change.destinations[0]?.cluster);
  const changed = [...loose].map(([cluster, own]): UnitChange => {
    const { before, after } = own[0].pair;
    const isRetired = hasDoubt((after ?? before)?.cluster, 'retired');
    return {
      cluster,
      change: 'changed',
      isRetired,
      objects: countsOf(own.map(({ change }) => change)),
      consequences: [],
    };
  });
  for (const pair of units) {
    const changes = (byUnit.get(pair) ?? []).map(({ change }) => change);
    const failures = newFailuresOf(pair);
    if (!changes.length && !failures.length) continue;
    const isReal = changes.some(({ fields }) => fields.some(({ folded }) => folded !== 'random'));
    const consequences = failures.length || !isReal ? failures : await unitConsequencesOf(world, pair);
    changed.push({
      ...whereIs(pair, concealer),
      change: !pair.before ? 'added' : !pair.after ? 'removed' : 'changed',
      isRetired: hasDoubt((pair.after ?? pair.before)?.cluster, 'retired'),
      objects: countsOf(changes),
      consequences: concealed(consequences, concealer),
    });
  }
  return changed;
}

function newFailuresOf({ before, after }: UnitPair): Consequence[] {
  const old = new Set(before?.failures.map(({ message }) => message));
  return (after?.failures ?? [])
    .filter(({ message }) => !old.has(message))
    .map(({ message }) => ({ kind: 'refused', text: `It does not build, so nothing of it is deployed: ${message}` }));
}

export function uncomparedOf(
  units: readonly UnitPair[],
  byDoubt: ReadonlyMap<string | undefined, readonly ObjectPair[]>,
  concealer: Concealer,
): Uncompared[] {
  const entry = (pair: UnitPair, objects: number, reason: string) => ({
    ...whereIs(pair, concealer),
    objects,
    reason: concealer.text(reason),
  });
  return [
    ...units
      .filter(isEditedInVain)
      .map((pair) => entry(pair, 0, `it builds at neither revision: ${pair.after?.failures[0]?.message}`)),
    ...[...byDoubt].flatMap(([reason, pairs]) =>
      [...groupBy(pairs, (pair) => pair.units)].flatMap(([pair, { length }]) =>
        reason && pair ? entry(pair, length, reason) : [],
      ),
    ),
  ];
}

export async function chartMoves(
  world: World,
  units: readonly UnitPair[],
  concealer: Concealer,
): Promise<VersionMove[]> {
  const moves: VersionMove[] = [];
  for (const pair of units)
    for (const { name, from, to } of await chartMovesOf(world, pair))
      moves.push(placed({ name, from, to }, [whereIs(pair, concealer)], concealer));
  return mergedMoves(moves);
}

/** An image that only passes from one object to another, as in a rename, does not move. */
export function imageMovesIn(described: readonly Described[], concealer: Concealer): VersionMove[] {
  const byCluster = groupBy(described, ({ change }) => change.destinations[0]?.cluster);
  const moves = [...byCluster.values()].flatMap((own) => {
    const all = own.flatMap(({ pair, change }) =>
      imageMoves(pair.before?.object, pair.after?.object).map((move) => placed(move, change.destinations, concealer)),
    );
    return joined(all);
  });
  return mergedMoves(moves);
}

/** An image that one object drops and another takes up is one move. */
function joined(moves: readonly VersionMove[]): VersionMove[] {
  return [...groupBy(moves, ({ name }) => name).values()].flatMap((own) => {
    const [from] = own.flatMap((move) => move.from ?? []);
    const hasSuccessor = own.some((move) => move.to !== undefined);
    return own
      .filter((move) => move.to !== undefined || !hasSuccessor)
      .map((move) => ({ ...move, from: move.from ?? from }))
      .filter((move) => move.from !== move.to || move.previousName);
  });
}

function placed(move: Move, destinations: readonly Destination[], concealer: Concealer): VersionMove {
  const shown = (text: string | undefined) => text && concealer.text(text);
  const { name, previousName, from, to } = move;
  return {
    name: concealer.text(name),
    previousName: shown(previousName),
    from: shown(from),
    to: shown(to),
    destinations,
  };
}

function mergedMoves(moves: readonly VersionMove[]): VersionMove[] {
  const keyOf = ({ destinations, ...move }: VersionMove) => JSON.stringify(move);
  const isBump = ({ from, to }: VersionMove) => Number(from !== undefined && to !== undefined);
  return [...groupBy(moves, keyOf).values()]
    .map((alike) => ({
      ...alike[0],
      destinations: uniqueBy(
        alike.flatMap(({ destinations }) => destinations),
        (destination) => JSON.stringify(destination),
      ),
    }))
    .sort((a, b) => isBump(b) - isBump(a) || compareText(a.name, b.name));
}
