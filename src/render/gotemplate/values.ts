/** Go's values, as far as a template can tell them apart. */
import type { Path } from '../../model/origin.ts';

/** `null` is nil, and a `number` is a `float64`. For strings that are not UTF-8, see `bytes.ts`. */
export type Value = null | boolean | number | string | Integer | Bytes | Slice | GoMap | Struct;

/** `dict` is `map[string]interface {}`, and `list` is `[]interface {}`. */
export type Parameter =
  'any' | 'string' | 'bool' | 'int' | 'int64' | 'uint32' | 'float64' | 'dict' | 'list' | IntegerType | StructType;

/** A function or method. `function.ts` has the ways to declare one. */
export interface GoFunction {
  readonly parameters: readonly Parameter[];
  /** The type of any further arguments. */
  readonly rest: Parameter | undefined;
  /**
   * It takes about the same time whatever lies inside its arguments, and hands on or tests them without reading their
   * text. Any other function is charged for the full size of each argument before it is called.
   */
  readonly isShallow: boolean;
  /** It may throw a `CallError`, `Declined` or `LimitError`. */
  readonly run: (...args: never[]) => unknown;
}

export interface GoType {
  /** As `%T` prints it. */
  readonly name: string;
  /** Each takes the receiver first. A `String` method decides how the value prints. */
  readonly methods?: ReadonlyMap<string, GoFunction>;
}

export interface IntegerType extends GoType {
  readonly kind: 'int' | 'int64' | 'uint8' | 'uint32' | 'uint64';
}

export interface MapType extends GoType {
  /** What a missing key gives. It is nil only where the entries are `interface {}`. */
  readonly zero: Value;
}

export const INT: IntegerType = { name: 'int', kind: 'int' };
export const INT64: IntegerType = { name: 'int64', kind: 'int64' };
export const UINT8: IntegerType = { name: 'uint8', kind: 'uint8' };
export const LIST: GoType = { name: '[]interface {}' };
export const STRING_LIST: GoType = { name: '[]string' };
export const DICT: MapType = { name: 'map[string]interface {}', zero: null };
export const STRING_MAP: MapType = { name: 'map[string]string', zero: '' };

export class Integer {
  readonly value: bigint;
  readonly type: IntegerType;

  constructor(value: bigint, type: IntegerType) {
    this.value = value;
    this.type = type;
  }
}

/** These two wrap around, as Go's arithmetic does. */
export const int = (value: number | bigint): Integer => new Integer(BigInt.asIntN(64, BigInt(value)), INT);
export const int64 = (value: number | bigint): Integer => new Integer(BigInt.asIntN(64, BigInt(value)), INT64);

/** `[]byte`, which only a chart's files are. */
export class Bytes {
  readonly buffer: Buffer;

  constructor(buffer: Buffer) {
    this.buffer = buffer;
  }
}

export class Slice {
  readonly items: readonly Value[];
  readonly type: GoType;
  /** A nil slice is empty too, but JSON and YAML spell it `null`. */
  readonly isNil: boolean;
  /** Where it stands in the values that were given, if it is one of them. */
  path: Path | undefined = undefined;

  constructor(items: readonly Value[] | null, type = LIST) {
    this.items = items ?? [];
    this.type = type;
    this.isNil = items === null;
  }
}

export const stringList = (items: readonly string[] | null): Slice => new Slice(items, STRING_LIST);

type Entries = Map<string, Value>;

/** A map with string keys. Templates may change it in place. */
export class GoMap {
  readonly type: MapType;
  /** A nil map is empty too, but cannot be written to, and JSON and YAML spell it `null`. */
  readonly isNil: boolean;
  /** Where it stands in the values that were given, if it is one of them. */
  path: Path | undefined = undefined;
  /** It has more keys than can be seen, so any that it lacks is unknown. */
  isOpen = false;
  /** The map that it is a view of, or else itself. */
  original: GoMap = this;
  /** How each entry that `set` wrote came about. In a `WeakMap`, these would outlive their run by a full collection. */
  notes: Map<string, unknown> | undefined = undefined;
  #entries: Entries | (() => Entries);

  /** A function is called only once the map is looked into. Most of a chart's values never are. */
  constructor(entries: Entries | (() => Entries) | null = new Map(), type = DICT) {
    this.#entries = entries ?? new Map();
    this.type = type;
    this.isNil = entries === null;
  }

  get entries(): Entries {
    if (typeof this.#entries === 'function') this.#entries = this.#entries();
    return this.#entries;
  }

  /** In the order of `range`, `fmt` and JSON. */
  sorted(): [string, Value][] {
    return [...this.entries].sort(([a], [b]) => compareStrings(a, b));
  }
}

/** The same map under another type, as after a conversion in Go: a change to one is a change to both. */
export function viewOf(map: GoMap, type: MapType): GoMap {
  const view = new GoMap(() => map.entries, type);
  view.original = map.original;
  view.path = map.path;
  view.isOpen = map.isOpen;
  return view;
}

export const isNil = (value: Value): boolean =>
  value === null || ((value instanceof GoMap || value instanceof Slice) && value.isNil);

export function dictOf(entries: Readonly<Record<string, Value>>, type = DICT): GoMap {
  const map: Entries = new Map();
  for (const key of Object.keys(entries)) map.set(key, entries[key] ?? null);
  return new GoMap(map, type);
}

export interface StructType extends GoType {
  /** It is handed round as a pointer, which `kindOf` and `empty` can tell. */
  readonly isPointer?: boolean;
  /** What `json.Marshal` makes of it. If this is absent, it is a map of the fields in their order. */
  toJson?(struct: Struct): Value;
}

/** A subclass holds what Go does not export, such as the instant of a `time.Time`. */
export class Struct {
  readonly type: StructType;
  /** In the order of their declaration. */
  readonly fields: ReadonlyMap<string, Value>;

  constructor(type: StructType, fields: Readonly<Record<string, Value>> = {}) {
    this.type = type;
    this.fields = new Map(Object.entries(fields));
  }
}

/** Byte by byte, as Go compares. That differs from JavaScript's order only where a surrogate is involved. */
export function compareStrings(a: string, b: string): number {
  const length = Math.min(a.length, b.length);
  let index = 0;
  while (index < length && a.charCodeAt(index) === b.charCodeAt(index)) index++;
  return index === length ? a.length - b.length : (a.codePointAt(index) ?? 0) - (b.codePointAt(index) ?? 0);
}

/** As `%T` prints it. */
export function typeNameOf(value: Value): string {
  if (value === null) return '<nil>';
  if (typeof value === 'object') return value instanceof Bytes ? '[]uint8' : value.type.name;
  return typeof value === 'string' ? 'string' : typeof value === 'number' ? 'float64' : 'bool';
}

/** For messages: "a list". */
export function describe(value: Value | undefined): string {
  if (value === undefined || value === null) return 'no value';
  if (value instanceof GoMap) return 'a map';
  if (value instanceof Slice || value instanceof Bytes) return 'a list';
  if (value instanceof Integer) return value.type === INT ? 'an integer' : `an integer of type ${value.type.name}`;
  return value instanceof Struct ? `a ${value.type.name}` : `a ${typeof value}`;
}

/** Follows `IsTrue` of `text/template`. */
export function isTrue(value: Value | undefined): boolean {
  if (typeof value !== 'object' || value === null) return typeof value === 'number' ? value !== 0 : Boolean(value);
  if (value instanceof GoMap) return value.entries.size > 0 || value.isOpen;
  if (value instanceof Slice) return value.items.length > 0;
  if (value instanceof Bytes) return value.buffer.length > 0;
  return value instanceof Integer ? value.value !== 0n : true;
}
