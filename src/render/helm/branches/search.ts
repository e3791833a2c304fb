/** Takes the branches of each template, many in one run, and hands on what goes wrong. */
import { getOrMake, memoize } from '../../../base/collections.ts';
import { basename } from '../../../base/path.ts';
import { touches } from '../../../model/field-path.ts';
import { functionOf } from '../../gotemplate/syntax/operands.ts';
import type { Block, Body } from '../../gotemplate/syntax/tree.ts';
import { fileOfSource } from '../engine/parse.ts';
import type { NamedFile } from '../engine/templates.ts';
import type { Fault } from './fault.ts';
import { culpritOf, type Goal, isOn, splitOffBatch } from './goals.ts';
import { settled, type Tools } from './mend.ts';
import { type Setting, settingOf } from './settings.ts';
import { solve } from './solve.ts';
import type { Test, Trial } from './trial.ts';

/** How many settings are tried for one side of a block. A helper may be called with many values. */
const MAX_TRIES = 6;

const isWorthTaking = memoize((body: Body): boolean => {
  const nodes = body.filter((node) => node.is !== 'text' || node.text.trim());
  const refuses = nodes.some(
    (node) => node.is === 'action' && node.pipeline.commands.some((command) => functionOf(command) === 'fail'),
  );
  return nodes.length > 0 && !refuses;
});

const isGiven = ({ path }: Setting, settings: readonly Setting[]): boolean =>
  settings.some((other) => other.path.length === path.length && touches(other.path, path));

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
      if (!trial.stop || !kept.length || trials.isSpent || trial.stop.is === 'costly') return { trial, kept };
      const [culprit, worst] = culpritOf(trial, trial.stop, kept, runWith);
      if (worst.stop) this.#onFault(worst, worst.stop);
      kept = kept.filter(({ setting }) => setting !== culprit?.setting);
    }
  }

  #fileOf({ place }: Block) {
    return fileOfSource(this.#tools.trials.base.chart, place.source);
  }

  /** A helper's block is taken again for each value that it is called with. */
  #isDone(block: Block, side: boolean, { file }: NamedFile): boolean {
    return this.#taken.has(sideOf(block, side)) && this.#fileOf(block) === file;
  }

  #goalsIn(trial: Trial, template: NamedFile): Goal[] {
    for (const { block, isTaken } of trial.tests) this.#taken.add(sideOf(block, isTaken));
    const settings = new Map<string, Setting & { takes: Block[] }>();
    const goals = new Map<Body, Goal>();
    for (const [index, { block, tested, isTaken }] of trial.tests.entries()) {
      const body = sideOf(block, !isTaken);
      if (!body.length || goals.has(body) || !this.#isWanted(block, !isTaken, template)) continue;
      const setting = solve(tested, this.#tools.samples) ?? this.#throughHelper(block, trial.tests[index - 1]);
      // A helper's side that was taken before is worth another run only for a value that is new to it.
      if (!setting || (this.#taken.has(body) && (!isOn(setting) || isGiven(setting, trial.settings)))) continue;
      const id = JSON.stringify([setting.path, setting.value]);
      const tried = getOrMake(this.#tried, body, () => new Set());
      if (tried.has(id)) continue;
      tried.add(id);
      const shared = getOrMake(settings, id, () => ({ ...setting, takes: [] }));
      shared.takes.push(block);
      goals.set(body, { block, side: !isTaken, setting: shared });
    }
    return [...goals.values()];
  }

  /** The blocks of another template that this one includes, as for a digest, wait for that template's turn. */
  #isWanted(block: Block, side: boolean, template: NamedFile): boolean {
    const body = sideOf(block, side);
    if (this.#isDone(block, side, template) || (this.#tried.get(body)?.size ?? 0) >= MAX_TRIES) return false;
    const file = this.#fileOf(block);
    const isInView = file === template.file || (file?.isPacked === false && basename(file.name).startsWith('_'));
    return isInView && isWorthTaking(body);
  }

  /** In `if include "x.enabled" .`, the helper's last condition decides. */
  #throughHelper({ place }: Block, before: Test | undefined): Setting | undefined {
    const isCall = place.source.text.slice(place.start, place.end).includes('include ');
    return isCall && before && before.block.place.source !== place.source
      ? solve(before.tested, this.#tools.samples)
      : undefined;
  }
}
