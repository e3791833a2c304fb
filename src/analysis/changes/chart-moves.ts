/** The charts that a change takes from one version to another. */

import { uniqueBy } from '../../base/collections.ts';
import { isDownloadedPath } from '../../base/path.ts';
import { fileOf, type Origin } from '../../model/origin.ts';
import { showUnknowns } from '../../model/unknown.ts';
import type { Unit, World } from '../../model/world.ts';
import { causeOf } from './cause.ts';
import { type ChartPin, pinsOf } from './chart-pins.ts';
import { editsIn } from './edits.ts';
import { overlaps } from './evidence.ts';
import { type Pair, pairBy } from './pairs.ts';

/** A chart that is added has no `from`, and one that is removed no `to`. */
export interface ChartMove {
  readonly name: string;
  readonly from?: string | undefined;
  readonly to?: string | undefined;
  /** The edited line, in the work tree. */
  readonly at?: Origin | undefined;
  /** Absent for a chart that is removed. */
  readonly pin?: ChartPin | undefined;
}

const idOf = ({ name, alias, written }: ChartPin): string => `${name} ${alias} ${written}`;

const PIN_KEYS = [
  idOf,
  ({ name, alias, isOwn }: ChartPin) => `${name} ${alias} ${isOwn}`,
  ({ name }: ChartPin) => name,
];

/** The charts and dependencies of a unit that move. Where one is not in view, its versions are those that are written. */
export async function chartMovesOf(world: World, units: Partial<Pair<Unit | undefined>>): Promise<ChartMove[]> {
  const { before, after } = units;
  const pins = { before: before ? pinsOf(before) : [], after: after ? pinsOf(after) : [] };
  if (pins.before.map(idOf).join() === pins.after.map(idOf).join()) return [];
  const pairs = pairBy(pins, PIN_KEYS);
  const paired = new Set(pairs.flatMap((pair) => [pair.before, pair.after]));
  // A build that fails may stop before it has read a chart.
  const alone = (side: readonly ChartPin[], other: Unit | undefined) =>
    other?.failures.length ? [] : side.filter((pin) => !paired.has(pin));
  const versionOf = ({ resolved, written }: ChartPin) => showUnknowns(resolved ?? written);
  const moves: ChartMove[] = [
    ...alone(pins.after, before).map((pin) => ({
      name: pin.name,
      to: versionOf(pin),
      at: ifOwn(pin.fields[0]?.origin),
      pin,
    })),
    ...alone(pins.before, after).map((pin) => ({ name: pin.name, from: versionOf(pin) })),
  ];
  for (const pair of pairs) {
    if (!before || !after || pair.before.written === pair.after.written) continue;
    const at = ifOwn(await editOf(world, { before, after }, pair));
    moves.push({ name: pair.after.name, ...versionsOf(pair), at, pin: pair.after });
  }
  return uniqueBy(moves, ({ name, from, to, pin }) => `${name} ${pin?.alias} ${from} ${to}`);
}

const ifOwn = (at: Origin | undefined): Origin | undefined => (at && !isDownloadedPath(fileOf(at)) ? at : undefined);

/** A new commit or digest may hold a chart of the same version. */
function versionsOf({ before, after }: Pair<ChartPin>): { from: string; to: string } {
  const areResolved = before.resolved && after.resolved && before.resolved !== after.resolved;
  const versionOf = ({ resolved, written }: ChartPin) => showUnknowns((areResolved && resolved) || written);
  return { from: versionOf(before), to: versionOf(after) };
}

/** The version's own line if that was edited, and else the variable or value that feeds it. */
async function editOf(world: World, units: Pair<Unit>, pins: Pair<ChartPin>): Promise<Origin | undefined> {
  const changed = pins.after.fields.filter(({ value }, index) => value !== pins.before.fields[index]?.value);
  const [after] = changed.length ? changed : pins.after.fields;
  const [before] = pins.before.fields;
  if (!before || !after) return undefined;
  const { origin } = after;
  const isEdited = editsIn(world, fileOf(origin)).some((edit) => edit.after && overlaps(edit.after.origin, origin));
  return isEdited ? origin : ((await causeOf(world, units, { before, after })) ?? origin);
}
