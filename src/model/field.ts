import { type Derivation, descend, type Key, type Origin, type Path } from './origin.ts';
import { isUnknown } from './unknown.ts';

export type Mapping = Readonly<Record<string, unknown>>;

export const isMapping = (value: unknown): value is Mapping =>
  typeof value === 'object' && value !== null && !Array.isArray(value);

/** Any scalar but null, as text. */
export const textOf = (value: unknown): string | undefined =>
  typeof value === 'string' ? value : value === undefined || typeof value === 'object' ? undefined : String(value);

/** For messages: "a list". */
export function typeName(value: unknown): string {
  if (value === null || value === undefined) return 'empty';
  return Array.isArray(value) ? 'a list' : typeof value === 'object' ? 'a mapping' : `a ${typeof value}`;
}

/**
 * For each container that was built or copied, the origins of the entries that came from elsewhere. Any other entry
 * has its parent's origin plus its key, so untouched fields cost nothing. Only `write.ts` adds to this.
 */
export const writtenOrigins = new WeakMap<object, ReadonlyMap<Key, Origin>>();

/**
 * An immutable value and where it was written. The value is untrusted, so each reader gives `undefined` or nothing
 * when it is absent or of another type.
 */
export class Field {
  readonly value: unknown;
  // A parent and key stand in for the origin until it is asked for: most never are.
  #source: Origin | Field;
  readonly #key: Key;

  constructor(value: unknown, source: Origin | Field, key: Key = '') {
    this.value = value;
    this.#source = source;
    this.#key = key;
  }

  /** For an absent field, the place where it belongs. */
  get origin(): Origin {
    if (this.#source instanceof Field) {
      const { value } = this.#source;
      const written = typeof value === 'object' && value ? writtenOrigins.get(value)?.get(this.#key) : undefined;
      this.#source = written ?? descend(this.#source.origin, this.#key);
    }
    return this.#source;
  }

  /** The origin of this field's key, for a finding that is about the key and not the value. */
  get keyOrigin(): Origin {
    return { kind: 'key', host: this.origin };
  }

  /** Neither absent nor null. */
  get present(): boolean {
    return this.value !== undefined && this.value !== null;
  }

  /** Holds a variable that could not be resolved. */
  get unknown(): boolean {
    return isUnknown(this.value);
  }

  get derivation(): Derivation | undefined {
    const { origin } = this;
    return origin.kind === 'template' ? origin.render.derivation(origin.document, origin.path) : undefined;
  }

  at(...path: Path): Field {
    let field: Field = this;
    // This is the hottest loop of a run, and an iterator would double its cost.
    for (let index = 0; index < path.length; index++) {
      const key = path[index] as Key;
      field = new Field(entryOf(field.value, key), field, key);
    }
    return field;
  }

  /** Another value with the same origin. */
  withValue(value: unknown): Field {
    return new Field(value, this.#source, this.#key);
  }

  /** Whether its origin is certainly that of `parent.at(key)`, so that it need not be recorded. */
  standsAt(parent: Field, key: Key): boolean {
    return this.#source === parent && this.#key === key;
  }

  /** This field if it is present, for `a.ifPresent() ?? b`. */
  ifPresent(): Field | undefined {
    return this.present ? this : undefined;
  }

  string(): string | undefined {
    return typeof this.value === 'string' ? this.value : undefined;
  }

  number(): number | undefined {
    return typeof this.value === 'number' ? this.value : undefined;
  }

  boolean(): boolean | undefined {
    return typeof this.value === 'boolean' ? this.value : undefined;
  }

  text(): string | undefined {
    return textOf(this.value);
  }

  items(): Field[] {
    return Array.isArray(this.value) ? this.value.map((item, index) => new Field(item, this, index)) : [];
  }

  entries(): [string, Field][] {
    if (!isMapping(this.value)) return [];
    const mapping = this.value;
    return Object.keys(mapping).map((key) => [key, new Field(mapping[key], this, key)]);
  }

  /** Every scalar at or below this field, with its path from here, except below a field that is not wanted. */
  *leaves(path: Path = [], isWanted?: (field: Field) => boolean): Generator<[Path, Field]> {
    if (isWanted && !isWanted(this)) return;
    if (typeof this.value !== 'object' || this.value === null) {
      if (this.value !== undefined) yield [path, this];
      return;
    }
    const children: Iterable<[Key, Field]> = Array.isArray(this.value) ? this.items().entries() : this.entries();
    for (const [key, child] of children) yield* child.leaves([...path, key], isWanted);
  }

  /** The origin of `text` inside this scalar. */
  within(text: string): Origin {
    return { kind: 'within', host: this.origin, text };
  }

  /** The origin of the `text` at `offset` in this scalar, which may hold the same text earlier too. */
  withinAt(text: string, offset: number): Origin {
    const occurrence = (this.text() ?? '').slice(0, offset).split(text).length - 1;
    return { kind: 'within', host: this.origin, text, occurrence };
  }
}

export const originOf = (place: Field | Origin): Origin => (place instanceof Field ? place.origin : place);

function entryOf(container: unknown, key: Key): unknown {
  if (typeof key === 'number') return Array.isArray(container) ? container[key] : undefined;
  if (typeof container !== 'object' || container === null || Array.isArray(container)) return undefined;
  const entry = (container as Mapping)[key];
  // Only a method or the prototype can be inherited, so any other entry needs no second look-up.
  return (typeof entry === 'function' || key === '__proto__') && !Object.hasOwn(container, key) ? undefined : entry;
}
