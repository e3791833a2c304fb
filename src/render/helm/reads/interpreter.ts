/** Runs one template on abstract values, taking both sides of every branch. */
import { getOrMake } from '../../../base/collections.ts';
import type { Block, Body, Command, Constant, Node, Operand, Pipeline, Place } from '../../gotemplate/syntax/tree.ts';
import { type Abstract, ANYTHING, Box, concatenate, Files, HOLE, NOTHING, textsOf, union } from './abstract.ts';
import { transferOf } from './functions.ts';
import type { Heap } from './heap.ts';
import type { Merges } from './merges.ts';

/** A chain of calls. It keeps the boxes that are made at its end, so that running it again makes no new ones. */
export class Site {
  readonly #inner = new Map<unknown, Site>();
  #box: Box | undefined;

  at(step: unknown): Site {
    return getOrMake(this.#inner, step, () => new Site());
  }

  get box(): Box {
    this.#box ??= new Box();
    return this.#box;
  }
}

/** Is told what the words of a template may stand for. */
export interface Observer {
  /** `value` is what the operand gives after the first `count` of its keys. */
  operand(operand: Exclude<Operand, Constant>, count: number, value: Abstract): void;
  command(command: Command, args: readonly Abstract[]): void;
}

/** What a template needs from the rest of its chart. */
export interface Surroundings {
  readonly observer: Observer | undefined;
  readonly heap: Heap;
  readonly merges: Merges;
  include(names: Abstract, dot: Abstract, site: Site): Abstract;
  /** `tpl` runs some text on this. */
  expand(dot: Abstract): void;
  /** A string constant, which `tpl` may come to run. */
  offer(text: string): void;
  open(files: Files, method: string, names: Abstract): void;
}

/** What a branch may change: the text so far, and the variables that are in scope. */
type State = readonly Abstract[];

const joined = (a: State, b: State): Abstract[] => a.map((value, at) => union(value, b[at] ?? NOTHING));

/** Helm's `Values` has these, besides `AsMap`. */
const VALUES_METHODS = new Set(['YAML', 'Table', 'PathValue', 'Encode']);

const NO_ARGUMENTS: readonly Abstract[] = [];

export class Interpreter {
  readonly #chart: Surroundings;
  readonly #heap: Heap;
  readonly #site: Site;
  readonly #names = ['', '$'];
  /** The first is the text that has been written. */
  #values: Abstract[];
  /** The states at each `break` and `continue` of the innermost loop. */
  #jumps: State[] = [];

  constructor(chart: Surroundings, dot: Abstract, site: Site) {
    this.#chart = chart;
    this.#heap = chart.heap;
    this.#site = site;
    this.#values = [[''], dot];
  }

  /** Gives the texts that the template may write. */
  run(body: Body): Abstract {
    this.#list(body, this.#values[1] ?? NOTHING);
    return this.#values[0] ?? ANYTHING;
  }

  #list(body: Body, dot: Abstract): void {
    const outer = this.#names.length;
    for (const node of body) this.#node(node, dot);
    this.#leave(outer);
  }

  #leave(length: number): void {
    if (this.#names.length === length) return;
    this.#names.length = length;
    this.#values.length = length;
  }

  #node(node: Node, dot: Abstract): void {
    this.#heap.spend(1);
    if (node.is === 'text') this.#print([node.text]);
    else if (node.is === 'action') {
      const value = this.#pipeline(node.pipeline, dot);
      if (node.pipeline.variables.length) return;
      this.#heap.use(value, 'printed', node.place);
      this.#heap.readWhole(value);
      this.#print(value);
    } else if (node.is === 'template') {
      const given = node.pipeline ? this.#pipeline(node.pipeline, dot) : NOTHING;
      this.#print(this.#chart.include([node.name], given, this.#site.at(node)));
    } else if ('body' in node) this.#block(node, dot);
    else this.#jumps.push([...this.#values]);
  }

  /** A text of several lines, or one that is not wholly known, is of no further use as a name or a key. */
  #print(value: Abstract): void {
    const [before = ANYTHING] = this.#values;
    if (before[0] === HOLE) return;
    const texts = concatenate(textsOf(before), textsOf(value));
    this.#values[0] = texts.some((text) => text.includes(HOLE) || text.trim().includes('\n')) ? ANYTHING : texts;
  }

  #block(block: Block, dot: Abstract): void {
    const { is, pipeline, place } = block;
    const outer = this.#names.length;
    const value = this.#pipeline(pipeline, dot);
    this.#heap.use(value, is !== 'range' ? 'tested' : pipeline.variables[1] ? 'ranged with key' : 'ranged', place);
    this.#heap.spend(outer);
    const before = [...this.#values];
    if (is !== 'range') this.#list(block.body, is === 'with' ? value : dot);
    const after = is === 'range' ? this.#range(block, value) : this.#values;
    // The `else` of a range runs only if it has no items.
    if (is !== 'range' || !value.length || !value.every((atom) => isSequence(atom) && atom.entries.size)) {
      this.#values = before;
      this.#list(block.otherwise, dot);
      this.#values = joined(this.#values, after);
    } else this.#values = [...after];
    this.#leave(outer);
  }

  /** A list that is known is gone through in its order, so that a path may be followed key by key. */
  #range(block: Block, value: Abstract): State {
    const [start, outerJumps] = [[...this.#values], this.#jumps];
    const ends: State[] = [];
    for (const { entries } of value.filter(isSequence)) {
      [this.#values, this.#jumps] = [[...start], []];
      for (const item of [...entries.values()]) this.#iterate(block, item);
      ends.push(this.#values);
    }
    const others = value.filter((atom) => !isSequence(atom));
    if (others.length || !ends.length) {
      [this.#values, this.#jumps] = [[...start], []];
      this.#repeat(block, others);
      ends.push(this.#values);
    }
    this.#jumps = outerJumps;
    return ends.reduce(joined);
  }

  /** Runs the body until another pass would find nothing new. */
  #repeat(block: Block, of: Abstract): void {
    const heap = this.#heap;
    const { pass } = heap;
    for (let isNew = true, passes = 0; isNew; passes++) {
      heap.pass = Math.max(pass, passes);
      const [before, firstBox, { oldestGrown }] = [[...this.#values], Box.count, heap];
      heap.oldestGrown = Number.POSITIVE_INFINITY;
      this.#iterate(block, heap.entry(of, HOLE, block.place));
      const bound = block.pipeline.assigns ? before.length : before.length - block.pipeline.variables.length;
      this.#values = before.map((value, at) => (at < bound ? heap.widen(value, this.#values[at] ?? NOTHING) : value));
      isNew = heap.oldestGrown < firstBox || this.#values.some((value, at) => value !== before[at]);
      heap.oldestGrown = Math.min(oldestGrown, heap.oldestGrown);
    }
    heap.pass = pass;
  }

  #iterate({ pipeline: { variables }, body }: Block, item: Abstract): void {
    this.#heap.spend(this.#values.length * (1 + this.#jumps.length));
    for (const [at, name] of variables.entries()) this.#assign(name, at === variables.length - 1 ? item : ANYTHING);
    this.#list(body, item);
    this.#values = this.#jumps.reduce<Abstract[]>(joined, this.#values);
  }

  #assign(name: string, value: Abstract): void {
    const at = this.#names.lastIndexOf(name);
    if (at >= 0) this.#values[at] = value;
  }

  #pipeline({ commands, variables, assigns }: Pipeline, dot: Abstract): Abstract {
    let value: Abstract | undefined;
    for (const command of commands) value = this.#command(command, value, dot);
    for (const name of variables) {
      if (!assigns) this.#names.push(name);
      this.#assign(name, value ?? NOTHING);
    }
    return value ?? NOTHING;
  }

  #command(command: Command, piped: Abstract | undefined, dot: Abstract): Abstract {
    const given = command.args.map((arg) => this.#operand(arg, NO_ARGUMENTS, dot));
    if (piped) given.push(piped);
    this.#chart.observer?.command(command, given);
    return this.#operand(command.head, given, dot);
  }

  #operand(operand: Operand, args: readonly Abstract[], dot: Abstract): Abstract {
    this.#heap.spend(1 + (this.#names.length >> 5));
    if (operand.is === 'constant') {
      if (typeof operand.value !== 'string')
        return operand.integer === undefined ? ANYTHING : [Number(operand.integer)];
      this.#chart.offer(operand.value);
      return [operand.value];
    }
    let value = dot;
    if (operand.is === 'group') value = this.#pipeline(operand.pipeline, dot);
    else if (operand.is === 'function') value = this.#call(operand.name, operand.keys.length ? [] : args, operand);
    else if (operand.name !== '.') value = this.#values[this.#names.lastIndexOf(operand.name)] ?? NOTHING;
    const { observer } = this.#chart;
    let count = 0;
    observer?.operand(operand, count, value);
    for (const key of operand.keys) {
      value = this.#field(value, key, args, operand);
      observer?.operand(operand, ++count, value);
    }
    return value;
  }

  /** A key or a method. */
  #field(of: Abstract, key: string, args: readonly Abstract[], place: Place): Abstract {
    for (const arg of args) this.#heap.readWhole(arg);
    for (const atom of of) if (atom instanceof Files) this.#chart.open(atom, key, args[0] ?? ANYTHING);
    if (VALUES_METHODS.has(key)) this.#heap.readWhole(of);
    return key === 'AsMap' ? of : this.#heap.entry(of, key, place);
  }

  #call(name: string, args: readonly Abstract[], place: Place): Abstract {
    const { heap, merges } = this.#chart;
    heap.spend(Math.floor(args.reduce((sum, arg) => sum + arg.length, 0) ** 2 / 64));
    for (const [at, arg] of args.entries()) heap.use(arg, name === 'default' && !at ? 'fallback' : name, place);
    const [first = NOTHING, second = NOTHING] = args;
    if (name !== 'include' && name !== 'tpl')
      return transferOf(name)(args, { heap, merges, place, box: (part) => this.#site.at(place).at(part).box });
    heap.readWhole(first);
    if (name === 'include') return this.#chart.include(first, second, this.#site.at(place));
    this.#chart.expand(second);
    return ANYTHING;
  }
}

const isSequence = (atom: unknown): atom is Box => atom instanceof Box && atom.isSequence;
