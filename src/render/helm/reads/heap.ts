/** Looks into abstract values and changes them, and marks the paths that this reads. */
import type { Place } from '../../gotemplate/syntax/tree.ts';
import { type Abstract, ANYTHING, type Atom, Box, Files, fits, HOLE, NOTHING, union } from './abstract.ts';
import { EACH, type Marks, NO_KEYS, type Use, ValuePath } from './paths.ts';

const MAX_STEPS = 3_000_000;
/** A loop or a recursion could go down for ever, so what lies deeper is read whole. */
const MAX_KEYS = 12;
const MAX_WILDCARDS = 3;
/** From these passes of a loop on, it may add no more texts, and then nothing at all. So it comes to rest. */
const LAST_PASS_WITH_TEXTS = 1;
const LAST_PASS = 4;

/** The chart is too intricate to analyse. */
export class TooIntricate extends Error {}

export class Heap {
  readonly marks: Marks;
  /** How often the loops that are running have been repeated. */
  pass = 0;
  /** The least `id` of the boxes that have grown, and of the unshared ones that were written to. */
  oldestGrown = Number.POSITIVE_INFINITY;
  oldestWritten = Number.POSITIVE_INFINITY;
  sharedChanges = 0;
  /** Older boxes belong to the analysis of the chart, which that of one release must not change. */
  readonly #firstBox = Box.count;
  #steps = 0;

  constructor(marks: Marks) {
    this.marks = marks;
  }

  spend(steps: number): void {
    this.#steps += steps;
    if (this.#steps > MAX_STEPS) throw new TooIntricate();
  }

  use(value: Abstract, use: Use, place: Place): void {
    for (const atom of value) if (atom instanceof ValuePath) this.marks.use(atom, use, place);
  }

  /** What is under `key`, which may have holes. An index is a number. */
  entry(value: Abstract, key: string | number, place: Place, seen?: Set<Box>): Abstract {
    let found = NOTHING;
    for (const atom of value) {
      this.spend(1 + found.length);
      if (atom instanceof ValuePath) found = union(found, this.#below(atom, key, place));
      else if (atom instanceof Box) found = union(found, this.#inBox(atom, key, place, seen));
      else found = union(found, ANYTHING);
    }
    return found;
  }

  /** The same, for a key that is itself abstract. */
  index(value: Abstract, keys: Abstract, place: Place): Abstract {
    this.readWhole(keys);
    return (keys.length ? keys : ANYTHING).reduce(
      (found, key) => union(found, this.entry(value, typeof key === 'object' ? HOLE : key, place)),
      NOTHING,
    );
  }

  #below(path: ValuePath, key: string | number, place: Place): Abstract {
    const isEach = typeof key === 'number' || key.includes(HOLE);
    if (path.keys.length < MAX_KEYS && !(isEach && path.keys.filter((one) => one === EACH).length >= MAX_WILDCARDS))
      return [this.marks.lookUp(path, isEach ? EACH : key, place)];
    this.marks.readWhole(path);
    return ANYTHING;
  }

  #inBox(box: Box, key: string | number, place: Place, seen: Set<Box> | undefined): Abstract {
    const name = String(key);
    if (seen?.has(box) || box.omitted.has(name)) return NOTHING;
    let found = union(box.entries.get(name) ?? NOTHING, box.entries.get(HOLE) ?? NOTHING);
    if (name.includes(HOLE)) {
      this.spend(box.entries.size);
      for (const [other, entry] of box.entries) if (fits(name, other)) found = union(found, entry);
    }
    return box.bases.length ? union(found, this.entry(box.bases, key, place, (seen ?? new Set()).add(box))) : found;
  }

  readWhole(value: Abstract, except = NO_KEYS, seen?: Map<Box, ReadonlySet<string>>): void {
    for (const atom of value) {
      this.spend(1);
      if (atom instanceof ValuePath) this.marks.readWhole(atom, except);
      if (!(atom instanceof Box)) continue;
      const visited = seen ?? new Map<Box, ReadonlySet<string>>();
      if (visited.get(atom)?.size === 0) continue;
      // A box that is reached twice is read without the exceptions of either way to it.
      const outer = visited.has(atom) ? NO_KEYS : except;
      visited.set(atom, outer);
      const omitted = atom.omitted.size ? new Set([...outer, ...atom.omitted]) : outer;
      for (const [key, entry] of atom.entries) if (!omitted.has(key)) this.readWhole(entry, NO_KEYS, visited);
      this.readWhole(atom.bases, omitted, visited);
    }
  }

  /** `before` or `added`, with less detail the longer a loop has run. */
  widen(before: Abstract, added: Abstract): Abstract {
    this.spend(before.length * added.length);
    const all = union(before, added);
    if (all === before || this.pass <= LAST_PASS_WITH_TEXTS) return all;
    const fresh = added.filter((atom) => !before.includes(atom));
    if (this.pass <= LAST_PASS) return fresh.some((atom) => typeof atom !== 'object') ? union(all, ANYTHING) : all;
    this.readWhole(fresh);
    return union(before, ANYTHING);
  }

  /** Puts a value under a key, or with no key, merges it in. What is put into the values is no longer followed. */
  write(target: Atom, key: string | undefined, value: Abstract): void {
    if (!(target instanceof Box) || target.id < this.#firstBox) {
      this.readWhole(value.filter((atom) => atom !== target || key !== undefined));
      return;
    }
    if (!target.isShared) this.oldestWritten = Math.min(this.oldestWritten, target.id);
    const name = key?.includes(HOLE) ? HOLE : key;
    const before = name === undefined ? target.bases : target.entries.get(name);
    const after = before?.length ? this.widen(before, value) : value;
    if (after === before || (before && !after.length)) return;
    if (name === undefined) target.bases = after;
    else target.entries.set(name, after);
    this.oldestGrown = Math.min(this.oldestGrown, target.id);
    if (!target.isShared) return;
    this.sharedChanges++;
    share(after);
  }

  /** Equal for values that a template cannot tell apart. */
  signature(value: Abstract, seen: Box[] = []): string {
    this.spend(value.length + seen.length);
    return value.map((atom) => this.#signatureOf(atom, seen)).join('|');
  }

  #signatureOf(atom: Atom, seen: Box[]): string {
    if (typeof atom !== 'object') return JSON.stringify(atom);
    if (atom instanceof ValuePath) return `.${atom.id}`;
    if (atom instanceof Files) return `/${atom.id}`;
    if (atom.isShared) return `#${atom.id}`;
    if (seen.includes(atom)) return `^${seen.indexOf(atom)}`;
    seen.push(atom);
    const entries = [...atom.entries].map(([key, entry]) => `${key}:${this.signature(entry, seen)}`);
    return `{${entries};${this.signature(atom.bases, seen)};${[...atom.omitted]};${atom.isSequence}}`;
  }
}

export function share(value: Abstract): void {
  for (const atom of value) {
    if (!(atom instanceof Box) || atom.isShared) continue;
    atom.isShared = true;
    for (const inner of [atom.bases, ...atom.entries.values()]) share(inner);
  }
}
