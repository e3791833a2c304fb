/** The functions of Go's `text/template` itself. */
import { byteLength, byteSlice, bytesOf } from '../bytes.ts';
import { CallError } from '../errors.ts';
import { type Call, fn, shallow, variadic } from '../function.ts';
import { ownString, show } from '../show.ts';
import { Bytes, describe, type GoFunction, GoMap, Integer, int, isTrue, Struct, type Value } from '../values.ts';
import { comparing, spendOnWhole } from './charges.ts';
import { isEqual, isLess } from './comparisons.ts';
import { sprintf } from './fmt/printf.ts';
import { byteOf, isList, lengthOf, sliceOf } from './go/reflect.ts';
import { join } from './go/strings.ts';
import { decoded, isPrint } from './go/unicode.ts';
import { queryEscape } from './go/url.ts';

function len(value: Value, call: Call): number {
  if (value instanceof GoMap) return value.entries.size;
  if (isList(value)) return lengthOf(value);
  if (typeof value !== 'string') throw new CallError(`${describe(value)} has no length`);
  spendOnWhole(value, call);
  return byteLength(value);
}

function position(index: Value): number {
  if (index instanceof Integer) return Number(index.value);
  throw new CallError(
    `an index must be an integer, and this is ${typeof index === 'number' ? 'a float' : describe(index)}`,
  );
}

function element(container: Value, key: Value, call: Call): Value {
  if (container instanceof GoMap) {
    if (typeof key !== 'string') throw new CallError(`the key of a map must be a string, and this is ${describe(key)}`);
    return container.entries.get(key) ?? container.type.zero;
  }
  if (typeof container !== 'string' && !isList(container))
    throw new CallError(`it cannot look into ${describe(container)}`);
  const at = position(key);
  if (at < 0 || at >= len(container, call)) throw new CallError('the index is out of range');
  if (typeof container === 'string') return byteOf(bytesOf(container)[at] ?? 0);
  return container instanceof Bytes ? byteOf(container.buffer[at] ?? 0) : (container.items[at] ?? null);
}

function index(container: Value, keys: Value[], call: Call): Value {
  if (container === null) throw new CallError('it gets no value to look into');
  return keys.reduce((outer, key) => element(outer, key, call), container);
}

function slice(whole: Value, bounds: Value[], call: Call): Value {
  if (typeof whole !== 'string' && !isList(whole)) throw new CallError(`it cannot slice ${describe(whole)}`);
  if (bounds.length > (typeof whole === 'string' ? 2 : 3)) throw new CallError('it gets too many bounds');
  const length = len(whole, call);
  const [start = 0, end = length, capacity = end] = bounds.map(position);
  if (start < 0 || start > end || end > capacity || (typeof whole === 'string' && end > length))
    throw new CallError('the bounds are out of range');
  if (typeof whole === 'string') return byteSlice(whole, start, end);
  return sliceOf(sliceOf(whole, 0, capacity, call), start, end, call);
}

function eq(first: Value, others: Value[]): boolean {
  if (!others.length) throw new CallError('it gets nothing to compare with');
  return others.some((other) => isEqual(first, other));
}

const isAtMost = (a: Value, b: Value): boolean => isLess(a, b) || isEqual(a, b);

/** Follows `Sprint`, which puts a space between two operands only if neither is a string. */
function print(values: readonly Value[], showOne = show): string {
  const isSpaced = (at: number) => at > 0 && typeof values[at] !== 'string' && typeof values[at - 1] !== 'string';
  return join(
    values.map((value, at) => (isSpaced(at) ? ' ' : '') + showOne(value)),
    '',
  );
}

/** Follows `evalArgs`, which prints each operand as an action would. */
const escaper = (escapeText: (text: string) => string): GoFunction =>
  variadic([], 'any', (values, call) => {
    const text = print(
      values.map((value) => value ?? '<no value>'),
      (value) => ownString(value) ?? (value instanceof Struct ? show(value).replace(/^&/, '') : show(value)),
    );
    call.spend(text.length / 2);
    return escapeText(text);
  });

const HTML: Readonly<Record<string, string>> = {
  '\0': '\ufffd',
  '"': '&#34;',
  "'": '&#39;',
  '&': '&amp;',
  '<': '&lt;',
  '>': '&gt;',
};

function escapeForJs(character: string): string {
  if ('\\\'"'.includes(character)) return `\\${character}`;
  if (character > '\x7f' && isPrint(decoded(character))) return character;
  return `\\u${(character.codePointAt(0) ?? 0).toString(16).toUpperCase().padStart(4, '0')}`;
}

export const BUILTINS: Readonly<Record<string, GoFunction>> = {
  // The evaluator runs these two itself, so as to stop at the first argument that decides.
  and: shallow(variadic(['any'], 'any', (first, rest) => rest.reduce((a, b) => (isTrue(a) ? b : a), first))),
  or: shallow(variadic(['any'], 'any', (first, rest) => rest.reduce((a, b) => (isTrue(a) ? a : b), first))),
  not: shallow(fn(['any'], (value) => !isTrue(value))),
  len: shallow(fn(['any'], (value, call) => int(len(value, call)))),
  index: comparing(variadic(['any'], 'any', index)),
  slice: variadic(['any'], 'any', slice),
  eq: comparing(variadic(['any'], 'any', eq)),
  ne: comparing(fn(['any', 'any'], (a, b) => !isEqual(a, b))),
  lt: fn(['any', 'any'], isLess),
  le: fn(['any', 'any'], isAtMost),
  gt: fn(['any', 'any'], (a, b) => !isAtMost(a, b)),
  ge: fn(['any', 'any'], (a, b) => !isLess(a, b)),
  print: variadic([], 'any', (values) => print(values)),
  println: variadic([], 'any', (values) => `${join(values.map(show), ' ')}\n`),
  printf: variadic(['string'], 'any', sprintf),
  html: escaper((text) => text.replace(/[\0"'&<>]/g, (character) => HTML[character] ?? character)),
  js: escaper((text) => text.replace(/[\\'"<>&=]|[^ -\x7f]/gu, escapeForJs)),
  urlquery: escaper(queryEscape),
  // No value that a template can reach is a function.
  call: shallow(
    variadic(['any'], 'any', (callee) => {
      throw new CallError(`it needs a function, and gets ${describe(callee)}`);
    }),
  ),
};
