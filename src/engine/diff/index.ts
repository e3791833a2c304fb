/** Compares all that two revisions deploy. No rule runs. */

import type { Pair } from '../../analysis/changes/pairs.ts';
import { whyIncomparable, whyMissing, whyUnseen } from '../../analysis/changes/uncompared.ts';
import { unitPairs } from '../../analysis/changes/unit-pairs.ts';
import { Causes } from '../../analysis/diff/causes.ts';
import { type ObjectPair, objectPairs } from '../../analysis/diff/objects.ts';
import { groupBy } from '../../base/collections.ts';
import type { Pause } from '../../base/pause.ts';
import type { Diff, ObjectChange } from '../../model/diff.ts';
import { isGrave } from '../../model/gravity.ts';
import { noiseIn } from '../../model/noise.ts';
import type { KubeObject } from '../../model/object.ts';
import { fileOf } from '../../model/origin.ts';
import type { World } from '../../model/world.ts';
import { isIgnoredByGit } from '../../tools/git/ignore.ts';
import { coverageOf, passedOverIn } from '../coverage.ts';
import { isWantedUnit, reportGaps, reportUnseenChanges } from '../gaps.ts';
import type { Project } from '../project.ts';
import { buildErrorsOf } from '../review.ts';
import type { Revision } from '../session.ts';
import { type Difference, describeChange, differencesOf, merged } from './changes.ts';
import { Concealer } from './conceal.ts';
import { lineQuoter } from './edited-lines.ts';
import { chartMoves, imageMovesIn } from './moves.ts';
import { Scope } from './scope.ts';
import { countsOf, type Described, uncomparedOf, unitChanges } from './summary.ts';

export type Comparison = Omit<Diff, 'base' | 'head'>;

export async function compare(
  opened: Project,
  paths: readonly string[],
  revisions: Pair<Revision>,
  pause: Pause,
): Promise<Comparison> {
  const scope = new Scope(opened, paths);
  const { project } = scope;
  const base = revisions.before.world;
  const world = { ...revisions.after.world, base };
  const head = { ...revisions.after, world };
  const allPairs = objectPairs(world, base).filter(
    ({ before, after }) => before || !after || !isIgnored(project, world, after.object),
  );
  const concealer = new Concealer(project, [base, world], allPairs);
  const units = unitPairs(world).filter((each) => scope.hasUnit(each));
  const wanted = new Set(units);
  const byDoubt = groupBy(
    allPairs.filter((pair) => !pair.units || wanted.has(pair.units)),
    doubtAbout,
  );

  const described = await describeAll(
    scope,
    { before: revisions.before, after: head },
    byDoubt.get(undefined) ?? [],
    concealer,
    pause,
  );
  const certain = units.filter((each) => !whyMissing(each));
  const changes = described.map(({ change }) => change);
  const changedUnits = await unitChanges(world, certain, described, concealer);
  const uncompared = uncomparedOf(units, byDoubt, concealer);
  const unseenChanges = reportUnseenChanges(project, head);
  const seen = world.units().filter((unit) => isWantedUnit(project, unit));
  return {
    hasChanges: [changes, changedUnits, uncompared, unseenChanges].some(({ length }) => length > 0),
    summary: { ...countsOf(changes), folded: noiseIn(changes), units: seen.length, ...coverageOf(project, seen) },
    units: changedUnits,
    charts: await chartMoves(world, certain, concealer),
    images: imageMovesIn(world, described, concealer),
    objects: merged(changes).sort((a, b) => rankOf(a) - rankOf(b)),
    uncompared,
    unseenChanges,
    gaps: await reportGaps(project, head, { base: revisions.before, withLines: false }),
    passedOver: passedOverIn(project, world),
    internalErrors: buildErrorsOf(world).map((error) => concealer.text(error)),
  };
}

async function describeAll(
  scope: Scope,
  revisions: Pair<Revision>,
  pairs: readonly ObjectPair[],
  concealer: Concealer,
  pause: Pause,
): Promise<Described[]> {
  const { world } = revisions.after;
  const tracer = new Causes(world);
  const traced = [];
  // Tracing is limited, so it starts with what will be read first.
  const ranked = pairs
    .map((pair) => ({ pair, differences: differencesOf(pair) }))
    .sort((a, b) => Number(isMinor(a)) - Number(isMinor(b)));
  for (const { pair, differences } of ranked) {
    await pause();
    const causes = await tracer.of(pair, isMinor({ pair, differences }) ? differences.slice(0, 1) : differences);
    const editedFiles = causes.map(({ at }) => fileOf(at));
    if (scope.hasObject(pair, editedFiles))
      traced.push({ pair, causes, change: await describeChange(world, pair, differences, concealer) });
  }
  // Only now is it known which values are hidden, and a line may hold one that belongs to another object.
  const quote = lineQuoter(scope.project, revisions, concealer);
  return Promise.all(
    traced.map(async ({ pair, causes, change }) => ({
      pair,
      change: { ...change, causes: await Promise.all(causes.map(quote)) },
    })),
  );
}

/** A build on disk reads a manifest that Git ignores, though no deployer ever gets it. */
function isIgnored({ isOwn }: Project, { repository }: World, { origin }: KubeObject): boolean {
  const file = fileOf(origin);
  return (
    origin.kind === 'yaml' && isOwn(file) && repository.isTracked(file) === false && isIgnoredByGit(repository, file)
  );
}

/** A CRD, or an object that differs only in noise. */
const isMinor = ({ pair, differences }: { pair: ObjectPair; differences: readonly Difference[] }): boolean =>
  pair.after?.object.kind === 'CustomResourceDefinition' || differences[0]?.folded !== undefined;

/** Why the two sides of a pair say nothing about what is deployed. */
function doubtAbout({ before, after, units }: ObjectPair): string | undefined {
  if (!units) return undefined;
  const lone = !after
    ? before && whyUnseen(units, 'after', before.object)
    : !before && whyUnseen(units, 'before', after.object);
  return lone || whyIncomparable(units);
}

/** A long report is cut, so it starts with what is grave, and ends with what is long and breaks least. */
function rankOf({ change, kind, consequences }: ObjectChange): number {
  if (consequences.some(isGrave)) return -1;
  const order = ['removed', 'changed', 'moved', 'added'];
  return change !== 'removed' && kind === 'CustomResourceDefinition' ? order.length : order.indexOf(change);
}
