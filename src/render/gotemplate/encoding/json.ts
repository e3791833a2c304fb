/** Follows `Marshal` and `Unmarshal` of Go's `encoding/json`. */
import { CallError, Declined } from '../errors.ts';
import { checkCount, checkLength, MAX_DEPTH, tooDeep } from '../limits.ts';
import { Bytes, GoMap, Integer, Slice, Struct, type Value } from '../values.ts';
import { backslashed, escaped } from './escapes.ts';

export interface JsonStyle {
  /** Of each level. Without it, all is on one line. */
  readonly indent?: string;
  /** `<`, `>` and `&` are not escaped. */
  readonly isRaw?: boolean;
}

const LONE_SURROGATE = /\p{Cs}/gu;

/** JSON has only Unicode, so Go replaces each byte that is not. */
export const wellFormed = (text: string): string => escaped(text, LONE_SURROGATE, () => '\ufffd');

const ESCAPED_RAW = /[^ -\u{10ffff}]|["\\\u2028\u2029\p{Cs}]/gu;
const ESCAPED = /[^ -\u{10ffff}]|["\\<>&\u2028\u2029\p{Cs}]/gu;

export const jsonString = (text: string, isRaw = false): string =>
  `"${escaped(text, isRaw ? ESCAPED_RAW : ESCAPED, (found) => backslashed(wellFormed(found)))}"`;

/** Go took its format from JavaScript, but keeps the sign of zero. */
export function jsonNumber(value: number): string {
  if (!Number.isFinite(value)) throw new CallError('JSON has no way to write a number that is not finite');
  return Object.is(value, -0) ? '-0' : String(value);
}

/** The value that JSON writes in place of one that it has no form for. A struct that remains is a map of its fields. */
export function marshalled(value: Value): Exclude<Value, Bytes> {
  if (typeof value !== 'object' || value === null) return value;
  if (value instanceof Bytes) return value.buffer.toString('base64');
  if (value instanceof Struct) return value.type.toJson ? marshalled(value.type.toJson(value)) : value;
  return value instanceof Integer || !value.isNil ? value : null;
}

/** Throws a `CallError` where Go returns an error. */
export function toJson(root: Value, { indent = '', isRaw = false }: JsonStyle = {}): string {
  let text = '';

  function write(given: Value, margin: string): void {
    const value = marshalled(given);
    if (typeof value === 'string') text += jsonString(value, isRaw);
    else if (typeof value === 'number') text += jsonNumber(value);
    else if (typeof value !== 'object' || value === null) text += value;
    else if (value instanceof Integer) text += value.value;
    else if (value instanceof Slice) writeAll('[', value.items.entries(), ']', margin);
    else writeAll('{', value instanceof GoMap ? value.sorted() : value.fields, '}', margin);
    checkLength(text.length);
  }

  function writeAll(open: string, entries: Iterable<[string | number, Value]>, close: string, margin: string): void {
    let isEmpty = true;
    text += open;
    for (const [key, value] of entries) {
      text += (isEmpty ? '' : ',') + margin + indent;
      if (typeof key === 'string') text += jsonString(key, isRaw) + (indent ? ': ' : ':');
      write(value, margin + indent);
      isEmpty = false;
    }
    text += isEmpty ? close : margin + close;
  }

  write(root, indent && '\n');
  return text;
}

/** Throws a `CallError` where Go returns an error. */
export function fromJson(text: string): Value {
  try {
    return decoded(JSON.parse(text));
  } catch (error) {
    if (!(error instanceof SyntaxError)) throw error;
    throw new CallError(text.trim() ? 'the text is not JSON' : 'unexpected end of JSON input');
  }
}

/**
 * Parsed data as Go decodes it from JSON. What an alias of YAML shares is copied, since a template may change it. Only
 * the maps that are looked into are copied, since a chart may parse a whole CRD for its name.
 */
export function decoded(root: unknown): Value {
  checkCount(countParts(root, 0));
  return converted(root);
}

function countParts(data: unknown, depth: number): number {
  if (typeof data === 'number' && !Number.isFinite(data))
    throw new Declined('a number in JSON that is too large for a float64');
  if (typeof data !== 'object' || data === null) return 1;
  if (depth > MAX_DEPTH) throw tooDeep();
  let count = 1;
  for (const part of Object.values(data)) count += countParts(part, depth + 1);
  return count;
}

function converted(data: unknown): Value {
  if (typeof data === 'string') return wellFormed(data);
  if (typeof data !== 'object' || data === null) return data as Value;
  if (Array.isArray(data)) return new Slice(data.map(converted));
  return new GoMap(() => new Map(Object.entries(data).map(([key, item]) => [wellFormed(key), converted(item)])));
}
