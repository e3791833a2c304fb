/** Finds the reports that a chart bump causes: it explains them, and the base did not have them. */

import { type Bump, bumpFinder } from '../../analysis/changes/bumps.ts';
import { pairBy } from '../../analysis/changes/pairs.ts';
import { predecessorsOf } from '../../analysis/changes/unseen.ts';
import type { Pause } from '../../base/pause.ts';
import { originOf } from '../../model/field.ts';
import { rootOf } from '../../model/origin.ts';
import type { World } from '../../model/world.ts';
import { type ActiveRule, type JudgedReport, judge } from '../judge.ts';

/** The same reports, each with its `bump` if it has one. Only the rules that may be concerned run on the base. */
export async function withBumps(
  world: World,
  reports: readonly JudgedReport[],
  rules: readonly ActiveRule[],
  pause?: Pause,
): Promise<readonly JudgedReport[]> {
  const find = await bumpFinder(world);
  if (!find || !world.base) return reports;
  const bumps = new Map<JudgedReport, Bump>();
  for (const report of reports) {
    const bump = await find(report, report.rule.id);
    if (bump) bumps.set(report, bump);
  }
  const concerned = new Set([...bumps.keys()].map(({ rule }) => rule));
  const again = rules.filter(({ rule }) => concerned.has(rule) && !rule.needsBase);
  const old = await judge(world.base, again, pause);
  for (const { after } of pairBy({ before: old.reports, after: reports }, keysIn(world, world.base)))
    bumps.delete(after);
  return reports.map((report) => {
    const bump = bumps.get(report);
    return bump ? { ...report, bump } : report;
  });
}

/** The faults of a packaged chart all lie on the line that names it, so fingerprints cannot tell them apart. */
function keysIn(world: World, base: World): ((report: JudgedReport) => string)[] {
  const indexes = new Map(base.units().map((unit, index) => [unit, index]));
  const predecessors = predecessorsOf(world);
  const faultOf = ({ rule, message, unit, object, subject, at }: JudgedReport) => {
    const origin = rootOf(originOf(subject ?? at));
    const path = 'path' in origin ? origin.path.filter((key) => typeof key === 'string') : [];
    const name = object?.title.replace(/v?\d+([.-]\d+)+/g, '');
    return JSON.stringify([rule.id, message, unit && indexes.get(predecessors.get(unit) ?? unit), name, path]);
  };
  return [(report) => faultOf(report) + JSON.stringify(report.data), faultOf];
}
