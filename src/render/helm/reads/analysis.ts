/** Runs all the templates of a chart abstractly, and the texts that they may give to `tpl`. */
import { getOrMake, memoize } from '../../../base/collections.ts';
import { TemplateError } from '../../gotemplate/errors.ts';
import type { Body, Place, Template } from '../../gotemplate/syntax/tree.ts';
import type { ChartFile } from '../chart/file.ts';
import { tryParse } from '../engine/parse.ts';
import type { HelmMajor } from '../request.ts';
import { type Abstract, ANYTHING, Box, type Files, fits, HOLE, isExact, NOTHING, textsOf, union } from './abstract.ts';
import { Heap, TooIntricate } from './heap.ts';
import { Interpreter, type Observer, Site, type Surroundings } from './interpreter.ts';
import { Merges } from './merges.ts';
import { Marks, ValuePath } from './paths.ts';

/** How often a template may be running at once before its argument is read whole instead. */
const MAX_RECURSION = 5;
const MAX_CALL_DEPTH = 100;

/** `.Files` has none of `templates/`, and an archive is not worth decoding. */
const mayBeTemplate = memoize(
  ({ isTemplate, bytes }: ChartFile): boolean => !isTemplate && bytes.includes('{{') && !bytes.includes(0),
);

export class Analysis implements Surroundings {
  readonly heap: Heap;
  readonly merges: Merges;
  /** The values of the top chart. */
  readonly top: ValuePath;
  observer: Observer | undefined;
  /** The bodies under each name. Which one wins depends on the subcharts that are enabled. */
  readonly #templates: Map<string, readonly Body[]>;
  readonly #helm: HelmMajor;
  /** Some templates are out of view, so a name that nothing defines may still be called. */
  readonly #isPartial: boolean;
  readonly #results = new Map<Body, Map<string, Abstract>>();
  readonly #running: Body[] = [];
  #site = new Site();
  /** Any text may reach any `tpl`, so each is run on all that `tpl` is ever given as its dot. */
  readonly #texts = new Map<string, Template | TemplateError | undefined>();
  #dots = NOTHING;
  #sharedChanges = 0;

  constructor(helm: HelmMajor, isPartial: boolean, base?: Analysis) {
    this.heap = new Heap(new Marks(base?.heap.marks));
    this.merges = new Merges(this.heap, base?.merges);
    this.top = base?.top ?? new ValuePath();
    this.#templates = new Map(base ? base.#templates : []);
    this.#helm = helm;
    this.#isPartial = isPartial;
    if (base) this.#dots = base.#dots;
  }

  /** Whether running this text too could show anything new. */
  lacks(text: string): boolean {
    return this.#dots.length > 0 && !this.#texts.has(text);
  }

  /** An analysis that goes on from this one, and leaves it as it is. */
  fork(): Analysis {
    return new Analysis(this.#helm, this.#isPartial, this);
  }

  define(name: string, body: Body): void {
    const others = this.#templates.get(name) ?? [];
    if (!others.includes(body)) this.#templates.set(name, [...others, body]);
  }

  /** Templates may leave things in the root context for each other, so all are run until that changes no more. */
  run(roots: readonly (readonly [Body, Abstract])[]): void {
    const { heap } = this;
    for (let isNew = true; isNew; heap.pass++) {
      const { sharedChanges } = heap;
      for (const [body, dot] of roots) this.#call(body, dot, this.#site.at(dot));
      const dots = this.#dots;
      if (dots.length) for (const text of this.#texts.keys()) this.#runText(text);
      isNew = heap.sharedChanges > sharedChanges || this.#dots !== dots;
    }
    this.merges.passOnReads(this.top);
    // These are most of its memory, and a fork makes its own.
    this.#results.clear();
    this.#site = new Site();
  }

  #runText(text: string): void {
    this.heap.spend(text.length >> 4);
    const template = this.#texts.get(text) ?? tryParse({ text }, this.#helm);
    this.#texts.set(text, template);
    if (template instanceof TemplateError) {
      this.#runFragment(text, template.place);
      return;
    }
    for (const [name, body] of template.defines) this.define(name, body);
    this.#call(template.body, this.#dots, this.#site);
  }

  /** A text that does not parse may be part of one that does. All that its actions name is read whole. */
  #runFragment(text: string, place: Place): void {
    for (const [action = ''] of text.split('{{').map((part, at) => (at ? part.split('}}', 1) : []))) {
      for (const [chain] of action.matchAll(/(?:\.\w+)+/g)) {
        const keys = chain.split('.').slice(1);
        this.heap.readWhole(keys.reduce((value, key) => this.heap.entry(value, key, place), this.#dots));
      }
      const name = /\b(?:include|template)\s+"([^"]*)"/.exec(action)?.[1];
      if (name) this.include([name], this.#dots, this.#site);
    }
  }

  include(names: Abstract, dot: Abstract, site: Site): Abstract {
    let texts = NOTHING;
    for (const name of textsOf(names)) {
      const bodies = this.#bodiesOf(name);
      for (const body of bodies) texts = union(texts, this.#call(body, dot, site));
      if (!this.#isPartial || (bodies.length && isExact(name))) continue;
      this.heap.readWhole(dot);
      texts = ANYTHING;
    }
    return texts;
  }

  #bodiesOf(name: string): readonly Body[] {
    if (!name.includes(HOLE)) return this.#templates.get(name) ?? [];
    this.heap.spend(this.#templates.size);
    return [...this.#templates].flatMap(([other, bodies]) => (fits(name, other) ? bodies : []));
  }

  #call(body: Body, dot: Abstract, site: Site): Abstract {
    const { heap } = this;
    if (heap.sharedChanges > this.#sharedChanges) this.#results.clear();
    this.#sharedChanges = heap.sharedChanges;
    const results = getOrMake(this.#results, body, () => new Map<string, Abstract>());
    const signature = heap.signature(dot);
    const known = results.get(signature);
    if (known) return known;
    if (this.#running.length > MAX_CALL_DEPTH) throw new TooIntricate();
    if (this.#running.filter((other) => other === body).length >= MAX_RECURSION) {
      heap.readWhole(dot);
      return ANYTHING;
    }
    const [firstBox, { oldestWritten, pass }] = [Box.count, heap];
    heap.oldestWritten = Number.POSITIVE_INFINITY;
    // A call that comes back to this one finds nothing that this one does not.
    results.set(signature, ANYTHING);
    this.#running.push(body);
    const texts = new Interpreter(this, dot, site.at(body)).run(body);
    this.#running.pop();
    // One that changes its argument must run again for an equal one.
    if (heap.oldestWritten < firstBox) results.delete(signature);
    else results.set(signature, texts);
    Object.assign(heap, { pass, oldestWritten: Math.min(oldestWritten, heap.oldestWritten) });
    return texts;
  }

  expand(dot: Abstract): void {
    this.heap.spend(this.#dots.length);
    this.#dots = union(this.#dots, dot.length ? dot : ANYTHING);
  }

  offer(text: string): void {
    if (text.includes('{{') && !this.#texts.has(text)) this.#texts.set(text, undefined);
  }

  open({ chart }: Files, method: string, names: Abstract): void {
    const patterns = textsOf(names).map((name) => (method === 'Glob' ? name.replace(/[*?[{\\].*/s, HOLE) : name));
    this.heap.spend(chart.files.length * patterns.length);
    for (const file of chart.files)
      if (patterns.some((pattern) => fits(pattern, file.name)) && mayBeTemplate(file)) this.offer(file.text);
  }
}
