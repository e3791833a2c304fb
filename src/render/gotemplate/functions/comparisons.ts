/** Follows `eq` and `lt` of Go's `text/template`, which never compare an integer with a float. */
import { bytesOf, isValidUtf8 } from '../bytes.ts';
import { CallError, Declined } from '../errors.ts';
import { compareStrings, describe, Integer, isNil, Struct, type Value } from '../values.ts';
import { kindOf } from './go/reflect.ts';

const inWords = (value: Value): string => (typeof value === 'number' ? 'a float' : describe(value));

const incomparable = (a: Value, b: Value): CallError =>
  new CallError(`it cannot compare ${inWords(a)} with ${inWords(b)}`);

export function isEqual(a: Value, b: Value): boolean {
  if (typeof a !== 'object' && typeof a === typeof b) return a === b;
  if (a instanceof Integer && b instanceof Integer) return a.value === b.value;
  if (a !== null && b !== null && kindOf(a) !== kindOf(b)) throw incomparable(a, b);
  if (isNil(a) || isNil(b)) return isNil(a) === isNil(b);
  if (!(a instanceof Struct)) throw incomparable(a, b);
  if (a.type.isPointer) return a === b;
  throw new Declined(`a comparison with a ${a.type.name}`);
}

export function isLess(a: Value, b: Value): boolean {
  if (a instanceof Integer && b instanceof Integer) return a.value < b.value;
  if (typeof a === 'number' && typeof b === 'number') return a < b;
  if (typeof a === 'string' && typeof b === 'string') return compareBytes(a, b) < 0;
  throw incomparable(a, b);
}

export const compareBytes = (a: string, b: string): number =>
  isValidUtf8(a) && isValidUtf8(b) ? compareStrings(a, b) : Buffer.compare(bytesOf(a), bytesOf(b));
