import { globMatcher, PATH_GLOB } from '../../../base/glob.ts';
import { isUnknown, unknownValue } from '../../../model/unknown.ts';
import type { Expression, Part } from './parse.ts';

/** The value of the variable that an expression names: empty if it has none. */
export type LookUp = (expression: Expression) => string;

/** Past what an API server takes for a whole object. It also stops variables that multiply from parent to child. */
const MAX_LENGTH = 4 * 1024 * 1024;
const TOO_LONG = unknownValue('…');

export function expand(parts: readonly Part[], lookUp: LookUp): string {
  let text = '';
  for (const part of parts) {
    text += typeof part === 'string' ? part : evaluate(part, lookUp);
    if (text.length > MAX_LENGTH) return TOO_LONG;
  }
  return text;
}

function evaluate(expression: Expression, lookUp: LookUp): string {
  const value = lookUp(expression);
  const operation = OPERATIONS.get(expression.operator);
  if (!operation) return value || expand(expression.args, lookUp);
  const [first = '', second] = expression.args.map((argument) => expand([argument], lookUp));
  return [value, first, second].some(isUnknown) ? unknownValue(expression.text) : operation(value, first, second);
}

type Operation = (value: string, first: string, second: string | undefined) => string;

/** Every other operator gives a default. */
const OPERATIONS = new Map<string, Operation>([
  ['length', (value) => String(Buffer.byteLength(value))],
  [',', (value) => value.replace(/^./u, (first) => first.toLowerCase())],
  [',,', (value) => value.toLowerCase()],
  ['^', (value) => value.replace(/^./u, toUpper)],
  ['^^', (value) => value.replace(/./gu, toUpper)],
  ['#', (value, pattern) => trimPrefix(value, pattern, 'shortest')],
  ['##', (value, pattern) => trimPrefix(value, pattern, 'longest')],
  ['%', (value, pattern) => reverse(trimPrefix(reverse(value), reverse(pattern), 'shortest'))],
  ['%%', (value, pattern) => reverse(trimPrefix(reverse(value), reverse(pattern), 'longest'))],
  [':', substring],
  ['/', (value, old, fresh = '') => value.replace(old, () => fresh)],
  ['//', replaceAll],
  [
    '/#',
    (value, old, fresh) => (fresh !== undefined && value.startsWith(old) ? fresh + value.slice(old.length) : value),
  ],
  [
    '/%',
    (value, old, fresh) =>
      fresh !== undefined && value.endsWith(old) ? value.slice(0, value.length - old.length) + fresh : value,
  ],
]);

/** Go maps one letter to one, so `ß` stays. */
const toUpper = (letter: string): string =>
  letter.toUpperCase().length === letter.length ? letter.toUpperCase() : letter;

const reverse = (text: string): string => [...text].reverse().join('');

function replaceAll(value: string, old: string, fresh = ''): string {
  const pieces = old ? value.split(old) : ['', ...value, ''];
  return pieces.length * fresh.length > MAX_LENGTH ? TOO_LONG : pieces.join(fresh);
}

/** Go counts in bytes. */
function substring(value: string, offset: string, length: string | undefined): string {
  const range = rangeOf(value, offset, length);
  return range ? Buffer.from(value).toString('utf8', range.start, range.end) : value;
}

function rangeOf(value: string, offset: string, length: string | undefined) {
  if (![offset, length ?? '0'].every((number) => /^[-+]?\d+$/.test(number))) return undefined;
  const size = Buffer.byteLength(value);
  const start = Number(offset) < 0 ? Math.max(size + Number(offset), 0) : Number(offset);
  return { start, end: length === undefined ? size : start + Number(length), size };
}

/** A negative length, which Bash counts from the end, makes `toSubstr` panic unless the offset lies past the value. */
export function crashesOn(expression: Expression, lookUp: LookUp): boolean {
  if (expression.operator !== ':') return false;
  const value = lookUp(expression);
  const [offset = '', length] = expression.args.map((argument) => expand([argument], lookUp));
  const range = isUnknown(value) ? undefined : rangeOf(value, offset, length);
  return range !== undefined && range.end < Math.min(range.start, range.size);
}

const MAX_GLOB_STEPS = 10_000_000;

const IN_CLASS = String.raw`(?:\\.|[^\\\]-])`;
/** To Go, any other pattern matches nothing: one with a class that is open, empty or has a stray `-`, or a last `\`. */
const WELL_FORMED = new RegExp(String.raw`^(?:\\.|[^\\[]|\[(?:\^|(?!\^))(?:${IN_CLASS}(?:-${IN_CLASS})?)+\])*$`, 's');

/** Removes a prefix that is not empty and matches a glob. Flux's copy of `path.Match` lets `*` match `/`. */
function trimPrefix(value: string, glob: string, which: 'shortest' | 'longest'): string {
  if (value.length ** 2 * glob.length > MAX_GLOB_STEPS) return TOO_LONG;
  if (!WELL_FORMED.test(glob)) return value;
  const matches = globMatcher(glob, { ...PATH_GLOB, crossesSlash: true });
  const ends = Array.from({ length: value.length }, (_, index) => index + 1);
  return value.slice((which === 'shortest' ? ends : ends.reverse()).find((end) => matches(value.slice(0, end))) ?? 0);
}
