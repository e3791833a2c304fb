/** The functions on plain values. The call is the origin of their result. */
import { posix } from 'node:path';
import { isDeepStrictEqual } from 'node:util';
import { compareText, uniqueBy } from '../../base/collections.ts';
import { Field, isMapping } from '../../model/field.ts';
import type { Origin } from '../../model/origin.ts';
import { MAX_SIZE } from './budget.ts';
import { causeIn, isOpen, numberOf } from './values.ts';

/** It gives `undefined` for a use that it does not cover. */
type Plain = (...args: Field[]) => unknown;

const MAX_RANGE = 1024;

const onText =
  (compute: (...texts: string[]) => unknown): Plain =>
  (...args) => {
    const texts = args.flatMap((arg) => arg.text() ?? []);
    return texts.length === args.length && texts.length >= compute.length ? compute(...texts) : undefined;
  };

const onNumbers =
  (compute: (...numbers: number[]) => unknown): Plain =>
  (...args) => {
    const numbers = args.flatMap((arg) => numberOf(arg) ?? []);
    return numbers.length === args.length && numbers.length <= MAX_RANGE ? compute(...numbers) : undefined;
  };

/** Declines before it builds a string that is past the limit. */
const glue = (parts: readonly string[], separator: string): string | undefined =>
  parts.length * separator.length > MAX_SIZE ? undefined : parts.join(separator);

/** These only copy their arguments, so an unknown part passes through them. */
const COPYING: Readonly<Record<string, Plain>> = {
  chomp: onText((text) => text.replace(/(?<![\r\n])[\r\n]+$/, '')),
  trimspace: onText((text) => text.trim()),
  indent: onText((width, text) =>
    /^\d{1,3}$/.test(width) ? glue(text.split('\n'), `\n${' '.repeat(Number(width))}`) : undefined,
  ),
  join: (separator, list) =>
    list && Array.isArray(list.value) && !isOpen(list)
      ? glue(
          list.items().map((item) => item.text() ?? ''),
          separator.text() ?? '',
        )
      : undefined,
  format: onText((layout, ...args) => {
    if (/%[^sdv]/.test(layout.replaceAll('%%', ''))) return undefined;
    return layout.replace(/%./g, (verb) => (verb === '%%' ? '%' : (args.shift() ?? '')));
  }),
};

const ON_KNOWN: Readonly<Record<string, Plain>> = {
  lower: onText((text) => text.toLowerCase()),
  upper: onText((text) => text.toUpperCase()),
  trimprefix: onText((text, prefix) => (text.startsWith(prefix) ? text.slice(prefix.length) : text)),
  trimsuffix: onText((text, suffix) => (text.endsWith(suffix) ? text.slice(0, text.length - suffix.length) : text)),
  startswith: onText((text, prefix) => text.startsWith(prefix)),
  endswith: onText((text, suffix) => text.endsWith(suffix)),
  strcontains: onText((text, part) => text.includes(part)),
  split: onText((separator, text) => text.split(separator)),
  // Between slashes it is a regular expression.
  replace: onText((text, old, by) => (!old || /^\/.*\/$/s.test(old) ? undefined : glue(text.split(old), by))),
  basename: onText((path) => posix.basename(path)),
  dirname: onText((path) => posix.dirname(posix.normalize(path))),
  base64encode: onText((text) => Buffer.from(text).toString('base64')),
  tobool: onText((text) => (text === 'true' || text === 'false' ? text === 'true' : undefined)),
  tonumber: onNumbers((number) => number),
  min: onNumbers(Math.min),
  max: onNumbers(Math.max),
  range: onNumbers((first, end, step) => {
    const [from, to] = end === undefined ? [0, first] : [first, end];
    return step !== undefined || to < from || to - from > MAX_RANGE
      ? undefined
      : Array.from({ length: Math.ceil(to - from) }, (_, index) => from + index);
  }),
  distinct: (list) => uniqueBy(list.items(), ({ value }) => jsonOf(value)).map(({ value }) => value),
  contains: (list, wanted) => list.items().some(({ value }) => isDeepStrictEqual(value, wanted?.value)),
};

export function callPlain(name: string, args: readonly Field[], at: Origin): Field | undefined {
  const table = Object.hasOwn(COPYING, name)
    ? COPYING
    : Object.hasOwn(ON_KNOWN, name) && !causeIn(...args)
      ? ON_KNOWN
      : undefined;
  return args.length ? new Field(table?.[name]?.(...args), at) : undefined;
}

const sortedEntries = (mapping: object) => Object.entries(mapping).sort(([a], [b]) => compareText(a, b));

export function jsonOf(value: unknown): string {
  if (Array.isArray(value)) return `[${value.map(jsonOf).join()}]`;
  if (isMapping(value))
    return `{${sortedEntries(value)
      .map(([key, entry]) => `${jsonOf(key)}:${jsonOf(entry)}`)
      .join()}}`;
  return JSON.stringify(value).replace(/[<>&]/g, (character) => `\\u00${character.charCodeAt(0).toString(16)}`);
}

const isBlock = (value: unknown): value is object => typeof value === 'object' && Object.keys(value ?? {}).length > 0;

/** In the layout of `yamlencode`, which templates rely on when they indent it. Strings stay on one line. */
export const yamlOf = (value: unknown): string => `${yamlLines(value).join('\n')}\n`;

function yamlLines(value: unknown): string[] {
  if (!isBlock(value)) return [JSON.stringify(value)];
  if (Array.isArray(value))
    return value.flatMap((item) => yamlLines(item).map((line, index) => (index ? '  ' : '- ') + line));
  return sortedEntries(value).flatMap(([key, entry]) => {
    if (!isBlock(entry)) return [`${JSON.stringify(key)}: ${JSON.stringify(entry)}`];
    return [`${JSON.stringify(key)}:`, ...yamlLines(entry).map((line) => (Array.isArray(entry) ? line : `  ${line}`))];
  });
}
