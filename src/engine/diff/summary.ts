/** What a diff says before its objects: the units that change, and those that cannot be compared. */
import { isDeepStrictEqual } from 'node:util';
import { isEditedInVain } from '../../analysis/changes/uncompared.ts';
import type { UnitPair } from '../../analysis/changes/unit-pairs.ts';
import { hiddenChanges } from '../../analysis/changes/unseen.ts';
import { replacementOf } from '../../analysis/diff/consequences/fate.ts';
import { unitConsequencesOf } from '../../analysis/diff/consequences.ts';
import type { ObjectPair } from '../../analysis/diff/objects.ts';
import { groupBy } from '../../base/collections.ts';
import type { Consequence, Destination, ObjectChange, ObjectCounts, Uncompared, UnitChange } from '../../model/diff.ts';
import { hasDoubt } from '../../model/doubt.ts';
import type { Unit, World } from '../../model/world.ts';
import { changedAccessOf } from '../../tools/helm/identity.ts';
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

export function whereIs({ before, after }: UnitPair, concealer: Concealer): Destination {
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
  const hidden = new Set<Unit | undefined>(hiddenChanges(world).map(({ unit }) => unit));
  for (const pair of units) {
    const changes = (byUnit.get(pair) ?? []).map(({ change }) => change);
    const failures = newFailuresOf(pair);
    const isReal = changes.some(({ fields }) => fields.some(({ folded }) => folded !== 'random'));
    // Its objects may be equal or out of view, and still go elsewhere or with another release.
    const mayAct = isReal || hidden.has(pair.after) || !isDeclaredAlike(pair);
    const consequences = failures.length || !mayAct ? failures : await unitConsequencesOf(world, pair);
    if (!changes.length && !consequences.length) continue;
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

/** A label holds the name of a file, so it is not compared. */
function isDeclaredAlike({ before, after }: UnitPair): boolean {
  if (!before || !after || !isDeepStrictEqual(before.declaration?.value, after.declaration?.value)) return false;
  return !replacementOf({ before, after }) && !changedAccessOf({ before, after });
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
