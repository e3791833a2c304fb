import { uniqueBy } from '../../../base/collections.ts';
import { touches } from '../../../model/field-path.ts';
import type { Block } from '../../gotemplate/syntax/tree.ts';
import { type Fault, settingsNear } from './fault.ts';
import type { Setting } from './settings.ts';
import type { Trial } from './trial.ts';

/** A side of a block that no run has taken, and the next step towards it. */
export interface Goal {
  readonly block: Block;
  readonly side: boolean;
  readonly setting: Setting;
}

const MAX_BATCH = 300;

export const isOn = ({ value }: Setting): boolean => Boolean(value) && !(Array.isArray(value) && !value.length);

/** The shortest run of goals that stops Helm ends in one that is to blame. Those near the fault are tried first. */
export function culpritOf(
  trial: Trial,
  stop: Fault,
  goals: readonly Goal[],
  runWith: (some: readonly Goal[]) => Trial,
): [Goal | undefined, Trial] {
  const isSame = ({ stop: other }: Trial) => other?.is === stop.is && (stop.is === 'yaml' || other.id === stop.id);
  const near = new Set(settingsNear(stop, trial.settings));
  const likely = goals.filter(({ setting }) => near.has(setting));
  const narrow = likely.length && likely.length < goals.length ? runWith(likely) : undefined;
  let [worst, suspects] = narrow && isSame(narrow) ? [narrow, likely] : [trial, goals];
  suspects = uniqueBy(suspects, ({ setting }) => setting);
  let [good, bad] = [0, suspects.length];
  while (bad - good > 1) {
    const middle = (good + bad) >> 1;
    const half = runWith(suspects.slice(0, middle));
    if (isSame(half)) [bad, worst] = [middle, half];
    else good = middle;
  }
  return [suspects[bad - 1], worst];
}

/** Goals that switch something off go together, after those that switch something on. */
export function splitOffBatch(goals: readonly Goal[]): [batch: Goal[], later: Goal[]] {
  const wantsOn = goals.some(({ setting }) => isOn(setting));
  const [batch, later]: [Goal[], Goal[]] = [[], []];
  const chosen = new Set<Setting>();
  for (const goal of goals) {
    const { setting } = goal;
    const fits =
      chosen.has(setting) || (chosen.size < MAX_BATCH && isOn(setting) === wantsOn && !conflicts(setting, chosen));
    (fits ? batch : later).push(goal);
    if (fits) chosen.add(setting);
  }
  return [batch, later];
}

function conflicts({ path }: Setting, others: Iterable<Setting>): boolean {
  for (const other of others) if (touches(path, other.path)) return true;
  return false;
}
