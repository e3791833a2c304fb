/** Turns the doubts about a report into its level. */

import { hiddenFilesNaming } from '../../analysis/failures.ts';
import { type Doubt, LIMITS } from '../../model/doubt.ts';
import { type Level, lower } from '../../model/level.ts';
import type { Report, Rule } from '../../model/rule.ts';

/**
 * The final level of a report, or `off` if a doubt silences it. A level that the user configured replaces the one that
 * the rule works out, doubts included, but it neither ends a silence nor passes a limit.
 */
export function levelOf(report: Report, rule: Rule, configured: Level | undefined): Level | 'off' {
  const { unit, object, restsOn = [] } = report;
  const doubts = [unit?.doubts, unit?.cluster.doubts, restsOn, doubtsOfAbsence(report)].flatMap(
    (each): Doubts => each ?? [],
  );
  let level = report.level ?? rule.level;
  for (const doubt of doubts) {
    const allowed = report.doubts?.[doubt] ?? rule.doubts?.[doubt];
    if (allowed === 'off') return 'off';
    if (allowed) level = lower(level, allowed);
  }

  const isOnObject = object !== undefined && object !== unit?.declaration;
  level = limited(configured ?? level, doubts, isOnObject);
  for (let ancestor = unit?.parent; ancestor; ancestor = ancestor.parent) level = limited(level, ancestor.doubts, true);
  return level;
}

type Doubts = readonly Doubt[];

function doubtsOfAbsence({ unit, absent }: Report): Doubts | undefined {
  const files = unit && absent ? hiddenFilesNaming(unit.cluster, absent) : undefined;
  return files?.some((file) => !unit?.inputs.includes(file)) ? ['maybe-behind-failure'] : undefined;
}

/** All that a child unit reports comes from an object of its parent, so there `isOnObject` is always true. */
const limited = (level: Level, doubts: Doubts, isOnObject: boolean): Level =>
  doubts.reduce((result, doubt) => {
    const limit = LIMITS[doubt];
    return limit && (isOnObject || limit.binds === 'everything') ? lower(result, limit.level) : result;
  }, level);
