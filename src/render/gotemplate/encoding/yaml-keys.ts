/** The order in which go-yaml writes keys, where `a2` comes before `a10`. Follows `keyList.Less`. */
import { Declined } from '../errors.ts';

const LETTER = /\p{L}/u;
const DIGIT = /\p{Nd}/u;
const ZERO = 0x30;
/** Longer numbers would make a sort slow. */
const MAX_DIGITS = 64;

const isLetter = (code: number): boolean =>
  code < 0x80 ? (code | 0x20) >= 0x61 && (code | 0x20) <= 0x7a : LETTER.test(String.fromCodePoint(code));

const isDigit = (code = 0): boolean =>
  code < 0x80 ? code >= ZERO && code <= ZERO + 9 : DIGIT.test(String.fromCodePoint(code));

export function compareKeys(a: string, b: string, version: 2 | 3): number {
  const length = Math.min(a.length, b.length);
  let at = 0;
  while (at < length && a.codePointAt(at) === b.codePointAt(at)) at++;
  if (at === length) return a.length - b.length;
  const left = a.codePointAt(at) ?? 0;
  const right = b.codePointAt(at) ?? 0;
  if (isLetter(left) && isLetter(right)) return left - right;
  if (isLetter(left) || isLetter(right)) {
    const isLetterFirst = version === 3 && isDigit(a.codePointAt(at - 1));
    return isLetter(left) === isLetterFirst ? -1 : 1;
  }
  // A zero counts once the number has begun with another digit.
  let before = at - 1;
  while (a[before] === '0') before--;
  const start = (left === ZERO || right === ZERO) && isDigit(a.codePointAt(before)) ? 1n : 0n;
  const [first, second] = [numberAt(a, at, start), numberAt(b, at, start)];
  return Number(first.value - second.value) || first.end - second.end || left - right;
}

function numberAt(text: string, at: number, start: bigint): { value: bigint; end: number } {
  let [value, end] = [start, at];
  for (; isDigit(text.codePointAt(end)); end++) {
    if (end - at >= MAX_DIGITS) throw new Declined(`the order of keys with numbers of over ${MAX_DIGITS} digits`);
    value = BigInt.asIntN(64, value * 10n + BigInt(text.charCodeAt(end) - ZERO));
  }
  return { value, end };
}
