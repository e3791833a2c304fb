/** A text that cannot be decoded is no error to Sprig: it gives Go's message in place of the result. */
import { bytesOf, stringOf } from '../../bytes.ts';
import { fn } from '../../function.ts';
import type { GoFunction } from '../../values.ts';
import { slow } from '../charges.ts';
import { toLatin1 } from '../go/unicode.ts';

const BASE32 = 'ABCDEFGHIJKLMNOPQRSTUVWXYZ234567';

function countOutsideLineBreaks(bytes: string, end: number): number {
  let count = 0;
  for (let at = 0; at < end; at++) if (bytes[at] !== '\n' && bytes[at] !== '\r') count++;
  return count;
}

/** Follows `decodeQuantum` of `encoding/base64`, for the offset that it reports. */
function faultInBase64(bytes: string): number | undefined {
  const stop = bytes.search(/[^A-Za-z\d+/\r\n]/);
  const pending = countOutsideLineBreaks(bytes, stop < 0 ? bytes.length : stop) % 4;
  if (stop < 0) return pending ? bytes.length - pending : undefined;
  if (bytes[stop] !== '=' || pending < 2) return stop;
  const after = (at: number) => at + 1 + bytes.slice(at + 1).search(/[^\r\n]|$/);
  let next = after(stop);
  if (pending === 2) {
    if (bytes[next] !== '=') return next === bytes.length ? next : next - 1;
    next = after(next);
  }
  return next < bytes.length ? next : undefined;
}

function b64dec(text: string): string {
  const fault = faultInBase64(toLatin1(text));
  return fault === undefined ? stringOf(Buffer.from(text, 'base64')) : `illegal base64 data at input byte ${fault}`;
}

/** Cuts a stream of bits into groups of another width. What is left over is dropped, or filled up with zeros. */
function regroup(groups: Iterable<number>, from: number, to: number, fills: boolean): number[] {
  const result: number[] = [];
  let [bits, count] = [0, 0];
  for (const group of groups) {
    bits = (bits << from) | group;
    for (count += from; count >= to; count -= to) result.push((bits >> (count - to)) & ((1 << to) - 1));
  }
  if (fills && count) result.push((bits << (to - count)) & ((1 << to) - 1));
  return result;
}

function b32enc(text: string): string {
  const letters = regroup(bytesOf(text), 8, 5, true).map((digit) => BASE32[digit]);
  return letters.join('').padEnd(Math.ceil(letters.length / 8) * 8, '=');
}

/** Follows `decode` of `encoding/base32`, for the offset that it reports. */
function faultInBase32(bytes: string, stop: number): number | undefined {
  const [pending, left] = [stop % 8, bytes.length - stop - 1];
  if (stop === bytes.length) return pending ? stop - pending : undefined;
  if (bytes[stop] !== '=' || pending < 2 || left >= 8) return stop;
  if (left + pending < 7) return bytes.length;
  const unpadded = bytes.slice(stop + 1, stop + 8 - pending).search(/[^=]/);
  if (unpadded >= 0) return stop + unpadded;
  return pending === 3 || pending === 6 ? stop : undefined;
}

function b32dec(text: string): string {
  const bytes = toLatin1(text).replace(/[\r\n]+/g, '');
  const stop = bytes.search(/[^A-Z2-7]|$/);
  const fault = faultInBase32(bytes, stop);
  if (fault !== undefined) return `illegal base32 data at input byte ${fault}`;
  const digits = Array.from(bytes.slice(0, stop), (letter) => BASE32.indexOf(letter));
  return stringOf(Buffer.from(regroup(digits, 5, 8, false)));
}

export const ENCODINGS: Readonly<Record<string, GoFunction>> = {
  b64enc: fn(['string'], (text) => bytesOf(text).toString('base64')),
  b64dec: fn(['string'], b64dec),
  b32enc: slow(fn(['string'], b32enc)),
  b32dec: slow(fn(['string'], b32dec)),
};
