/** Turns parsed YAML or JSON into Go's values. */
import { isMapping, type Mapping } from '../../model/field.ts';
import type { Path } from '../../model/origin.ts';
import { isUnknown, unknownValue } from '../../model/unknown.ts';
import { show } from './show.ts';
import { DICT, GoMap, Integer, int64, LIST, Slice, STRING_LIST, STRING_MAP, type Value } from './values.ts';

/** On a mapping: it has more keys than can be seen, so any that it lacks is unknown. */
export const OPEN = Symbol('open');
/** On a mapping: it is Go's `map[string]string`, where `index` gives an empty string for a missing key. On a list: `[]string`. */
export const STRINGS = Symbol('strings');

export const isOpen = (data: unknown): boolean => isMapping(data) && OPEN in data;

/** What stands for an entry that cannot be seen. */
export const unknownEntry = (key: string): string => unknownValue(`{{${isUnknown(key) ? '…' : key}}}`);

/** The entry of a mapping, which is unknown if the mapping is open and lacks it. */
export function entry(mapping: Mapping, key: string): unknown {
  if (Object.hasOwn(mapping, key)) return mapping[key];
  return isOpen(mapping) || isUnknown(key) ? unknownEntry(key) : undefined;
}

/**
 * Every number becomes a `float64`, as in Go's JSON, and a `bigint` an `int64`. Given the `path` of the data, each map
 * and list remembers its own, however a template hands it round.
 */
export function fromData(data: unknown, path?: Path): Value {
  if (typeof data === 'bigint') return int64(data);
  if (typeof data === 'string' || typeof data === 'number' || typeof data === 'boolean') return data;
  if (data instanceof Integer) return data;
  if (isMapping(data)) return mapOf(data, path);
  if (!Array.isArray(data)) return null;
  const slice = new Slice(
    data.map((item, index) => fromData(item, path && [...path, index])),
    STRINGS in data ? STRING_LIST : LIST,
  );
  slice.path = path;
  return slice;
}

export function mapOf(data: Mapping, path?: Path, type = STRINGS in data ? STRING_MAP : DICT): GoMap {
  const map = new GoMap(() => {
    const entries = new Map<string, Value>();
    for (const key of Object.keys(data)) {
      const child = data[key];
      if (child !== undefined)
        entries.set(key, fromData(child, path && typeof child === 'object' ? [...path, key] : undefined));
    }
    return entries;
  }, type);
  map.path = path;
  map.isOpen = OPEN in data;
  return map;
}

/** As Go's `%v`. */
export const showData = (data: unknown): string => show(fromData(data));
