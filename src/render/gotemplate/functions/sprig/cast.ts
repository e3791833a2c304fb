/** How Sprig converts a value of any type. Numbers follow `spf13/cast` 1.7, and are 0 for whatever it refuses. */
import { stringOf } from '../../bytes.ts';
import type { Call } from '../../function.ts';
import { show } from '../../show.ts';
import { Bytes, Integer, type Value } from '../../values.ts';
import { isList, itemsOf } from '../go/reflect.ts';
import { parseFloat64, parseInteger } from '../go/strconv.ts';

export const MIN_INT64 = -(2n ** 63n);

/** Follows `strval`. */
export const toText = (value: Value): string => (value instanceof Bytes ? stringOf(value.buffer) : show(value));

/** Follows `strslice`. */
export const toTexts = (value: Value, call: Call): string[] =>
  (isList(value) ? itemsOf(value, call) : [value]).filter((item) => item !== null).map(toText);

/** Of the named types, `cast` knows these two, and not `time.Duration`. */
const isCastable = ({ type }: Integer): boolean =>
  type.name === type.kind || type.name === 'time.Month' || type.name === 'time.Weekday';

export const inRangeOrZero = (value = 0n): bigint => (value === BigInt.asIntN(64, value) ? value : 0n);

/** Follows `trimZeroDecimal`: `1.00` is an integer, and `1.5` is none. */
function withoutZeroDecimal(text: string): string {
  let end = text.length;
  while (text[end - 1] === '.') end--;
  const last = end;
  while (text[end - 1] === '0') end--;
  return end < last && text[end - 1] === '.' ? text.slice(0, end - 1) : text;
}

export function toInt64(value: Value): bigint {
  if (value instanceof Integer) return isCastable(value) ? BigInt.asIntN(64, value.value) : 0n;
  // Go leaves a float that is out of range to the processor. This is what x86 gives.
  if (typeof value === 'number') return Math.abs(value) < 2 ** 63 ? BigInt(Math.trunc(value)) : MIN_INT64;
  if (typeof value === 'string') return inRangeOrZero(parseInteger(withoutZeroDecimal(value), 0));
  return value === true ? 1n : 0n;
}

export function toFloat64(value: Value): number {
  if (typeof value === 'number') return value;
  if (value instanceof Integer) return isCastable(value) ? Number(value.value) : 0;
  if (typeof value === 'string') return parseFloat64(value) ?? 0;
  return value === true ? 1 : 0;
}
