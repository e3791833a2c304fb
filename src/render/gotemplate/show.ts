import { Bytes, GoMap, Integer, Slice, Struct, type Value } from './values.ts';

/** What the value's `String` method gives, if it has one. */
export function ownString(value: Value): string | undefined {
  if (typeof value !== 'object' || value === null || value instanceof Bytes) return undefined;
  const text = value.type.methods?.get('String')?.run(value as never);
  return typeof text === 'string' ? text : undefined;
}

/** As Go's `%v`. */
export function show(value: Value): string {
  if (typeof value === 'string') return value;
  if (value === null) return '<nil>';
  if (typeof value !== 'object') return typeof value === 'number' ? showFloat(value) : String(value);
  const own = ownString(value);
  if (own !== undefined) return own;
  if (value instanceof Integer) return String(value.value);
  if (value instanceof Slice) return `[${value.items.map(show).join(' ')}]`;
  if (value instanceof Struct)
    return `${value.type.isPointer ? '&' : ''}{${[...value.fields.values()].map(show).join(' ')}}`;
  if (value instanceof GoMap) return `map[${value.sorted().map(showEntry).join(' ')}]`;
  return `[${value.buffer.join(' ')}]`;
}

const showEntry = ([key, value]: [string, Value]): string => `${key}:${show(value)}`;

/** Go reads every number of JSON as a float, so an unquoted account ID prints as `1.23456789012e+11`. */
export function showFloat(value: number): string {
  if (!Number.isFinite(value)) return Number.isNaN(value) ? 'NaN' : `${value < 0 ? '-' : '+'}Inf`;
  if (value === 0) return Object.is(value, -0) ? '-0' : '0';
  const size = Math.abs(value);
  return size >= 1e-4 && size < 1e6 ? String(value) : value.toExponential().replace(/(?<=e[-+])\d$/, '0$&');
}
