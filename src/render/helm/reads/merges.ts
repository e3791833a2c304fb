/** A merge goes into the maps that its target holds, and those may be values that a template reads by their own path. */
import { getOrMake } from '../../../base/collections.ts';
import type { Place } from '../../gotemplate/syntax/tree.ts';
import { type Abstract, type Atom, Box, HOLE, NOTHING, union } from './abstract.ts';
import type { Heap } from './heap.ts';
import { EACH, ValuePath } from './paths.ts';

export class Merges {
  readonly #heap: Heap;
  /** For each path, what may have been merged into it. */
  readonly #sources: Map<ValuePath, { readonly value: Abstract; readonly place: Place }>;

  constructor(heap: Heap, base?: Merges) {
    this.#heap = heap;
    this.#sources = new Map(base ? base.#sources : []);
  }

  merge(target: Atom, source: Abstract, place: Place): void {
    if (target instanceof Box) this.#mergeBelow(target, source, place, new Set());
    this.#heap.write(target, undefined, source);
  }

  #mergeBelow(target: Atom, source: Abstract, place: Place, seen: Set<Box>): void {
    const maps = source.filter((atom) => atom !== target && typeof atom === 'object');
    this.#heap.spend(1 + source.length);
    if (!maps.length) return;
    if (target instanceof ValuePath) {
      const { value } = getOrMake(this.#sources, target, () => ({ value: NOTHING, place }));
      this.#sources.set(target, { value: union(value, maps), place });
    }
    if (!(target instanceof Box)) return;
    // A box that holds itself would be gone through for ever.
    if (seen.has(target)) {
      this.#heap.readWhole(maps);
      return;
    }
    const within = new Set(seen).add(target);
    for (const base of target.bases) if (base !== target) this.#mergeBelow(base, maps, place, within);
    for (const [key, entry] of [...target.entries]) {
      for (const inner of entry.filter((atom) => typeof atom === 'object')) {
        const added = this.#heap.entry(maps, key, place).filter((atom) => atom !== inner && typeof atom === 'object');
        this.#mergeBelow(inner, added, place, within);
        if (inner instanceof Box && added.length) this.#heap.write(inner, undefined, added);
      }
    }
  }

  /** Whatever is read of a path is also read of what was merged into it. */
  passOnReads(top: ValuePath): void {
    const { named, whole } = this.#heap.marks;
    for (let count = -1; this.#sources.size && count < named.size + whole.size; ) {
      count = named.size + whole.size;
      for (const [{ keys }, { value, place }] of this.#sources) this.#passOn(top, keys, value, place);
    }
  }

  /** `keys` lead from `path` to where the source was merged in. */
  #passOn(path: ValuePath, [next, ...rest]: readonly string[], source: Abstract, place: Place): void {
    const heap = this.#heap;
    const { named, whole } = heap.marks;
    heap.spend(1 + path.children.size);
    if (whole.has(path)) heap.readWhole(source);
    if (whole.has(path) || source.every((atom) => typeof atom !== 'object')) return;
    for (const [key, child] of [...path.children]) {
      if (!named.has(child)) continue;
      if (next === undefined) this.#passOn(child, [], heap.entry(source, key === EACH ? HOLE : key, place), place);
      else if (key === next || key === EACH || next === EACH) this.#passOn(child, rest, source, place);
    }
  }
}
