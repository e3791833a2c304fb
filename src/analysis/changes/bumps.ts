/** Tells which chart bump a report comes from. Whether the base had the same report is for the caller to find out. */

import { isDeepStrictEqual } from 'node:util';
import { memoizeAsync } from '../../base/collections.ts';
import { isDownloadedPath } from '../../base/path.ts';
import { Field, originOf } from '../../model/field.ts';
import type { KubeObject } from '../../model/object.ts';
import { fileOf, type Origin, originId, rootOf } from '../../model/origin.ts';
import type { Report } from '../../model/rule.ts';
import type { Unit, World } from '../../model/world.ts';
import { placesOf } from './cause.ts';
import { chartMovesOf } from './chart-moves.ts';
import type { ChartPin } from './chart-pins.ts';
import { editsIn, type FileEdit } from './edits.ts';
import { overlaps } from './evidence.ts';
import { type ClusterChange, clusterChanges, isBuilt, type Pair } from './pairs.ts';

/** A chart that nobody here can edit goes from one version to another. */
export interface Bump {
  readonly name: string;
  readonly from: string;
  readonly to: string;
  readonly at: Origin;
  readonly pin: ChartPin;
  readonly units: Pair<Unit>;
}

interface ClusterBumps {
  readonly bumps: readonly Bump[];
  /** Nothing else that the cluster reads was edited, so whatever is new in it comes from them. */
  readonly areAlone: boolean;
}

/** Gives a function from a report to the bump that explains it, or nothing if no chart is bumped. */
export const bumpFinder = memoizeAsync(async (world: World) => {
  const byUnit = new Map<Unit | undefined, ClusterBumps>();
  for (const change of clusterChanges(world)) {
    const bumps: Bump[] = [];
    for (const units of change.units) bumps.push(...(await bumpsOf(world, units)));
    if (!bumps.length) continue;
    const found = { bumps, areAlone: filesOf(change).every((file) => hasOnlyBumps(world, file, bumps)) };
    for (const unit of change.after.units) byUnit.set(unit, found);
  }
  if (!byUnit.size) return undefined;
  return async (report: Report, rule: string) => {
    const found = byUnit.get(report.unit);
    return found && bumpBehind(world, report, rule, found);
  };
});

/** If the old chart is not in view, nothing shows which faults it had already. */
async function bumpsOf(world: World, units: Pair<Unit>): Promise<Bump[]> {
  if (!isBuilt(units.before)) return [];
  const isUnseen = ({ name }: { name: string }) =>
    !units.before.charts.length || units.before.gaps.some(({ hides, reason }) => hides && reason.includes(name));
  return (await chartMovesOf(world, units)).flatMap(({ name, from, to, at, pin }) =>
    from && to && at && pin && !pin.isOwn && !isUnseen(pin) ? { name, from, to, at, pin, units } : [],
  );
}

const filesOf = ({ before, after }: ClusterChange): string[] => [
  ...new Set([...before.units, ...after.units].flatMap((unit) => [...unit.inputs, fileOf(unit.declaredAt)])),
];

/** These change along with a dependency's version. */
const followsBump = (file: string): boolean =>
  isDownloadedPath(file) || /\.tgz$|(^|\/)(Chart\.(yaml|lock)|requirements\.lock)$/.test(file);

const isPartOf = ({ at, after }: FileEdit, bump: Bump): boolean =>
  [bump.at, ...bump.pin.fields.map(({ origin }) => origin)].some((place) => overlaps(after?.origin ?? at, place));

const otherEditsIn = (world: World, file: string, bumps: readonly Bump[]): FileEdit[] =>
  followsBump(file) ? [] : editsIn(world, file).filter((edit) => !bumps.some((bump) => isPartOf(edit, bump)));

/** A file or a document that is removed leaves no edit. */
function hasOnlyBumps(world: World, file: string, bumps: readonly Bump[]): boolean {
  const { repository, base } = world;
  if (followsBump(file) || repository.textOf(file) === base?.repository.textOf(file)) return true;
  if (!repository.kind(file) || otherEditsIn(world, file, bumps).length) return false;
  return repository.documentsOf(file)?.length === base?.repository.documentsOf(file)?.length;
}

async function bumpBehind(world: World, report: Report, rule: string, { bumps, areAlone }: ClusterBumps) {
  const own = bumps.filter(({ units }) => units.after === report.unit);
  if (!own.length) return areAlone ? soleAmong(bumps, (bump) => isMentioned(report, bump)) : undefined;
  const places = await placesOf(new Field(true, originOf(report.at)));
  const holds = (origin: Origin | undefined) => places.some((place) => origin && isWithin(place, origin));
  const bump =
    own.find(({ at }) => holds(at)) ??
    soleAmong(
      own,
      ({ pin }) => holds(pin.entry),
      (each) => isMentioned(report, each),
    );
  if (!bump || areAlone) return bump;
  const isEdited = (place: Origin) =>
    otherEditsIn(world, fileOf(place), bumps).some(({ after }) => after && isWithin(place, after.origin));
  return !places.some(isEdited) && (holds(bump.at) || isAboutChart(world, report, rule, bump, places))
    ? bump
    : undefined;
}

/** The only one, or the only one that passes the first test which any passes. */
function soleAmong(bumps: readonly Bump[], ...tests: ((bump: Bump) => boolean)[]): Bump | undefined {
  const lists = [bumps, ...tests.map((test) => bumps.filter(test))];
  // Several units may take their version from one line.
  return lists.find((list) => new Set(list.map(({ at }) => originId(at))).size === 1)?.[0];
}

const isWithin = (place: Origin, holder: Origin): boolean =>
  overlaps(place, holder) &&
  (rootOf(place).kind === 'text' || originId(rootOf(place)).length >= originId(rootOf(holder)).length);

/** The report names the chart, one of its values, or an object of its unit. */
function isMentioned({ data = {} }: Report, { name, pin, units }: Bump): boolean {
  const words = new Set(Object.values(data).flatMap((value) => String(value).split(/[\s/,]+/)));
  const key = pin.alias ?? name;
  return (
    [...words].some((word) => word === name || word.startsWith(`${key}.`)) ||
    (!pin.entry && [units.before, units.after].some(({ objects }) => objects.some((object) => words.has(object.name))))
  );
}

/** With other edits about, the report must be on something that the chart now does in another way. */
function isAboutChart(world: World, report: Report, rule: string, bump: Bump, places: readonly Origin[]): boolean {
  const { before, after } = bump.units;
  const { object } = report;
  if (object && object !== after.declaration) {
    const { entry } = bump.pin;
    const isWritten = places.some(
      (place) =>
        rootOf(place).kind === 'text' && /(^|\/)templates\//.test(fileOf(place)) && !isDownloadedPath(fileOf(place)),
    );
    return object.origin.kind === 'template' && !(entry && isWritten) && hasChanged(report, object, before);
  }
  if (!isBuilt(after)) return before.inputs.every((file) => followsBump(file) || world.repository.kind(file));
  const manifestsOf = ({ objects }: Unit) =>
    objects.flatMap(({ origin, value }) => (origin.kind === 'template' ? [] : [value]));
  return /^helm\/|^k8s\/prunes-data$/.test(rule) && isDeepStrictEqual(manifestsOf(before), manifestsOf(after));
}

/** Whether the field at fault differs from that of the old chart's object. */
function hasChanged({ at, subject }: Report, object: KubeObject, before: Unit): boolean {
  const old = before.objects.find(({ kind, name }) => kind === object.kind && name === object.name);
  const origin = rootOf(originOf(subject ?? at));
  const path = origin.kind === 'template' ? origin.path : [];
  return !old || !isDeepStrictEqual(old.at(...path).value, object.at(...path).value);
}
