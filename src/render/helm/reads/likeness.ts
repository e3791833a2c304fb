/** The ways in which one key may be a slip for another. */
import { editDistance } from '../../../base/spelling.ts';
import { startsWith } from '../../../model/field-path.ts';

const wordsOf = (key: string): string[] => key.split(/[-_]|(?<=[a-z\d])(?=[A-Z])/).map((word) => word.toLowerCase());

const bySize = (a: string, b: string): string[][] => [wordsOf(a), wordsOf(b)].sort((x, y) => x.length - y.length);

/** They differ in letter case or separators, or by two edits in five or more letters. */
export function isRespelling(a: string, b: string): boolean {
  const [one = '', other = ''] = [a, b].map((key) => key.toLowerCase().replace(/[-_]/g, ''));
  if (one === other) return true;
  const isLong = Math.max(one.length, other.length) >= 5 && one.length < 100;
  return isLong && Math.abs(one.length - other.length) <= 2 && editDistance(one, other) <= 2;
}

/** One is the other with a word before or after it, as `secretKey` is to `key`. */
export function isRewording(a: string, b: string): boolean {
  const [short = [], long = []] = bySize(a, b);
  return long.length === short.length + 1 && (startsWith(long, short) || startsWith(long.slice(1), short));
}

/** Most words of the shorter are in the longer, or one starts the other, as `host` does `hostname`. */
export function sharesWords(a: string, b: string): boolean {
  const [short = [], long = []] = bySize(a, b);
  return a.startsWith(b) || b.startsWith(a) || short.filter((word) => long.includes(word)).length > short.length / 2;
}
