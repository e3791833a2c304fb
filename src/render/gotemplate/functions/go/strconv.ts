/** Go's `strconv`. The parsers give `undefined` for a text that Go refuses. */
import { isValidUtf8 } from '../../bytes.ts';
import { Declined } from '../../errors.ts';
import { checkLength } from '../../limits.ts';

const LETTERS: Readonly<Record<string, string>> = {
  '\x07': 'a',
  '\b': 'b',
  '\f': 'f',
  '\n': 'n',
  '\r': 'r',
  '\t': 't',
  '\v': 'v',
  '\\': '\\',
};
const NOT_PLAIN = /["'\\]|[^ -~]/gu;
const NOT_PRINTABLE = /["'\\]|[^\p{L}\p{M}\p{N}\p{P}\p{S} ]/gu;

function escaped(character: string): string {
  const code = character.codePointAt(0) ?? 0;
  if (character in LETTERS) return `\\${LETTERS[character]}`;
  if (code < 0x80 || !isValidUtf8(character)) return `\\x${(code & 0xff).toString(16).padStart(2, '0')}`;
  return code < 0x10000 ? `\\u${code.toString(16).padStart(4, '0')}` : `\\U${code.toString(16).padStart(8, '0')}`;
}

/** Follows `Quote`, `QuoteRune` and their forms for ASCII. */
export function quote(text: string, mark: '"' | "'" = '"', isAsciiOnly = false): string {
  if (!/["'\\]|[^ -~]/.test(text)) return mark + text + mark;
  let length = text.length;
  const spell = (character: string) => {
    if (character === '"' || character === "'") return character === mark ? `\\${mark}` : character;
    const spelled = escaped(character);
    length += spelled.length - 1;
    checkLength(length);
    return spelled;
  };
  // Piece by piece, since `replace` gathers all matches before it asks about the first.
  const pattern = isAsciiOnly ? NOT_PLAIN : NOT_PRINTABLE;
  return mark + text.replace(/.{1,10000}/gsu, (piece) => piece.replace(pattern, spell)) + mark;
}

export const canBackquote = (text: string): boolean => !/[`\ufeff]|[^\t -~\x80-\uffff]/.test(text) && isValidUtf8(text);

const PREFIXES = { 8: '0o', 10: '' };
const PREFIXED = /^(?:(0x)([\da-f]+)|(0o)([0-7]+)|(0b)([01]+)|(0)([0-7]+)|()(0|[1-9]\d*))$/i;

function withoutUnderscores(text: string): string {
  if (text.length <= 10_000) return text.replaceAll('_', '');
  if (/^[\w.+-]+$/.test(text)) throw new Declined('a number of more than 10,000 digits');
  return '';
}

/** Follows `ParseInt`, but for the range: a number that is beyond 64 bits is only certain to stay beyond them. */
export function parseInteger(text: string, base: 0 | 8 | 10): bigint | undefined {
  let digits = text.replace(/^[-+]/, '');
  let prefix = base ? PREFIXES[base] : '';
  if (base === 0) {
    if (/^_|__|_$|^0_[box]/i.test(digits)) return undefined;
    const [, written, rest] = PREFIXED.exec(withoutUnderscores(digits))?.filter((part) => part !== undefined) ?? [];
    if (written === undefined || rest === undefined) return undefined;
    [prefix, digits] = [written === '0' ? '0o' : written, rest];
  } else if (!(base === 8 ? /^[0-7]+$/ : /^\d+$/).test(digits)) return undefined;
  const magnitude = BigInt(`${prefix}0${digits.replace(/^0+/, '').slice(0, 65)}`);
  return text[0] === '-' ? -magnitude : magnitude;
}

/** Follows `ParseFloat`. */
export function parseFloat64(text: string): number | undefined {
  if (/^nan$/i.test(text)) return Number.NaN;
  if (/^[-+]?inf(?:inity)?$/i.test(text)) return text[0] === '-' ? -Infinity : Infinity;
  if (/^[-+]?0x[\da-f_.]+p[-+]?[\d_]+$/i.test(text)) throw new Declined('a float in hexadecimal');
  if (/(?<!\d)_|_(?!\d)/.test(text)) return undefined;
  const plain = withoutUnderscores(text);
  const value = /^[-+]?(?:\d+(?:\.\d*)?|\.\d+)(?:e[-+]?\d+)?$/i.test(plain) ? Number(plain) : Number.NaN;
  return Number.isFinite(value) ? value : undefined;
}
