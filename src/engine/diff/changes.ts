/** Describes the change of each object in plain data, and merges those that are the same in several places. */
import { isDeepStrictEqual } from 'node:util';
import { consequencesOf } from '../../analysis/diff/consequences.ts';
import { type FieldDifference, fieldDifferences } from '../../analysis/diff/fields.ts';
import { noiseOf } from '../../analysis/diff/noise.ts';
import type { ObjectPair, PlacedObject } from '../../analysis/diff/objects.ts';
import { groupBy, uniqueBy } from '../../base/collections.ts';
import { showStandIns } from '../../model/chart.ts';
import type { Consequence, Destination, FieldChange, Noise, ObjectChange } from '../../model/diff.ts';
import { hasDoubt } from '../../model/doubt.ts';
import type { Field } from '../../model/field.ts';
import { pointerTo } from '../../model/field-path.ts';
import type { Path } from '../../model/origin.ts';
import type { World } from '../../model/world.ts';
import { causedBy } from '../../model/write.ts';
import { type Concealer, isMasked } from './conceal.ts';

export interface Difference extends FieldDifference {
  readonly folded: Noise | undefined;
}

/** What differs, with the noise last. An object that is added or removed differs as a whole. */
export function differencesOf({ before, after }: ObjectPair): Difference[] {
  const { object } = (after ?? before) as PlacedObject;
  const absent = causedBy(object, undefined);
  return fieldDifferences(before?.object ?? absent, after?.object ?? absent)
    .map((difference) => ({ ...difference, folded: before && after && noiseOf(difference, { before, after }) }))
    .sort((a, b) => Number(Boolean(a.folded)) - Number(Boolean(b.folded)));
}

export function destinationOf(
  { unit, cluster }: Pick<PlacedObject, 'unit' | 'cluster'>,
  concealer: Concealer,
): Destination {
  return {
    cluster: hasDoubt(unit, 'open-input') ? undefined : concealer.text(cluster.name),
    unit: unit && concealer.text(unit.label),
  };
}

export const concealed = (consequences: readonly Consequence[], concealer: Concealer): Consequence[] =>
  consequences.map((consequence) => ({ ...consequence, text: concealer.text(consequence.text) }));

export async function describeChange(
  world: World,
  pair: ObjectPair,
  differences: readonly Difference[],
  concealer: Concealer,
): Promise<ObjectChange> {
  const { before, after, hasMoved } = pair;
  const placed = (after ?? before) as PlacedObject;
  const { object, unit } = placed;
  const owned = (side: PlacedObject | undefined) => side?.unit && { unit: side.unit, object: side.object };
  const isApplied = [before, after].every((side) => !side || side.unit);
  const consequences = isApplied ? await consequencesOf(world, { before: owned(before), after: owned(after) }) : [];
  const name = object.name || (object.at('metadata', 'generateName').text() ?? '');
  return {
    change: !before ? 'added' : !after ? 'removed' : differences.length ? 'changed' : 'moved',
    apiVersion: concealer.text(object.at('apiVersion').text() ?? ''),
    kind: concealer.text(object.kind),
    namespace: object.namespace && concealer.text(object.namespace),
    name: concealer.text(showStandIns(name, unit?.charts)),
    destinations: [destinationOf(placed, concealer)],
    movedFrom: hasMoved && before?.unit ? concealer.text(before.unit.label) : undefined,
    fields: differences.map((difference) => describeField(pair, difference, concealer)),
    causes: [],
    consequences: concealed(consequences, concealer),
  };
}

function describeField(pair: ObjectPair, difference: Difference, concealer: Concealer): FieldChange {
  const { steps, isOrder, folded } = difference;
  const side = (placed: PlacedObject | undefined, { value }: Field, path: Path) => {
    if (!placed || value === undefined) return undefined;
    const shown = isOrder
      ? (value as string[]).map((key) => concealer.text(key))
      : concealer.valueAt(placed.object, path);
    return { pointer: pointerTo(path.map((key) => concealer.key(String(key)))), value: shown };
  };
  const before = side(pair.before, difference.before, difference.oldPath);
  const after = side(pair.after, difference.after, difference.path);
  // Two encrypted values differ, and are both shown as such.
  const masked =
    isDeepStrictEqual(before?.value, after?.value) ||
    isMasked(before?.value, difference.before.value) ||
    isMasked(after?.value, difference.after.value);
  return {
    change: isOrder ? 'reordered' : !before ? 'added' : !after ? 'removed' : 'changed',
    path: steps.map((step) =>
      typeof step === 'object'
        ? Object.fromEntries(Object.entries(step).map(([key, value]) => [key, concealer.text(value)]))
        : typeof step === 'string'
          ? concealer.key(step)
          : step,
    ),
    before,
    after,
    masked: masked || undefined,
    folded,
  };
}

/** One entry for a change that several units or clusters make alike. */
export function merged(changes: readonly ObjectChange[]): ObjectChange[] {
  const keyOf = ({ destinations, causes, consequences, ...same }: ObjectChange) => JSON.stringify(same);
  return [...groupBy(changes, keyOf).values()].map((alike) => {
    const destinations = alike.flatMap((change) => change.destinations);
    const placed = alike.flatMap((change) => change.consequences.map((consequence) => ({ consequence, change })));
    return {
      ...alike[0],
      destinations,
      causes: uniqueBy(
        alike.flatMap(({ causes }) => causes),
        ({ file, line, removed }) => `${file}:${line}:${removed}`,
      ),
      consequences: [...groupBy(placed, ({ consequence }) => consequence.text).values()].map((group) => ({
        ...group[0].consequence,
        only: group.length < alike.length ? group.flatMap(({ change }) => change.destinations) : undefined,
      })),
    };
  });
}
