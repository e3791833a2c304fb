/** What Go's `reflect` tells about a value. */
import { CallError, Declined } from '../../errors.ts';
import type { Call } from '../../function.ts';
import { checkCount, MAX_DEPTH, tooDeep } from '../../limits.ts';
import { Bytes, describe, GoMap, Integer, Slice, Struct, typeNameOf, UINT8, type Value } from '../../values.ts';

export function kindOf(value: Value): string {
  if (value === null) return 'invalid';
  if (typeof value !== 'object') return typeNameOf(value);
  if (value instanceof Integer) return value.type.kind;
  if (value instanceof Struct) return value.type.isPointer ? 'ptr' : 'struct';
  return value instanceof GoMap ? 'map' : 'slice';
}

export const isList = (value: Value): value is Slice | Bytes => value instanceof Slice || value instanceof Bytes;

export const byteOf = (byte: number): Integer => new Integer(BigInt(byte), UINT8);

/** The items of any kind of slice. */
export function itemsOf(list: Value, call: Call): readonly Value[] {
  if (list instanceof Slice) return list.items;
  if (!(list instanceof Bytes)) throw new CallError(`it needs a list, and gets ${describe(list)}`);
  checkCount(list.buffer.length);
  call.spend(list.buffer.length);
  return Array.from(list.buffer, byteOf);
}

export const lengthOf = (list: Slice | Bytes): number => (list instanceof Slice ? list.items : list.buffer).length;

/** Go's `list[start:end]`. */
export function sliceOf(list: Slice | Bytes, start: number, end: number, call: Call): Slice | Bytes {
  if (start < 0 || start > end) throw new CallError('the bounds are out of range');
  // That works as far as the slice has spare capacity, which depends on how it grew.
  if (end > lengthOf(list)) throw new Declined('a slice that reaches past the end of its list');
  if (list instanceof Bytes) return new Bytes(list.buffer.subarray(start, end));
  call.spend((end - start) / 4);
  return new Slice(list.isNil ? null : list.items.slice(start, end), list.type);
}

/** It has fields that Go does not export, and so none that can be compared or printed here. */
export const hasHiddenState = (struct: Struct): boolean => struct.constructor !== Struct;

/** Follows `DeepEqual`. */
export function deepEqual(a: Value, b: Value, call: Call, depth = 0): boolean {
  call.spend(1 / 8 + (typeof a === 'string' ? a.length / 500 : 0));
  if (a === b) return true;
  if (typeof a !== 'object' || a === null || typeNameOf(a) !== typeNameOf(b)) return false;
  if (a instanceof Integer) return a.value === (b as Integer).value;
  return haveEqualParts(a, b, call, depth);
}

/** `b` is of the same type. */
function haveEqualParts(a: Bytes | Slice | GoMap | Struct, b: Value, call: Call, depth: number): boolean {
  if (depth > MAX_DEPTH) throw tooDeep();
  if (a instanceof Bytes) {
    call.spend(a.buffer.length / 500);
    return a.buffer.equals((b as Bytes).buffer);
  }
  const same = (x: Value, y: Value | undefined) => y !== undefined && deepEqual(x, y, call, depth + 1);
  if (a instanceof Slice) {
    const { items, isNil } = b as Slice;
    return a.isNil === isNil && a.items.length === items.length && a.items.every((item, at) => same(item, items[at]));
  }
  if (a instanceof GoMap) return a.isNil === (b as GoMap).isNil && sameEntries(a.entries, (b as GoMap).entries, same);
  if (hasHiddenState(a)) throw new Declined(`a comparison of two values of type ${a.type.name}`);
  return sameEntries(a.fields, (b as Struct).fields, same);
}

type Entries = ReadonlyMap<string, Value>;

function sameEntries(a: Entries, b: Entries, same: (x: Value, y: Value | undefined) => boolean): boolean {
  if (a.size !== b.size) return false;
  for (const [key, value] of a) if (!same(value, b.get(key))) return false;
  return true;
}
