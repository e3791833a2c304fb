/** The paths of values, and what a chart may do with each. */
import { getOrMake } from '../../../base/collections.ts';
import type { Place } from '../../gotemplate/syntax/tree.ts';

/** As a key: each item of a list, or each entry of a map. */
export const EACH = '\0each';

/** There is one object for each path, so paths are compared by identity. */
export class ValuePath {
  static #count = 0;
  readonly id = ValuePath.#count++;
  readonly keys: readonly string[];
  readonly children = new Map<string, ValuePath>();

  constructor(keys: readonly string[] = []) {
    this.keys = keys;
  }

  child(key: string): ValuePath {
    return this.children.get(key) ?? getOrMake(this.children, key, () => new ValuePath([...this.keys, key]));
  }
}

/**
 * `tested`, `printed`, `ranged`, `ranged with key`, `fallback` for the first argument of `default`, or the name of the
 * function that is given the value.
 */
export type Use = string;

export const NO_KEYS: ReadonlySet<string> = new Set();

export class Marks {
  /** The paths that are looked up, each with the first place that does so. Helm's own steps have none. */
  readonly named: Map<ValuePath, Place | undefined>;
  /** The paths below which all is read, each with the keys that `omit` leaves out. */
  readonly whole: Map<ValuePath, ReadonlySet<string>>;
  readonly uses = new Map<ValuePath, Map<Place, Use>>();

  constructor(base?: Marks) {
    this.named = new Map(base?.named);
    this.whole = new Map(base?.whole);
  }

  lookUp(parent: ValuePath, key: string, place?: Place): ValuePath {
    const path = parent.child(key);
    if (!this.named.get(path)) this.named.set(path, place);
    return path;
  }

  readWhole(path: ValuePath, except = NO_KEYS): void {
    const before = this.whole.get(path);
    if (!before) this.whole.set(path, except);
    else if (before.size) this.whole.set(path, new Set([...before].filter((key) => except.has(key))));
  }

  use(path: ValuePath, use: Use, place: Place): void {
    getOrMake(this.uses, path, () => new Map<Place, Use>()).set(place, use);
  }
}
