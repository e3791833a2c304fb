/** Template data is plain JSON. A missing value is `undefined`, and one that is not known holds an unknown word. */
import { compareText } from '../../base/collections.ts';
import { isMapping, type Mapping } from '../../model/field.ts';
import { isUnknown, unknownValue } from '../../model/unknown.ts';

export const MAX_TEXT = 1 << 20;

/** On a mapping: it has more keys than can be seen, so any that it lacks is unknown. */
export const OPEN = Symbol('open');
/** On a mapping: it is Go's `map[string]string`, where `index` gives an empty string for a missing key. */
export const STRINGS = Symbol('strings');

/** Thrown by a function for arguments that Go would refuse. */
export class CallError extends Error {}

/** Thrown when a value outgrows `MAX_TEXT`. */
export class TooLarge extends Error {}

export const isOpen = (value: unknown): boolean => isMapping(value) && OPEN in value;

/** The entry of a mapping, which is unknown if the mapping is open and lacks it. */
export function entry(mapping: Mapping, key: string): unknown {
  if (Object.hasOwn(mapping, key)) return mapping[key];
  return isOpen(mapping) || isUnknown(key) ? unknownValue(`{{${isUnknown(key) ? '…' : key}}}`) : undefined;
}

export function isTrue(value: unknown): boolean {
  if (typeof value !== 'object' || value === null) return Boolean(value);
  return isOpen(value) || Object.keys(value).length > 0;
}

export const sortedEntries = (mapping: Mapping): [string, unknown][] =>
  Object.entries(mapping).sort(([a], [b]) => compareText(a, b));

/** As Go's `%v`. */
export function show(value: unknown): string {
  if (value === undefined || value === null) return '<nil>';
  if (Array.isArray(value)) return `[${value.map(show).join(' ')}]`;
  if (typeof value === 'number') return showFloat(value);
  if (!isMapping(value)) return String(value);
  return `map[${sortedEntries(value)
    .map(([key, item]) => `${key}:${show(item)}`)
    .join(' ')}]`;
}

/** Go reads every number of JSON as a float, so an unquoted account ID prints as `1.23456789012e+11`. */
export function showFloat(value: number): string {
  const size = Math.abs(value);
  const isPlain = size === 0 || (size >= 1e-4 && size < 1e6);
  return isPlain ? String(value) : value.toExponential().replace(/(?<=e[-+])\d$/, '0$&');
}

/** Roughly the length of a value in print. It throws past `MAX_TEXT`, since shared parts can double at each step. */
export function sizeOf(value: unknown): number {
  let size = 0;
  const visit = (part: unknown, depth: number): void => {
    size += typeof part === 'string' ? part.length + 1 : 1;
    if (size > MAX_TEXT || depth > 300) throw new TooLarge();
    if (typeof part === 'object' && part) for (const item of Object.values(part)) visit(item, depth + 1);
  };
  visit(value, 0);
  return size;
}

export function asString(value: unknown): string {
  if (typeof value === 'string') return value;
  throw new CallError(`it needs a string, and gets ${kindOf(value)}`);
}

export function asNumber(value: unknown): number {
  if (typeof value === 'number') return value;
  throw new CallError(`it needs a number, and gets ${kindOf(value)}`);
}

export function asList(value: unknown): readonly unknown[] {
  if (Array.isArray(value)) return value;
  throw new CallError(`it needs a list, and gets ${kindOf(value)}`);
}

/** A missing value passes for Go's nil map. */
export function asMapping(value: unknown): Mapping {
  if (isMapping(value) || value === undefined || value === null) return value ?? {};
  throw new CallError(`it needs a map, and gets ${kindOf(value)}`);
}

export function kindOf(value: unknown): string {
  if (value === undefined || value === null) return 'no value';
  return Array.isArray(value) ? 'a list' : isMapping(value) ? 'a map' : `a ${typeof value}`;
}
