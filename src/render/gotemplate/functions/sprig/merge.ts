/** Follows `deepMerge` of mergo 1.0.1, and `Copy` of copystructure. */
import { CallError, Declined } from '../../errors.ts';
import type { Call } from '../../function.ts';
import { MAX_DEPTH, tooDeep } from '../../limits.ts';
import { GoMap, isTrue, Slice, Struct, type Value } from '../../values.ts';
import { spendOnItems } from '../charges.ts';
import { deepEqual, hasHiddenState, isList } from '../go/reflect.ts';

interface Merging {
  readonly overwrites: boolean;
  readonly call: Call;
}

/** It changes `target` and the maps within it. What it takes from a source is shared with that source, not copied. */
export function merge(target: GoMap, sources: readonly GoMap[], merging: Merging): GoMap {
  const result = target.isNil && sources.some(({ isNil }) => !isNil) ? new GoMap() : target;
  for (const source of sources) mergeMaps(result, source, merging, 0);
  return result;
}

function mergeMaps(target: GoMap, source: GoMap, merging: Merging, depth: number): void {
  if (target === source || target.isNil) return;
  if (depth > MAX_DEPTH) throw tooDeep();
  spendOnItems(1 + source.entries.size, merging.call);
  target.isOpen ||= source.isOpen;
  for (const [key, value] of source.entries) {
    const present = target.entries.get(key);
    if (present instanceof GoMap && value instanceof GoMap) mergeMaps(present, value, merging, depth + 1);
    else checkStructs(present, value, merging);
    const isReplaced = replaces(value, present, merging);
    // Go writes a list back even where it keeps the one that was there.
    if (target.type.zero !== null && source.type.name !== target.type.name && (isReplaced || isList(value)))
      throw new CallError(`it cannot merge a ${source.type.name} into a ${target.type.name}`);
    if (isReplaced) target.entries.set(key, value);
  }
}

/** Without `overwrites`, `false`, 0 and an empty string give way as a missing value does. */
function replaces(value: Value, present: Value | undefined, { overwrites }: Merging): boolean {
  if (value === null) return overwrites;
  return !isTrue(present) || (overwrites && !(present instanceof GoMap && value instanceof GoMap));
}

/** mergo goes into a struct field by field, which changes nothing where the two are the same. */
function checkStructs(present: Value | undefined, value: Value, { overwrites, call }: Merging): void {
  if (!(present instanceof Struct) || !(value instanceof Struct || value instanceof GoMap)) return;
  if (present.type.isPointer ? overwrites && value instanceof GoMap : present.fields.size === 0) return;
  if (!deepEqual(present, value, call)) throw new Declined(`a merge into a ${present.type.name}`);
}

export function deepCopy(value: Value, call: Call, depth = 0): Value {
  if (typeof value !== 'object' || value === null) return value;
  // The copy would lose what Go does not export. Only a time is copied whole.
  if (value instanceof Struct && hasHiddenState(value) && value.type.name !== 'time.Time')
    throw new Declined(`a copy of a ${value.type.name}`);
  if (!(value instanceof GoMap || value instanceof Slice) || value.isNil) return value;
  if (depth > MAX_DEPTH) throw tooDeep();
  // A new map takes far more memory than an entry does.
  spendOnItems(value instanceof Slice ? 4 + value.items.length : 12 + value.entries.size, call);
  const copy =
    value instanceof Slice
      ? new Slice(
          value.items.map((item) => deepCopy(item, call, depth + 1)),
          value.type,
        )
      : copyMap(value, call, depth);
  copy.path = value.path;
  return copy;
}

function copyMap(map: GoMap, call: Call, depth: number): GoMap {
  const entries = new Map<string, Value>();
  for (const [key, entry] of map.entries) entries.set(key, deepCopy(entry, call, depth + 1));
  const copy = new GoMap(entries, map.type);
  copy.isOpen = map.isOpen;
  return copy;
}
