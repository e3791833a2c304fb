import { originOf } from '../model/field.ts';
import { fileOf } from '../model/origin.ts';
import { showUnknowns } from '../model/unknown.ts';
import type { World } from '../model/world.ts';
import type { Settled, Settler } from './findings.ts';
import { isWantedUnit } from './gaps.ts';
import { Ignores } from './ignores.ts';
import { judge, type Verdict } from './judge.ts';
import type { Project } from './project.ts';
import type { RuleSet } from './rule-set.ts';
import { valueMaskOf } from './secrets/values.ts';
import type { Revision } from './session.ts';

/** What the rules say about one revision. */
export interface Review {
  readonly revision: Revision;
  readonly settled: readonly Settled[];
  readonly ignored: number;
  readonly internalErrors: readonly string[];
}

/** `pause` is awaited between rules, as in `judge`. */
export async function review(
  project: Project,
  revision: Revision,
  rules: RuleSet,
  pause?: () => Promise<void>,
): Promise<Review> {
  const { world, repository } = revision;
  const ignores = new Ignores(repository, project.config);
  let settler: Settler | undefined;
  const settle = async (verdicts: readonly Verdict[]) => {
    const wanted = verdicts.filter((verdict) => mayBeWanted(project, verdict));
    if (!wanted.length) return [];
    // A clean run never loads the code that finds lines and fills messages.
    settler ??= new (await import('./findings.ts')).Settler(project, revision, ignores);
    return settler.settle(wanted);
  };

  const active = rules.active.filter(({ rule }) => world.base || !rule.needsBase);
  const early = active.filter(({ rule }) => !rule.last);
  const first = await judge(world, early, pause);
  const settled = await settle(first.verdicts);
  const ids = { known: rules.known, ran: early.map(({ rule }) => rule.id) };
  const unusedIgnores = ignores.unused(world, ids, !project.isNarrowed);
  const last = await judge(
    { ...world, unusedIgnores },
    active.filter(({ rule }) => rule.last),
    pause,
  );
  const late = await settle(last.verdicts);
  const errors = [
    ...buildErrorsOf(world),
    ...first.internalErrors,
    ...last.internalErrors,
    ...(settler?.internalErrors ?? []),
  ];
  const internalErrors = errors.length ? errors.map(showUnknowns).map(valueMaskOf(world)) : [];
  return { revision, settled: [...settled, ...late], ignored: settler?.ignored ?? 0, internalErrors };
}

export function buildErrorsOf(world: World): string[] {
  const gaps = [...world.gaps, ...world.units().flatMap((unit) => unit.gaps)];
  const own = gaps.filter((gap) => gap.internal).map(({ reason }) => reason);
  return [...new Set([...own, ...(world.base ? buildErrorsOf(world.base) : [])])];
}

/** Finding a template's line costs a render, which is saved when no file of the unit or its parent lies under a PATH. */
function mayBeWanted(project: Project, { at, related = [], unit }: Verdict): boolean {
  if (!project.isNarrowed || [unit, unit?.parent].some((each) => each && isWantedUnit(project, each))) return true;
  return [at, ...related.map((other) => other.at)].some((place) => place && project.isWanted(fileOf(originOf(place))));
}
