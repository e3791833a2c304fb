/** Finds the values that each word of a chart's templates may stand for. Only editors ask, so a lint never does this. */
import { cachePer, getOrMake, groupBy } from '../../../base/collections.ts';
import { functionOf } from '../../gotemplate/syntax/operands.ts';
import type { Command, Constant, Operand, Place, Source, Template } from '../../gotemplate/syntax/tree.ts';
import type { ChartFile } from '../chart/file.ts';
import type { Chart } from '../chart/load.ts';
import { membersOf } from '../chart/members.ts';
import { parseFile } from '../engine/parse.ts';
import type { HelmMajor } from '../request.ts';
import { type Abstract, Box, NOTHING } from './abstract.ts';
import { Analysis } from './analysis.ts';
import { bounded, lacksDependency, readsFrom, runChart } from './chart.ts';
import type { Heap } from './heap.ts';
import type { Observer } from './interpreter.ts';
import { ValuePath } from './paths.ts';
import type { Reads } from './reads.ts';

/** One word of an action. */
export interface Mention extends Place {
  /** A `key` is written out, as in `.a` or `index . "a"`. A `computed` key is an argument that gives one. */
  readonly is: 'key' | 'computed' | 'variable';
  /** No further key follows it. */
  readonly isLast: boolean;
  readonly paths: Set<ValuePath>;
}

export interface Mentions {
  readonly reads: Reads;
  of(path: ValuePath): readonly Mention[];
  in(source: Source): readonly Mention[];
}

const known = cachePer<Chart, HelmMajor, Mentions>();

/** A template that does not parse is left out, and of a chart that is too intricate, only a part is known. */
export const mentionsIn = (chart: Chart, helm: HelmMajor): Mentions =>
  known(chart, helm, () => mentionsWith(chart, helm));

/** The same, with another template in the place of one file. */
export function mentionsWith(chart: Chart, helm: HelmMajor, edit?: { file: ChartFile; template: Template }): Mentions {
  const members = membersOf(chart);
  const analysis = new Analysis(helm, lacksDependency(members));
  const recorder = new Recorder(analysis.heap);
  analysis.observer = recorder;
  bounded(() => runChart(analysis, members, (file) => (file === edit?.file ? edit.template : parseFile(file, helm))));
  const all = recorder.mentions;
  const bySource = groupBy(all, ({ source }) => source);
  const byPath = new Map<ValuePath, Mention[]>();
  for (const mention of all) for (const path of mention.paths) getOrMake(byPath, path, () => []).push(mention);
  return {
    reads: readsFrom(analysis, chart),
    of: (path) => byPath.get(path) ?? [],
    in: (source) => bySource.get(source) ?? [],
  };
}

class Recorder implements Observer {
  readonly #heap: Heap;
  /** Under an operand, by how many of its keys are taken, or by `AS_KEY`. */
  readonly #mentions = new Map<Operand, Map<number, Mention>>();

  constructor(heap: Heap) {
    this.#heap = heap;
  }

  get mentions(): Mention[] {
    return [...this.#mentions.values()].flatMap((steps) => [...steps.values()]);
  }

  operand(operand: Exclude<Operand, Constant>, count: number, value: Abstract): void {
    const { source, keys } = operand;
    const isWritten = count > 0 || (operand.is === 'variable' && (operand.name !== '.' || !keys.length));
    if (!isWritten) return;
    this.#add(operand, count, value, () => {
      const end = keys.slice(count).reduce((offset, key) => offset - key.length - 1, operand.end);
      const start = count ? end - (keys[count - 1]?.length ?? 0) : operand.start;
      return { source, start, end, is: count ? 'key' : 'variable', isLast: count === keys.length };
    });
  }

  command(command: Command, given: readonly Abstract[]): void {
    const name = functionOf(command);
    if (name !== 'index' && name !== 'get' && name !== 'hasKey' && name !== 'dig') return;
    const [first, last] = name === 'dig' ? [0, given.length - 3] : [1, given.length - 1];
    let value = given.at(name === 'dig' ? -1 : 0) ?? NOTHING;
    for (const [at, arg] of command.args.entries()) {
      if (at < first || at > last) continue;
      value = this.#heap.index(value, given[at] ?? NOTHING, command.head);
      const { source, start, end } = arg;
      const is = arg.is === 'constant' ? 'key' : 'computed';
      this.#add(arg, AS_KEY, value, () => ({ source, start, end, is, isLast: at === last }));
    }
  }

  #add(operand: Operand, step: number, value: Abstract, describe: () => Omit<Mention, 'paths'>): void {
    for (const path of pathsIn(value)) {
      const steps = getOrMake(this.#mentions, operand, () => new Map<number, Mention>());
      getOrMake(steps, step, () => ({ ...describe(), paths: new Set<ValuePath>() })).paths.add(path);
    }
  }
}

const AS_KEY = -1;

/** A copy or a merge stands for the values that it was made of. A root context does not, whatever is merged into it. */
function pathsIn(value: Abstract): ValuePath[] {
  const atoms = new Set(value);
  for (const atom of atoms) if (atom instanceof Box && !atom.isShared) for (const base of atom.bases) atoms.add(base);
  return [...atoms].filter((atom) => atom instanceof ValuePath);
}
