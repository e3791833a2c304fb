/** Runs the rules, gives each report its level, and drops those that are only consequences of another. */

import type { Bump } from '../analysis/changes/bumps.ts';
import { groupBy, memoize } from '../base/collections.ts';
import type { Pause } from '../base/pause.ts';
import { type Level, reaches } from '../model/level.ts';
import { isSamePlace } from '../model/origin.ts';
import type { Report, Rule } from '../model/rule.ts';
import type { World } from '../model/world.ts';
import { levelOf } from './findings/level.ts';
import { runRule } from './run-rule.ts';

/** A rule that is on. */
export interface ActiveRule {
  readonly rule: Rule;
  /** What the user set. It replaces the level that the rule works out. */
  readonly level?: Level | undefined;
}

/** A report with its rule and its final level. */
export interface JudgedReport extends Report {
  readonly rule: Rule;
  readonly level: Level;
  /** The chart bump that causes it. */
  readonly bump?: Bump | undefined;
}

export interface Judgement {
  readonly reports: readonly JudgedReport[];
  readonly internalErrors: readonly string[];
}

/** `pause` is awaited between rules. The caller can let other work run there, or throw to cancel. */
export async function judge(world: World, rules: readonly ActiveRule[], pause?: Pause): Promise<Judgement> {
  const judged: JudgedReport[] = [];
  const internalErrors: string[] = [];
  for (const { rule, level } of rules) {
    if (pause) await pause();
    const { reports, internalError } = await runRule(rule, world);
    if (internalError) internalErrors.push(internalError);
    for (const report of reports) {
      const final = levelOf(report, rule, level);
      if (final !== 'off' && !isOnPartialBuild(report, rule))
        judged.push({ ...report, rule, related: relatedOf(report), level: final });
    }
  }
  return { reports: withoutConsequences(judged), internalErrors };
}

/** What a failed unit has made so far is only a part, so only the rules about its files may judge that. */
const isOnPartialBuild = ({ unit, object }: Report, { id }: Rule): boolean =>
  !!unit?.failures.length && object !== undefined && object !== unit.declaration && !id.startsWith('input/');

/** A report on a generated declaration points into a template, so it also shows what the template was filled from. */
function relatedOf({ unit, object, related = [] }: Report): Report['related'] {
  const isOnDeclaration = unit !== undefined && object === unit.declaration;
  return isOnDeclaration ? [...related, ...unit.rendering().generatedFrom] : related;
}

/** Drops each report that another one supersedes. */
function withoutConsequences(judged: readonly JudgedReport[]): JudgedReport[] {
  const byUnit = groupBy(
    judged.filter(({ rule }) => rule.supersedes),
    ({ unit }) => unit,
  );
  const byObject = memoize((causes: readonly JudgedReport[]) => groupBy(causes, ({ object }) => object?.value));
  const causesOf = ({ unit, object }: JudgedReport) => {
    const causes = byUnit.get(unit);
    if (!causes || !object) return causes ?? [];
    return [object.value, undefined].flatMap((value) => byObject(causes).get(value) ?? []);
  };
  return judged.filter((report) => !causesOf(report).some((cause) => hides(cause, report)));
}

function hides(cause: JudgedReport, other: JudgedReport): boolean {
  const names = (pattern: string) =>
    pattern.endsWith('*') ? other.rule.id.startsWith(pattern.slice(0, -1)) : other.rule.id === pattern;
  if (cause.rule === other.rule || !cause.rule.supersedes?.some(names) || !reaches(cause.level, other.level))
    return false;
  return !cause.subject || !other.subject || isSamePlace(cause.subject.origin, other.subject.origin);
}
