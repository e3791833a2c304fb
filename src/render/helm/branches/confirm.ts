/** Renders the whole chart with just the flags that a finding gives, as its reader will. */
import type { BranchFault } from '../../../model/chart.ts';
import { unlessFailing } from '../../../model/rendered.ts';
import { execute, type Written } from '../engine/execute.ts';
import { documentsOf } from '../engine/render.ts';
import { isNotes } from '../engine/templates.ts';
import type { SchemaCheck } from '../values/schema.ts';
import { stopsHelm } from './fault.ts';
import { settled, type Tools } from './mend.ts';
import { flagsOf, releaseOfFlags, type Setting, spellFlags } from './settings.ts';
import type { Proven } from './verdict.ts';

/** How many other templates may want a companion to the values that take a branch. */
const MAX_ROUNDS = 4;

/** `needs` is what the chart needs before it renders at all. */
export function confirmed(
  tools: Tools,
  cases: readonly Proven[],
  needs: readonly Setting[],
  checkSchemas: SchemaCheck,
): BranchFault[] {
  return cases.flatMap((proven) => {
    const {
      fault: { is, cause, field },
      at,
      value,
    } = proven;
    for (const settings of new Set(proven.settings)) {
      const flags = flagsThatShow(tools, proven, [...needs, ...settings], checkSchemas);
      if (flags && is !== 'refused' && is !== 'costly') return { is, cause, at, value, flags, field };
    }
    return [];
  });
}

function flagsThatShow(
  tools: Tools,
  { fault, source }: Proven,
  start: readonly Setting[],
  checkSchemas: SchemaCheck,
): string | undefined {
  const { trials } = tools;
  let settings = start;
  for (let round = 0; round < MAX_ROUNDS && trials.mayConfirm; round++) {
    const flags = flagsOf(settings, trials.base.effective);
    const release = unlessFailing(() => releaseOfFlags(trials.base, flags));
    if (!release) break;
    const execution = execute(release, trials.variant);
    const isShown = trials.outcomeOf(release, execution, source).faults.some(({ id }) => id === fault.id);
    const isUnreadable = (each: Written) => !isNotes(each.file) && !Array.isArray(documentsOf(each, release.helm));
    // Helm prints nothing unless it can read all.
    const unreadable = isShown && !stopsHelm(fault) ? execution.written.find(isUnreadable) : undefined;
    if (isShown && !unreadable)
      return checkSchemas(release.enabled, release.effective).complaint ? undefined : spellFlags(flags);
    const other = execution.failed ?? unreadable;
    const mended = other && settled(tools, trials.run(other.source, settings));
    if (!mended || mended.settings.length === settings.length) break;
    settings = mended.settings;
  }
  return undefined;
}
