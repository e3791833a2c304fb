/**
 * A Go string is any bytes. Here it is a JavaScript string in which each byte that is not part of a UTF-8 character is
 * a lone surrogate, U+DC80 to U+DCFF. So `b64dec | b64enc` loses nothing, and ordinary text needs no conversion.
 */
import { isUtf8 } from 'node:buffer';

const STRAY_BYTE = /([\udc80-\udcff])/u;
const STRAY_BASE = 0xdc00;

/** A run of UTF-8 characters, or else one byte, in text that was read as Latin-1. */
const CHARACTERS =
  /((?:[^\x80-\xff]|[\xc2-\xdf][\x80-\xbf]|(?:\xe0[\xa0-\xbf]|[\xe1-\xec\xee\xef][\x80-\xbf]|\xed[\x80-\x9f])[\x80-\xbf]|(?:\xf0[\x90-\xbf]|[\xf1-\xf3][\x80-\xbf]|\xf4[\x80-\x8f])[\x80-\xbf]{2}){1,1000})|./gs;

export const isValidUtf8 = (text: string): boolean => !STRAY_BYTE.test(text);

export function bytesOf(text: string): Buffer {
  if (isValidUtf8(text)) return Buffer.from(text);
  const parts = text.split(STRAY_BYTE);
  return Buffer.concat(
    parts.map((part, at) => (at % 2 ? Buffer.of(part.charCodeAt(0) - STRAY_BASE) : Buffer.from(part))),
  );
}

export function stringOf(bytes: Buffer): string {
  if (isUtf8(bytes)) return bytes.toString();
  return bytes
    .toString('latin1')
    .replace(CHARACTERS, (byte, run?: string) =>
      run ? Buffer.from(run, 'latin1').toString() : String.fromCharCode(STRAY_BASE + byte.charCodeAt(0)),
    );
}

/** Go's `len`. */
export const byteLength = (text: string): number =>
  isValidUtf8(text) ? Buffer.byteLength(text) : bytesOf(text).length;

/** Go's `text[start:end]`, for offsets that are in range. */
export const byteSlice = (text: string, start: number, end?: number): string =>
  Buffer.byteLength(text) === text.length ? text.slice(start, end) : stringOf(bytesOf(text).subarray(start, end));
