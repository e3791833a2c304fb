import type { Pause } from '../base/pause.ts';
import { originOf } from '../model/field.ts';
import { fileOf } from '../model/origin.ts';
import { showUnknowns } from '../model/unknown.ts';
import type { World } from '../model/world.ts';
import type { FindingCollector } from './findings/collector.ts';
import type { FindingRecord } from './findings/record.ts';
import { isWantedUnit } from './gaps.ts';
import { Ignores } from './ignores.ts';
import { type JudgedReport, judge } from './judge.ts';
import type { Project } from './project.ts';
import type { RuleSet } from './rule-set.ts';
import { valueMaskOf } from './secrets/values.ts';
import type { Revision } from './session.ts';

/** What the rules say about one revision. */
export interface Review {
  readonly revision: Revision;
  readonly records: readonly FindingRecord[];
  readonly ignored: number;
  readonly internalErrors: readonly string[];
}

/** `pause` is awaited between rules, as in `judge`. */
export async function review(project: Project, revision: Revision, rules: RuleSet, pause?: Pause): Promise<Review> {
  const { world, repository } = revision;
  const ignores = new Ignores(repository, project.config);
  let collector: FindingCollector | undefined;
  const collect = async (reports: readonly JudgedReport[]) => {
    const wanted = reports.filter((report) => mayBeWanted(project, report));
    if (!wanted.length) return [];
    // A clean run never loads the code that finds lines and fills messages.
    collector ??= new (await import('./findings/collector.ts')).FindingCollector(project, revision, ignores);
    return collector.collect(wanted);
  };

  const active = rules.active.filter(({ rule }) => world.base || !rule.needsBase);
  const early = active.filter(({ rule }) => !rule.last);
  const first = await judge(world, early, pause);
  const isBumpable = world.base !== undefined && first.reports.length > 0;
  const records = await collect(
    isBumpable
      ? await (await import('./findings/bumps.ts')).withBumps(world, first.reports, early, pause)
      : first.reports,
  );
  const ids = { known: rules.known, ran: early.map(({ rule }) => rule.id) };
  const unusedIgnores = ignores.unused(world, ids, !project.isNarrowed);
  const last = await judge(
    { ...world, unusedIgnores },
    active.filter(({ rule }) => rule.last),
    pause,
  );
  const late = await collect(last.reports);
  const errors = [
    ...buildErrorsOf(world),
    ...first.internalErrors,
    ...last.internalErrors,
    ...(collector?.internalErrors ?? []),
  ];
  const internalErrors = errors.length ? errors.map(showUnknowns).map(valueMaskOf(world)) : [];
  return { revision, records: [...records, ...late], ignored: collector?.ignored ?? 0, internalErrors };
}

/** The exceptions that were caught while this world, or its base, was built. */
export function buildErrorsOf(world: World): string[] {
  const gaps = [...world.gaps, ...world.units().flatMap((unit) => unit.gaps)];
  const own = gaps.filter((gap) => gap.internal).map(({ reason }) => reason);
  return [...new Set([...own, ...(world.base ? buildErrorsOf(world.base) : [])])];
}

/**
 * Whether a report may turn out to lie under a PATH of the command line. Finding a line in a template costs a render,
 * so the reports that surely lie elsewhere are dropped before they are located.
 */
function mayBeWanted(project: Project, { at, related = [], unit, bump }: JudgedReport): boolean {
  if (!project.isNarrowed || [unit, unit?.parent].some((each) => each && isWantedUnit(project, each))) return true;
  return [at, bump?.at, ...related.map((other) => other.at)].some(
    (place) => place && project.isWanted(fileOf(originOf(place))),
  );
}
