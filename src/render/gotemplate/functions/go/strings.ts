/** Go's `strings`, where it differs from JavaScript. */
import { isValidUtf8, mended } from '../../bytes.ts';
import { CallError } from '../../errors.ts';
import type { Call } from '../../function.ts';
import { checkCount, checkLength } from '../../limits.ts';
import { decoded, fromLatin1, isSpace, toLatin1 } from './unicode.ts';

/** Runs a search. A stray byte that is looked for can be found inside a character, so that goes byte by byte. */
export const search = (text: string, part: string, test: (text: string, part: string) => boolean): boolean =>
  isValidUtf8(part) ? test(text, part) : test(toLatin1(text), toLatin1(part));

/** V8 finds a part of up to 250 characters in linear time, and may compare a longer one at each offset. */
function spendOnSearch(text: string, part: string, call: Call): void {
  if (part.length > 250) call.spend((Math.max(text.length - part.length, 0) * part.length) / 2000);
}

export function contains(text: string, part: string, call: Call): boolean {
  spendOnSearch(text, part, call);
  return search(text, part, (a, b) => a.includes(b));
}

export function repeat(text: string, count: number): string {
  if (count < 0) throw new CallError('the count is negative');
  checkLength(text.length * count);
  return isValidUtf8(text) ? text.repeat(count) : mended(text.repeat(count));
}

export function join(parts: readonly string[], separator: string): string {
  checkLength(parts.reduce((length, part) => length + part.length + separator.length, -separator.length));
  return mended(parts.join(separator));
}

function splitAll(text: string, separator: string, call: Call): string[] {
  spendOnSearch(text, separator, call);
  if (!separator) checkCount(text.length);
  else if (!isValidUtf8(separator)) return splitAll(toLatin1(text), toLatin1(separator), call).map(fromLatin1);
  const parts = separator ? text.split(separator, 1 << 20) : [...text];
  checkCount(parts.length);
  call.spend(parts.length / 8);
  return parts;
}

/** Follows `SplitN`. */
export function split(text: string, separator: string, limit: number, call: Call): string[] {
  if (limit === 0) return [];
  const parts = splitAll(text, separator, call);
  if (limit < 0 || parts.length <= limit) return parts;
  return [...parts.slice(0, limit - 1), join(parts.slice(limit - 1), separator)];
}

export function replaceAll(text: string, old: string, replacement: string, call: Call): string {
  const parts = splitAll(text, old, call);
  return join(old ? parts : ['', ...parts, ''], replacement);
}

export function trimSpace(text: string): string {
  let [start, end] = [0, text.length];
  while (start < end && isSpace(text.charAt(start))) start++;
  while (start < end && isSpace(text.charAt(end - 1))) end--;
  return text.slice(start, end);
}

/** Follows `Trim`. */
export function trim(text: string, cutset: string, call: Call): string {
  call.spend(cutset.length / 4);
  const cut = new Set(decoded(cutset));
  const characters = decoded(text);
  const isCut = (at: number) => cut.has(String.fromCodePoint(characters.codePointAt(at) ?? 0));
  const widthAt = (at: number) => ((characters.codePointAt(at) ?? 0) > 0xffff ? 2 : 1);
  let [start, end] = [0, text.length];
  while (start < end && isCut(start)) start += widthAt(start);
  while (start < end && isCut(end - widthAt(end - 2))) end -= widthAt(end - 2);
  call.spend((text.length - end + start) / 8);
  return text.slice(start, end);
}
