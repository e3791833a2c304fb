import { byteLength, byteSlice } from '../../bytes.ts';
import { CallError } from '../../errors.ts';
import { type Call, fn, variadic } from '../../function.ts';
import { show } from '../../show.ts';
import { type GoFunction, GoMap, STRING_MAP, stringList, type Value } from '../../values.ts';
import { slow } from '../charges.ts';
import { quote } from '../go/strconv.ts';
import { contains, join, repeat, replaceAll, search, split, trim, trimSpace } from '../go/strings.ts';
import { decoded, isAscii, toLower, toTitle, toUpper } from '../go/unicode.ts';
import { toLowerWords, toPascalCase } from './cases.ts';
import { toText, toTexts } from './cast.ts';
import { abbreviate, deleteWhiteSpace, initials, swapCase, uncapitalize, wrap } from './words.ts';

const hasPrefix = (prefix: string, text: string): boolean => search(text, prefix, (a, b) => a.startsWith(b));
const hasSuffix = (suffix: string, text: string): boolean => search(text, suffix, (a, b) => a.endsWith(b));

function trunc(count: number, text: string): string {
  const length = byteLength(text);
  if (Math.abs(count) >= length) return text;
  return count < 0 ? byteSlice(text, length + count) : byteSlice(text, 0, count);
}

function substr(start: number, end: number, text: string): string {
  const length = byteLength(text);
  const [from, to] = start < 0 ? [0, end] : [start, end < 0 || end > length ? length : end];
  if (from > to || to > length) throw new CallError('the bounds are out of range');
  return byteSlice(text, from, to);
}

function indent(width: number, text: string, call: Call): string {
  const padding = repeat(' ', width);
  return padding + (text.includes('\n') ? replaceAll(text, '\n', `\n${padding}`, call) : text);
}

const changingCase = (ofAscii: (text: string) => string, ofCharacter: (character: string) => string): GoFunction =>
  fn(['string'], (text, call) => {
    if (isAscii(text)) return ofAscii(text);
    call.spend(text.length / 2);
    return decoded(text).replace(/./gsu, ofCharacter);
  });

/** To Go's `Title`, a word starts after a space, or after any ASCII character that a name cannot hold. */
const title = (text: string): string =>
  decoded(text).replace(/(?<=^|\p{White_Space}|[^\w\x80-\u{10ffff}])./gsu, toTitle);

/** Each leaves out what is nil. */
const spaced = (spell: (value: Value) => string): GoFunction =>
  variadic([], 'any', (values) => join(values.filter((value) => value !== null).map(spell), ' '));

function numbered(parts: string[], call: Call): GoMap {
  call.spend(parts.length);
  return new GoMap(new Map(parts.map((part, at) => [`_${at}`, part])), STRING_MAP);
}

const trimAll = fn(['string', 'string'], (cutset, text, call) => trim(text, cutset, call));

export const STRINGS: Readonly<Record<string, GoFunction>> = {
  hello: fn([], () => 'Hello!'),
  toString: fn(['any'], toText),
  quote: spaced((value) => quote(toText(value))),
  squote: spaced((value) => `'${show(value)}'`),
  cat: spaced(show),
  indent: fn(['int', 'string'], indent),
  nindent: fn(['int', 'string'], (width, text, call) => `\n${indent(width, text, call)}`),
  repeat: fn(['int', 'string'], (count, text) => repeat(text, count)),
  replace: fn(['string', 'string', 'string'], (old, replacement, text, call) =>
    replaceAll(text, old, replacement, call),
  ),
  plural: fn(['string', 'string', 'int'], (one, many, count) => (count === 1 ? one : many)),
  contains: fn(['string', 'string'], (part, text, call) => contains(text, part, call)),
  hasPrefix: fn(['string', 'string'], hasPrefix),
  hasSuffix: fn(['string', 'string'], hasSuffix),
  trunc: fn(['int', 'string'], trunc),
  substr: fn(['int', 'int', 'string'], substr),
  trim: fn(['string'], trimSpace),
  trimAll,
  trimall: trimAll,
  trimPrefix: fn(['string', 'string'], (prefix, text) =>
    hasPrefix(prefix, text) ? byteSlice(text, byteLength(prefix)) : text,
  ),
  trimSuffix: fn(['string', 'string'], (suffix, text) =>
    suffix && hasSuffix(suffix, text) ? byteSlice(text, 0, -byteLength(suffix)) : text,
  ),
  join: fn(['string', 'any'], (separator, list, call) => join(toTexts(list, call), separator)),
  splitList: fn(['string', 'string'], (separator, text, call) => stringList(split(text, separator, -1, call))),
  split: fn(['string', 'string'], (separator, text, call) => numbered(split(text, separator, -1, call), call)),
  splitn: fn(['string', 'int', 'string'], (separator, limit, text, call) =>
    numbered(split(text, separator, limit, call), call),
  ),
  upper: changingCase((text) => text.toUpperCase(), toUpper),
  lower: changingCase((text) => text.toLowerCase(), toLower),
  title: slow(fn(['string'], title)),
  untitle: slow(fn(['string'], uncapitalize)),
  swapcase: slow(fn(['string'], swapCase)),
  camelcase: slow(fn(['string'], toPascalCase)),
  snakecase: slow(fn(['string'], (text) => toLowerWords(text, '_'))),
  kebabcase: slow(fn(['string'], (text) => toLowerWords(text, '-'))),
  nospace: slow(fn(['string'], deleteWhiteSpace)),
  initials: slow(fn(['string'], initials)),
  abbrev: fn(['int', 'string'], (width, text) => abbreviate(text, 0, width)),
  abbrevboth: fn(['int', 'int', 'string'], (offset, width, text) => abbreviate(text, offset, width)),
  wrap: slow(fn(['int', 'string'], (width, text) => wrap(text, width, '\n', false))),
  wrapWith: slow(fn(['int', 'string', 'string'], (width, lineBreak, text) => wrap(text, width, lineBreak, true))),
};
