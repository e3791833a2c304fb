/** Takes the branches of each template, many in one run, and hands on what goes wrong. */
import { getOrMake, memoize, uniqueBy } from '../../../base/collections.ts';
import { basename } from '../../../base/path.ts';
import { touches } from '../../../model/field-path.ts';
import { functionOf } from '../../gotemplate/syntax/operands.ts';
import type { Block, Body } from '../../gotemplate/syntax/tree.ts';
import { fileOfSource } from '../engine/parse.ts';
import type { NamedFile } from '../engine/templates.ts';
import { type Fault, settingsNear } from './fault.ts';
import { settled, type Tools } from './mend.ts';
import { type Setting, settingOf } from './settings.ts';
import { solve } from './solve.ts';
import type { Test, Trial } from './trial.ts';

/** A side of a block that no run has taken, and the next step towards it. */
interface Goal {
  readonly block: Block;
  readonly side: boolean;
  readonly setting: Setting;
}

/** How many settings are tried for one side of a block. A helper may be called with many values. */
const MAX_TRIES = 6;

const isWorthTaking = memoize((body: Body): boolean => {
  const nodes = body.filter((node) => node.is !== 'text' || node.text.trim());
  const refuses = nodes.some(
    (node) => node.is === 'action' && node.pipeline.commands.some((command) => functionOf(command) === 'fail'),
  );
  return nodes.length > 0 && !refuses;
});

const sideOf = (block: Block, side: boolean): Body => (side ? block.body : block.otherwise);

export class Search {
  /** What the chart needs before it renders at all. */
  needs: readonly Setting[] = [];
  readonly #tools: Tools;
  readonly #onFault: (trial: Trial, fault: Fault) => void;
  readonly #taken = new Set<Body>();
  readonly #tried = new Map<Body, Set<string>>();

  constructor(tools: Tools, onFault: (trial: Trial, fault: Fault) => void) {
    this.#tools = tools;
    this.#onFault = onFault;
  }

  template(template: NamedFile): void {
    const { trials } = this.#tools;
    const start = settled(this.#tools, trials.run(template.source, this.needs, { isJudged: false }));
    if (start.stop) return;
    this.needs = start.settings;
    const work = [{ settings: start.settings, goals: this.#goalsIn(start, template) }];
    for (let next = work.pop(); next && !trials.isSpent; next = work.pop()) {
      const { settings } = next;
      const [batch, later] = splitOffBatch(
        next.goals.filter(({ block, side }) => !this.#isDone(block, side, template)),
      );
      if (!batch.length) continue;
      const { trial, kept } = this.#take(template.source, settings, batch);
      const reached = new Set(trial.tests.map(({ block }) => block));
      // One goal may switch off the block around another.
      const missed = kept.filter(({ block }) => !reached.has(block));
      work.push({
        settings,
        goals: missed.length < batch.length ? [...later, ...missed] : [...later, ...missed.slice(1)],
      });
      if (trial.stop) continue;
      for (const fault of trial.faults) this.#onFault(trial, fault);
      work.push({ settings: trial.settings, goals: this.#goalsIn(trial, template) });
    }
  }

  /** Runs with all the goals, less those that stop Helm. */
  #take(source: string, settings: readonly Setting[], goals: readonly Goal[]): { trial: Trial; kept: readonly Goal[] } {
    const { trials } = this.#tools;
    let kept = goals;
    let mends: readonly Setting[] = [];
    const runWith = (some: readonly Goal[]) =>
      trials.run(source, [
        ...settings,
        ...new Set(some.map(({ setting }) => setting)),
        ...mends.filter((mend) => mayStay(mend, some)),
      ]);
    const mayStay = (mend: Setting, some: readonly Goal[]) => {
      const owner = settingOf(
        goals.map(({ setting }) => setting),
        mend.path,
      );
      return !owner || some.some(({ setting }) => setting === owner);
    };
    for (;;) {
      const first = runWith(kept);
      const trial = settled(this.#tools, first);
      mends = [...mends, ...trial.settings.slice(first.settings.length)];
      if (!trial.stop || !kept.length || trials.isSpent) return { trial, kept };
      const [culprit, worst] = culpritOf(trial, trial.stop, kept, runWith);
      if (worst.stop) this.#onFault(worst, worst.stop);
      kept = kept.filter(({ setting }) => setting !== culprit?.setting);
    }
  }

  /** A helper's block is taken again for each value that it is called with. */
  #isDone(block: Block, side: boolean, { file }: NamedFile): boolean {
    return this.#taken.has(sideOf(block, side)) && fileOfSource(block.place.source) === file;
  }

  #goalsIn({ tests }: Trial, template: NamedFile): Goal[] {
    const isOwn = ({ block }: Test) => fileOfSource(block.place.source) === template.file;
    for (const test of tests) if (isOwn(test)) this.#taken.add(sideOf(test.block, test.isTaken));
    const settings = new Map<string, Setting & { takes: Block[] }>();
    const goals = new Map<Body, Goal>();
    for (const [index, test] of tests.entries()) {
      const { block, tested, isTaken } = test;
      const body = sideOf(block, !isTaken);
      if (!body.length || goals.has(body) || this.#isDone(block, !isTaken, template) || !isWorthTaking(body)) continue;
      const file = fileOfSource(block.place.source);
      if (!isOwn(test) && !(file && !file.isPacked && basename(file.name).startsWith('_'))) continue;
      const tried = getOrMake(this.#tried, body, () => new Set());
      if (tried.size >= MAX_TRIES) continue;
      const setting =
        solve(tested, this.#tools.samples) ?? (isOwn(test) ? this.#throughHelper(test, tests[index - 1]) : undefined);
      const id = JSON.stringify([setting?.path, setting?.value]);
      if (!setting || tried.has(id)) continue;
      tried.add(id);
      const shared = getOrMake(settings, id, () => ({ ...setting, takes: [] }));
      shared.takes.push(block);
      goals.set(body, { block, side: !isTaken, setting: shared });
    }
    return [...goals.values()];
  }

  /** In `if include "x.enabled" .`, the helper's last condition decides. */
  #throughHelper({ block: { place } }: Test, before: Test | undefined): Setting | undefined {
    const isCall = place.source.text.slice(place.start, place.end).includes('include ');
    return isCall && before && before.block.place.source !== place.source
      ? solve(before.tested, this.#tools.samples)
      : undefined;
  }
}

/** The shortest run of goals that stops Helm ends in one that is to blame. Those near the fault are tried first. */
function culpritOf(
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
function splitOffBatch(goals: readonly Goal[]): [batch: Goal[], later: Goal[]] {
  const isOn = ({ setting: { value } }: Goal) => Boolean(value) && !(Array.isArray(value) && !value.length);
  const wantsOn = goals.some(isOn);
  const [batch, later]: [Goal[], Goal[]] = [[], []];
  const chosen = new Set<Setting>();
  for (const goal of goals) {
    const { setting } = goal;
    const fits = chosen.has(setting) || (isOn(goal) === wantsOn && !conflicts(setting, chosen));
    (fits ? batch : later).push(goal);
    if (fits) chosen.add(setting);
  }
  return [batch, later];
}

function conflicts({ path }: Setting, others: Iterable<Setting>): boolean {
  for (const other of others) if (touches(path, other.path)) return true;
  return false;
}
