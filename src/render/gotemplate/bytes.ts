/**
 * A Go string is any bytes. Here it is a JavaScript string in which each byte that is not part of a UTF-8 character is
 * a lone surrogate, U+DC80 to U+DCFF. So `b64dec | b64enc` loses nothing, and ordinary text needs no conversion.
 */
import { isUtf8 } from 'node:buffer';

const STRAY_BYTE = /[\udc80-\udcff]/u;
const STRAY_BASE = 0xdc00;

export const isValidUtf8 = (text: string): boolean => !STRAY_BYTE.test(text);

const widthOf = (code: number): number => (code < 0x80 ? 1 : code < 0x800 ? 2 : code < 0x10000 ? 3 : 4);

export function bytesOf(text: string): Buffer {
  const bytes = Buffer.from(text);
  if (isValidUtf8(text)) return bytes;
  // Each stray byte came out as the three bytes of U+FFFD, so the rest moves up.
  let length = 0;
  for (let at = 0, from = 0; at < text.length; at++) {
    const code = text.codePointAt(at) ?? 0;
    const end = from + widthOf(code);
    if (code >> 7 === (STRAY_BASE + 0x80) >> 7) bytes[length++] = code - STRAY_BASE;
    else while (from < end) bytes[length++] = bytes[from++] ?? 0;
    from = end;
    if (code > 0xffff) at++;
  }
  return bytes.subarray(0, length);
}

/** The character that starts at an offset, if one does. */
function codeAt(bytes: Buffer, at: number): number | undefined {
  const first = bytes[at] ?? 0;
  if (first < 0x80) return first;
  const width = Math.clz32(~first << 24);
  let code = first & (0x7f >> width);
  for (let next = at + 1; next < at + width; next++) {
    const byte = bytes[next] ?? 0;
    if (byte >> 6 !== 2) return undefined;
    code = (code << 6) | (byte & 0x3f);
  }
  const isSurrogate = code >= 0xd800 && code <= 0xdfff;
  return width > 1 && width === widthOf(code) && code <= 0x10ffff && !isSurrogate ? code : undefined;
}

export function stringOf(bytes: Buffer): string {
  if (isUtf8(bytes)) return bytes.toString();
  const units = new Uint16Array(bytes.length);
  let length = 0;
  for (let at = 0; at < bytes.length; ) {
    const code = codeAt(bytes, at);
    if (code === undefined) units[length++] = STRAY_BASE + (bytes[at] ?? 0);
    else if (code <= 0xffff) units[length++] = code;
    else {
      units[length++] = 0xd800 + ((code - 0x10000) >> 10);
      units[length++] = 0xdc00 + (code & 0x3ff);
    }
    at += code === undefined ? 1 : widthOf(code);
  }
  return Buffer.from(units.buffer, 0, 2 * length).toString('utf16le');
}

export const characterOfByte = (byte: number): string => String.fromCharCode(byte < 0x80 ? byte : STRAY_BASE + byte);

/** Stray bytes that were put side by side may make a character again. */
export const mended = (text: string): string => (isValidUtf8(text) ? text : stringOf(bytesOf(text)));

/** Go's `len`. */
export const byteLength = (text: string): number =>
  isValidUtf8(text) ? Buffer.byteLength(text) : bytesOf(text).length;

/** Go's `text[start:end]`, for offsets that are in range. */
export const byteSlice = (text: string, start: number, end?: number): string =>
  Buffer.byteLength(text) === text.length ? text.slice(start, end) : stringOf(bytesOf(text).subarray(start, end));
