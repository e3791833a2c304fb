/** Go's `unicode`. It maps one character to one, where JavaScript turns `ß` into `SS`. */
import { bytesOf, isValidUtf8, stringOf } from '../../bytes.ts';

const REPLACEMENT = '\ufffd';

export const isAscii = (text: string): boolean => !/[^\0-\x7f]/.test(text);
export const isSpace = (character: string): boolean => /\p{White_Space}/u.test(character);
export const isUpper = (character: string): boolean => /\p{Lu}/u.test(character);
export const isPrint = (character: string): boolean => /[\p{L}\p{M}\p{N}\p{P}\p{S} ]/u.test(character);

/** As Go decodes it: each stray byte reads as U+FFFD. All offsets stay the same. */
export const decoded = (text: string): string => (isValidUtf8(text) ? text : Buffer.from(text).toString());

/** Go's `string(rune(code))`. */
export const characterOf = (code: bigint): string =>
  code < 0n || code > 0x10ffffn || (code >= 0xd800n && code <= 0xdfffn)
    ? REPLACEMENT
    : String.fromCodePoint(Number(code));

/** One character for each byte, so that JavaScript's offsets and searches are Go's. */
export const toLatin1 = (text: string): string => (isAscii(text) ? text : bytesOf(text).toString('latin1'));
export const fromLatin1 = (bytes: string): string => (isAscii(bytes) ? bytes : stringOf(Buffer.from(bytes, 'latin1')));

const shifted = (character: string, by: number): string => String.fromCharCode(character.charCodeAt(0) + by);

export function toUpper(character: string): string {
  const upper = character.toUpperCase();
  if (upper.length === character.length) return upper;
  // Greek letters with an iota below have a capital of one character too.
  if (/[\u1f80-\u1f87\u1f90-\u1f97\u1fa0-\u1fa7]/.test(character)) return shifted(character, 8);
  return /[\u1fb3\u1fc3\u1ff3]/.test(character) ? shifted(character, 9) : character;
}

export const toLower = (character: string): string => (character === 'İ' ? 'i' : character.toLowerCase());

export function toTitle(character: string): string {
  // Digraphs such as `ǆ` have a form between their two cases, and Georgian has no capital at the start of a word.
  if (/[\u01c4-\u01cc\u01f1-\u01f3]/.test(character)) return shifted(toUpper(character), 1);
  return /[\u10d0-\u10ff]/.test(character) ? character : toUpper(character);
}
