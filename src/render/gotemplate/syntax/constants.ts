/** Reads Go's literals. Each function gives `undefined` for what Go's `strconv` refuses. */
import { characterOfByte, mended } from '../bytes.ts';
import { int } from '../values.ts';
import type { Constant } from './tree.ts';

type Literal = Pick<Constant, 'value' | 'integer' | 'float'>;

const ESCAPE = /\\(x[\da-fA-F]{2}|u[\da-fA-F]{4}|U[\da-fA-F]{8}|[0-7]{3}|.)/s;
const ESCAPES = new RegExp(ESCAPE, 'gs');
const LETTERS: Readonly<Record<string, number>> = { a: 7, b: 8, t: 9, n: 10, v: 11, f: 12, r: 13, '\\': 92 };
const INTEGER = /^(?:0[xX](?:_?[\da-fA-F])+|0[oO]?(?:_?[0-7])+|0[bB](?:_?[01])+|0|[1-9](?:_?\d)*)$/;
const FLOAT = /^(?:\d(?:_?\d)*(?:\.(?:\d(?:_?\d)*)?)?|\.\d(?:_?\d)*)(?:[eE][-+]?\d(?:_?\d)*)?$/;
/** With so few digits, it needs no rounding. */
const HEX_FLOAT = /^[-+]?0x(?=\.?[\da-f])(?=.{1,13}p)([\da-f]*)(?:\.([\da-f]*))?p([-+]?\d{1,2})$/i;

/** The code that an escape stands for. Only `\u` and `\U` give a character; the others give a byte. */
function codeOf(escaped: string, quote: string): number | undefined {
  if (escaped.length === 1) return escaped === quote ? quote.charCodeAt(0) : LETTERS[escaped];
  const code = /^\d/.test(escaped) ? Number.parseInt(escaped, 8) : Number.parseInt(escaped.slice(1), 16);
  const isValid = /^u/i.test(escaped) ? code <= 0x10ffff && (code < 0xd800 || code > 0xdfff) : code <= 0xff;
  return isValid ? code : undefined;
}

/** Between quotes, Go replaces each byte that is not part of a UTF-8 character. */
const innerOf = (literal: string): string => literal.slice(1, -1).replace(/\p{Cs}/gu, '\ufffd');

export function unquote(literal: string): string | undefined {
  if (literal[0] === '`') return literal.slice(1, -1).replaceAll('\r', '');
  const inner = innerOf(literal);
  if (!inner.includes('\\')) return inner;
  let isValid = true;
  const text = inner.replace(ESCAPES, (_, escaped: string) => {
    const code = codeOf(escaped, '"');
    isValid &&= code !== undefined;
    return /^u/i.test(escaped) ? String.fromCodePoint(code ?? 0) : characterOfByte(code ?? 0);
  });
  return isValid ? mended(text) : undefined;
}

export function readCharacter(literal: string): Literal | undefined {
  const inner = innerOf(literal);
  const [whole, escaped] = ESCAPE.exec(inner) ?? [];
  const code =
    escaped && whole === inner ? codeOf(escaped, "'") : [...inner].length === 1 ? inner.codePointAt(0) : undefined;
  return code === undefined ? undefined : { value: int(code), integer: BigInt(code), float: code };
}

/** Complex numbers, and long floats in hexadecimal. */
export const isExoticNumber = (text: string): boolean =>
  /\d\.?i$|^[-+]?0x\.?[\da-f].*p[-+]?\d/i.test(text) && !HEX_FLOAT.test(text);

function readFloat(unsigned: string): number {
  const [, whole, fraction = '', exponent] = HEX_FLOAT.exec(unsigned) ?? [];
  if (exponent) return Number(`0x${whole}${fraction}`) * 2 ** (Number(exponent) - 4 * fraction.length);
  return FLOAT.test(unsigned) && /[.e]/i.test(unsigned) ? Number(unsigned.replaceAll('_', '')) : Number.NaN;
}

/** Follows `newNumber` and `idealConstant`. */
export function readNumber(text: string): Literal | undefined {
  const unsigned = text.replace(/^[-+]/, '');
  if (INTEGER.test(unsigned)) {
    const magnitude = BigInt(unsigned.replaceAll('_', '').replace(/^0(?=\d)/, '0o'));
    const integer = text[0] === '-' ? -magnitude : magnitude;
    // Go looks for an exponent in the text, and takes the digit of `-0xE` for one.
    const isFloat = unsigned !== text && /e/i.test(text);
    if (integer === BigInt.asIntN(64, integer))
      return { value: isFloat ? Number(integer) : int(integer), integer, float: Number(integer) };
    return unsigned === text && integer < 2n ** 64n ? { value: undefined, float: Number(integer) } : undefined;
  }
  const float = text[0] === '-' ? -readFloat(unsigned) : readFloat(unsigned);
  if (!Number.isFinite(float)) return undefined;
  return {
    value: float,
    float,
    integer: Number.isInteger(float) && Math.abs(float) < 2 ** 63 ? BigInt(float) : undefined,
  };
}
