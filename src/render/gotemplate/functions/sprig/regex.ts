import type { Matcher } from 're2js';
import { mended } from '../../bytes.ts';
import { CallError } from '../../errors.ts';
import { type Call, fn } from '../../function.ts';
import { checkLength } from '../../limits.ts';
import { type GoFunction, stringList } from '../../values.ts';
import { slow } from '../charges.ts';
import { compile, expand, matchesOf } from '../go/regexp.ts';
import { withMust } from './must.ts';

function matches(pattern: string, text: string, limit: number, call: Call): Iterable<Matcher> {
  const compiled = compile(pattern, call);
  if (!compiled) throw new CallError('the regular expression is not valid');
  return matchesOf(compiled, text, limit, call);
}

const findAll = (pattern: string, text: string, limit: number, call: Call): string[] =>
  Array.from(matches(pattern, text, limit, call), (match) => text.slice(match.start(), match.end()));

const isMatch = (pattern: string, text: string, call: Call): boolean => findAll(pattern, text, 1, call).length > 0;

const replacing = (isLiteral: boolean): GoFunction =>
  fn(['string', 'string', 'string'], (pattern, text, template, call) => {
    const isPlain = isLiteral || !template.includes('$');
    let [result, at] = ['', 0];
    for (const match of matches(pattern, text, -1, call)) {
      if (!isPlain) call.spend(template.length);
      result += text.slice(at, match.start()) + (isPlain ? template : expand(template, text, match));
      at = match.end();
      checkLength(result.length);
    }
    return mended(result + text.slice(at));
  });

/** Follows `Regexp.Split`. */
function split(pattern: string, text: string, limit: number, call: Call): string[] | null {
  const found = matches(pattern, text, limit, call);
  if (limit === 0) return null;
  if (pattern && !text) return [''];
  const parts: string[] = [];
  let [start, end] = [0, 0];
  for (const match of found) {
    if (parts.length === limit - 1) break;
    end = match.start();
    if (match.end() > 0) parts.push(text.slice(start, end));
    start = match.end();
  }
  return end === text.length ? parts : [...parts, text.slice(start)];
}

export const REGEX: Readonly<Record<string, GoFunction>> = {
  regexMatch: fn(
    ['string', 'string'],
    (pattern, text, call) => compile(pattern, call) !== null && isMatch(pattern, text, call),
  ),
  mustRegexMatch: fn(['string', 'string'], isMatch),
  regexQuoteMeta: slow(fn(['string'], (text) => text.replace(/[\\.+*?()|[\]{}^$]/g, '\\$&'))),
  ...withMust({
    regexFind: fn(['string', 'string'], (pattern, text, call) => findAll(pattern, text, 1, call)[0] ?? ''),
    regexFindAll: fn(['string', 'string', 'int'], (pattern, text, limit, call) => {
      const found = findAll(pattern, text, limit, call);
      return stringList(found.length ? found : null);
    }),
    regexReplaceAll: replacing(false),
    regexReplaceAllLiteral: replacing(true),
    regexSplit: fn(['string', 'string', 'int'], (pattern, text, limit, call) =>
      stringList(split(pattern, text, limit, call)),
    ),
  }),
};
