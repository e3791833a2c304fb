import { posix } from 'node:path';
import { isMapping } from '../../model/field.ts';
import { firstUnknownIn, isOpaque, isUnknown } from '../../model/unknown.ts';
import { dumpInGoStyle } from '../../yaml/dump.ts';
import { UNEVALUATED } from './names.ts';
import {
  asList,
  asMapping,
  asNumber,
  asString,
  CallError,
  entry,
  isTrue,
  kindOf,
  MAX_TEXT,
  STRINGS,
  show,
  sortedEntries,
  TooLarge,
} from './values.ts';

/** It may throw a `CallError`. */
export type TemplateFunction = (...args: unknown[]) => unknown;

/** A function that is `unevaluated` exists, but its result is unknown here. */
export type Functions = ReadonlyMap<string, TemplateFunction | 'unevaluated'>;

/** Its result is unknown when any argument holds something unknown. */
export const strict =
  (call: TemplateFunction): TemplateFunction =>
  (...args) => {
    const unknown = args.find(isUnknown);
    return unknown === undefined ? call(...args) : firstUnknownIn(String(unknown));
  };

/** Its result is unknown when an argument is wholly so. Unknown text inside an argument passes through. */
const lenient =
  (call: TemplateFunction): TemplateFunction =>
  (...args) =>
    args.find(isOpaque) ?? call(...args);

const onStrings =
  (call: (...texts: string[]) => unknown): TemplateFunction =>
  (...args) => {
    if (args.length !== call.length) throw new CallError(`it takes ${call.length} arguments, and gets ${args.length}`);
    return call(...args.map(asString));
  };

const present = (values: readonly unknown[]) => values.filter((value) => value !== undefined && value !== null);

const isEmpty = (value: unknown) => !isTrue(value);

const less = (a: unknown, b: unknown) => (typeof a === 'string' ? a < asString(b) : asNumber(a) < asNumber(b));

const equal = (a: unknown, ...others: unknown[]) => others.some((other) => (other ?? null) === (a ?? null));

function withinLimit(length: number): void {
  if (length > MAX_TEXT) throw new TooLarge();
}

function index(container: unknown, key: unknown): unknown {
  if (isOpaque(container)) return container;
  if (isMapping(container)) return entry(container, asString(key)) ?? (STRINGS in container ? '' : undefined);
  if (isUnknown(key)) return key;
  if (!Array.isArray(container)) throw new CallError(`it cannot look into ${kindOf(container)}`);
  if (!(asNumber(key) in container)) throw new CallError(`the list has no item ${key}`);
  return container[asNumber(key)];
}

function dig(...args: unknown[]): unknown {
  const [fallback, mapping] = args.slice(-2);
  let value = mapping;
  for (const key of args.slice(0, -2)) {
    if (isOpaque(value)) break;
    value = entry(asMapping(value), asString(key));
    if (value === undefined) return fallback;
  }
  return value;
}

function hasKey(mapping: unknown, key: unknown): unknown {
  const value = entry(asMapping(mapping), asString(key));
  return Object.hasOwn(asMapping(mapping), asString(key)) || (value ?? false);
}

function dict(...args: unknown[]): unknown {
  return Object.fromEntries(
    args.flatMap((key, at) => (at % 2 ? [] : [[show(key), at + 1 < args.length ? args[at + 1] : '']])),
  );
}

function printf(format: unknown, ...args: unknown[]): string {
  let next = 0;
  let length = 0;
  const VERB = /%([-+0]{0,3})([1-9]\d{0,2})?(?:\.(\d\d?))?(?:\[(\d+)\])?(.)/g;
  return asString(format).replace(VERB, (_, flags: string, width = '0', precision = '', at = '', verb = '') => {
    if (verb === '%') return '%';
    if (at) next = Number(at) - 1;
    const text = next < args.length ? formatted(args[next++], verb, precision) : `%!${verb}(MISSING)`;
    length += text.length + Number(width);
    withinLimit(length);
    return flags.includes('-')
      ? text.padEnd(Number(width))
      : text.padStart(Number(width), flags.includes('0') ? '0' : ' ');
  });
}

function formatted(value: unknown, verb: string, precision: string): string {
  if ((value === undefined || value === null) && verb !== 'v') return `%!${verb}(<nil>)`;
  if (verb === 'q') return JSON.stringify(show(value));
  if (verb === 'f' && typeof value === 'number') return value.toFixed(Number(precision || 6));
  return precision && !isUnknown(value) ? show(value).slice(0, Number(precision)) : show(value);
}

function replace(old: string, by: string, text: string): string {
  withinLimit(text.split(old).length * by.length);
  return text.replaceAll(old, () => by);
}

function indent(width: unknown, text: unknown): string {
  const columns = Math.max(asNumber(width), 0);
  withinLimit(columns);
  return replace('\n', `\n${' '.repeat(columns)}`, `${' '.repeat(columns)}${asString(text)}`);
}

function join(separator: unknown, list: unknown): string {
  const items = present(Array.isArray(list) ? list : [list]);
  withinLimit(items.length * asString(separator).length);
  return items.map(show).join(asString(separator));
}

const toJson = (value: unknown): string =>
  JSON.stringify(value ?? null, (_, part) =>
    isMapping(part) ? Object.fromEntries(sortedEntries(part)) : (part ?? null),
  );

const toYaml = (value: unknown): string => dumpInGoStyle(JSON.parse(toJson(value))).replace(/\n$/, '');

const implemented: Record<string, TemplateFunction> = {
  // The evaluator has already returned any earlier argument that decides.
  and: (...args) => args.at(-1),
  or: (...args) => args.at(-1),
  not: lenient(isEmpty),
  eq: strict(equal),
  ne: strict((a, b) => !equal(a, b)),
  lt: strict(less),
  le: strict((a, b) => !less(b, a)),
  gt: strict((a, b) => less(b, a)),
  ge: strict((a, b) => !less(a, b)),
  len: strict(
    (value) => (isMapping(value) ? Object.keys(value) : typeof value === 'string' ? value : asList(value)).length,
  ),
  index: (container, ...keys) => keys.reduce(index, container),
  printf,
  default: (fallback, value) => (isTrue(value) ? value : fallback),
  empty: lenient(isEmpty),
  coalesce: (...args) => args.find(isTrue),
  ternary: (yes, no, test) => (isOpaque(test) ? test : test ? yes : no),
  dig,
  hasKey: lenient(hasKey),
  get: lenient((mapping, key) => entry(asMapping(mapping), asString(key)) ?? ''),
  list: (...items) => items,
  dict,
  first: lenient((list) => asList(list)[0]),
  last: lenient((list) => asList(list).at(-1)),
  join: lenient(join),
  splitList: strict(onStrings((separator, text) => text.split(separator))),
  cat: (...args) => present(args).map(show).join(' '),
  lower: onStrings((text) => text.toLowerCase()),
  upper: onStrings((text) => text.toUpperCase()),
  trim: onStrings((text) => text.trim()),
  replace: strict(onStrings(replace)),
  trimPrefix: strict(onStrings((prefix, text) => (text.startsWith(prefix) ? text.slice(prefix.length) : text))),
  trimSuffix: strict(
    onStrings((suffix, text) => (suffix && text.endsWith(suffix) ? text.slice(0, -suffix.length) : text)),
  ),
  trunc: strict((count, text) =>
    asNumber(count) < 0 ? asString(text).slice(asNumber(count)) : asString(text).slice(0, asNumber(count)),
  ),
  contains: strict(onStrings((part, text) => text.includes(part))),
  hasPrefix: strict(onStrings((prefix, text) => text.startsWith(prefix))),
  hasSuffix: strict(onStrings((suffix, text) => text.endsWith(suffix))),
  base: strict(onStrings((path) => posix.basename(path) || (path ? '/' : '.'))),
  dir: strict(onStrings((path) => posix.join(path.slice(0, path.lastIndexOf('/') + 1), '.').replace(/(.)\/$/, '$1'))),
  quote: (...args) =>
    present(args)
      .map((value) => JSON.stringify(show(value)))
      .join(' '),
  squote: (...args) =>
    present(args)
      .map((value) => `'${show(value)}'`)
      .join(' '),
  toString: (value: unknown) => show(value),
  toJson,
  toYaml,
  indent,
  nindent: (width, text) => `\n${indent(width, text)}`,
};

/** Those of Go and Sprig, and `toYaml`. */
const standard: Functions = new Map<string, TemplateFunction | 'unevaluated'>([
  ...UNEVALUATED.map((name) => [name, 'unevaluated'] as const),
  ...Object.entries(implemented),
]);

/** The standard functions, and a tool's own. */
export const functionsWith = (own: Readonly<Record<string, TemplateFunction | 'unevaluated'>>): Functions =>
  new Map([...standard, ...Object.entries(own)]);
