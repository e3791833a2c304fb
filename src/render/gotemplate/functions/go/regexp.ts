/** Go's `regexp`, on re2js. */
import { type Matcher, RE2JS, RE2JSException } from 're2js';
import { BoundedMap } from '../../../../base/collections.ts';
import { isValidUtf8 } from '../../bytes.ts';
import { LimitError } from '../../errors.ts';
import type { Call } from '../../function.ts';
import { checkLength } from '../../limits.ts';
import { decoded } from './unicode.ts';

const MAX_SIZE = 50_000;
const MAX_CACHED_SIZE = 2000;

/** `null` for a pattern that is not valid. */
const cache = new BoundedMap<string, RE2JS | null>(64);

/** Roughly how many instructions a pattern has once each `{n}` is written out. */
function expandedSize(pattern: string): number {
  const outer: number[] = [];
  let [size, last] = [0, 0];
  for (const [token, least, most] of pattern.matchAll(
    /\\[pPx]\{\w*\}|\\.|\[\^?\]?(?:\\.|[^\]\\])*\]?|\{(\d{1,4})(?:,(\d{0,4}))?\}|./gs,
  )) {
    if (token === '(') {
      outer.push(size);
      size = 0;
    } else if (token === ')') [last, size] = [size, size + (outer.pop() ?? 0)];
    else if (least) size += last * Math.min(Number(most || least), 1000);
    else [last, size] = [1, size + 1];
  }
  return outer.reduce((sum, part) => sum + part, size);
}

function compileAnew(pattern: string): RE2JS | null {
  if (pattern.length > MAX_SIZE || expandedSize(pattern) > MAX_SIZE)
    throw new LimitError('its regular expression is larger than the limit of 50,000 parts');
  try {
    return isValidUtf8(pattern) ? RE2JS.compile(pattern) : null;
  } catch (error) {
    if (error instanceof RE2JSException) return null;
    throw error;
  }
}

/** re2js copies a table for each Unicode class, and folds the case of a range one character at a time. */
function stepsForClasses(pattern: string): number {
  const count = (part: RegExp) => pattern.match(part)?.length ?? 0;
  const folds = /\(\?[msU]*i/.test(pattern);
  return count(/\\p/gi) * (folds ? 1000 : 100) + (folds ? count(/-(?:\\x\{|[^\0-\u04ff])/g) * 30_000 : 0);
}

/** It is charged alike whether it is cached or not, so that a limit does not depend on earlier runs. */
export function compile(pattern: string, call: Call): RE2JS | null {
  call.spend(10 + pattern.length);
  call.spend(stepsForClasses(pattern));
  let compiled = cache.get(pattern);
  if (compiled === undefined) {
    compiled = compileAnew(pattern);
    if (pattern.length + (compiled?.programSize() ?? 0) <= MAX_CACHED_SIZE) cache.set(pattern, compiled);
  }
  call.spend(compiled?.programSize() ?? 0);
  return compiled;
}

/**
 * Charges for each character that re2js reads. A search for all matches may read the rest of the text for each.
 * It must be no subclass of `String`: declaring one makes V8 look up every method of every string the slow way.
 */
const metered = (text: string, spend: (characters: number) => void): string =>
  Object.assign(text, {
    charCodeAt(at: number): number {
      spend(1);
      return text.charCodeAt(at);
    },
    indexOf(part: string, from = 0): number {
      const at = text.indexOf(part, from);
      spend(((at < 0 ? text.length : at) - from) / 20);
      return at;
    },
  });

/** re2js looks for the plain text that a pattern starts with by `indexOf`, so most of a large text costs next to nothing. */
const PLAIN_START = /^[^\\.+*?()|[\]{}^$]{4}[^|]*$/;

/** Follows `allMatches`: an empty match right after another match does not count. It yields one changing matcher. */
export function* matchesOf(pattern: RE2JS, text: string, limit: number, call: Call): Generator<Matcher> {
  const weight = (pattern.programSize() * (1 + pattern.groupCount() / 20)) / 50;
  const spend = (characters: number) => call.spend(characters * weight);
  const isMetered = limit !== 1 && text.length * weight > 20;
  if (!isMetered || !PLAIN_START.test(pattern.pattern())) spend(text.length);
  const matcher = pattern.matcher(isMetered ? metered(decoded(text), spend) : decoded(text));
  let [at, previousEnd, count] = [0, -1, 0];
  while (count !== limit && at <= text.length && matcher.find(at)) {
    call.spend(2);
    const [start, end] = [matcher.start(), matcher.end()];
    if (end > start || start !== previousEnd) {
      count++;
      yield matcher;
    }
    previousEnd = end;
    at = end > start ? end : end + ((text.codePointAt(end) ?? 0) > 0xffff ? 2 : 1);
  }
}

const REFERENCE = /\$(?:\$|\{([\p{L}\p{Nd}_]+)\}|([\p{L}\p{Nd}_]+))/gu;

/** Follows `Expand`. A name is as long as it can be, so `$1x` is the group `1x`, and empty. */
export function expand(template: string, text: string, match: Matcher): string {
  let length = 0;
  return template.replace(REFERENCE, (_, braced?: string, bare?: string) => {
    const name = braced ?? bare;
    if (name === undefined) return '$';
    const { namedGroups } = match;
    const group = /^(?:0|[1-9]\d{0,8})$/.test(name)
      ? Number(name)
      : Object.hasOwn(namedGroups, name) && namedGroups[name];
    if (typeof group !== 'number' || group > match.groupCount() || match.start(group) < 0) return '';
    length += match.end(group) - match.start(group);
    checkLength(length);
    return text.slice(match.start(group), match.end(group));
  });
}
