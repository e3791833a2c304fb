/** Runs the rules, gives each report its level, and drops those that are only consequences of another. */

import { groupBy, memoize } from '../base/collections.ts';
import { causeOf, UsageError } from '../host/errors.ts';
import { type Level, lower, reaches } from '../model/level.ts';
import type { KubeObject } from '../model/object.ts';
import { originId } from '../model/origin.ts';
import type { Report, Rule } from '../model/rule.ts';
import { type Unit, type World, worldOfUnits } from '../model/world.ts';

/** A rule that is on. */
export interface ActiveRule {
  readonly rule: Rule;
  /** What the user set. It replaces the level that the rule works out. */
  readonly level?: Level | undefined;
}

export interface Verdict extends Report {
  readonly rule: Rule;
  readonly level: Level;
}

export interface Judgement {
  readonly verdicts: readonly Verdict[];
  readonly internalErrors: readonly string[];
}

export async function judge(world: World, rules: readonly ActiveRule[]): Promise<Judgement> {
  const verdicts: Verdict[] = [];
  const internalErrors: string[] = [];
  for (const { rule, level } of rules) {
    const run = async (view: World) => {
      for (const report of rule.check(view, await rule.load?.(view))) {
        if (report.object?.provenance.skeleton && !rule.judgesSkeletons) continue;
        verdicts.push({
          ...report,
          rule,
          related: relatedOf(report),
          level: capped(level ?? report.level ?? rule.level, report),
        });
      }
    };
    const before = verdicts.length;
    try {
      await run(world);
    } catch (error) {
      if (error instanceof UsageError) throw error;
      const culprits = await retryByUnit(world, run, () => verdicts.splice(before));
      internalErrors.push(`rule ${rule.id} failed${culprits ? ` on ${culprits}` : ''}: ${causeOf(error)}`);
    }
  }
  return { verdicts: withoutConsequences(verdicts), internalErrors };
}

/** Runs a rule that threw once for each unit, to keep its other findings. Gives the object or unit that it fails on. */
async function retryByUnit(world: World, run: (view: World) => Promise<void>, reset: () => void): Promise<string> {
  const throws = (units: readonly Unit[]) =>
    run(worldOfUnits(world, units, [])).then(
      () => false,
      () => true,
    );
  if (await throws([])) return '';
  const failing: Unit[] = [];
  for (const unit of world.units()) if (await throws([unit])) failing.push(unit);
  const [unit] = failing;
  if (!unit) return '';
  let culprit: KubeObject | undefined;
  if (!(await throws([{ ...unit, objects: [] }]))) {
    for (const object of unit.objects)
      culprit ??= (await throws([{ ...unit, objects: [object] }])) ? object : undefined;
  }
  reset();
  await throws(world.units().filter((other) => !failing.includes(other)));
  return culprit ? `${culprit.title} of ${unit.label}` : unit.label;
}

/** A fault in a generated Application points into the template, so the element that filled it is the other end. */
function relatedOf({ unit, object, related = [] }: Report): Report['related'] {
  const isInTemplate = unit?.deployer === 'argo' && object === unit.declaration;
  return isInTemplate ? [...related, ...(unit.generation?.elements ?? [])] : related;
}

/** What is assumed about a unit or its ancestors limits how sure a finding can be. */
function capped(level: Level, { unit, object }: Report): Level {
  if (unit?.cluster.retired) return 'note';
  let result = level;
  for (let holder = unit; holder; holder = holder.parent) {
    const { ceiling } = holder;
    const isOnObject = object !== undefined && object !== holder.declaration;
    if (ceiling && (holder !== unit || ceiling.on === 'everything' || isOnObject))
      result = lower(result, ceiling.level);
  }
  return result;
}

function withoutConsequences(verdicts: readonly Verdict[]): Verdict[] {
  const byUnit = groupBy(
    verdicts.filter(({ rule }) => rule.supersedes),
    ({ unit }) => unit,
  );
  const byObject = memoize((causes: readonly Verdict[]) => groupBy(causes, ({ object }) => object?.value));
  const causesOf = ({ unit, object }: Verdict) => {
    const causes = byUnit.get(unit);
    if (!causes || !object) return causes ?? [];
    return [object.value, undefined].flatMap((value) => byObject(causes).get(value) ?? []);
  };
  return verdicts.filter((verdict) => !causesOf(verdict).some((cause) => hides(cause, verdict)));
}

function hides(cause: Verdict, other: Verdict): boolean {
  const names = (pattern: string) =>
    pattern.endsWith('*') ? other.rule.id.startsWith(pattern.slice(0, -1)) : other.rule.id === pattern;
  if (cause.rule === other.rule || !cause.rule.supersedes?.some(names) || !reaches(cause.level, other.level))
    return false;
  return !cause.subject || !other.subject || originId(cause.subject.origin) === originId(other.subject.origin);
}
