/** Follows `format.go` of Go's `fmt`. Each function gives `undefined` for a verb that does not suit its type. */
import { bytesOf } from '../../bytes.ts';
import { checkLength } from '../../limits.ts';
import type { Integer } from '../../values.ts';
import { canBackquote, quote } from '../go/strconv.ts';
import { characterOf, isPrint } from '../go/unicode.ts';
import { formatFloat } from './floats.ts';

/** One directive, such as `%-8.2f`. */
export interface Directive {
  readonly verb: string;
  readonly plus: boolean;
  readonly minus: boolean;
  readonly sharp: boolean;
  readonly space: boolean;
  readonly zero: boolean;
  /** `%#v` */
  readonly isGoSyntax: boolean;
  /** `%+v` */
  readonly namesFields: boolean;
  readonly width: number;
  readonly precision: number | undefined;
}

/** The offset after the first `count` characters, and how many there were. */
function advance(text: string, count: number): { end: number; counted: number } {
  let [end, counted] = [0, 0];
  for (; end < text.length && counted < count; counted++) end += (text.codePointAt(end) ?? 0) > 0xffff ? 2 : 1;
  return { end, counted };
}

export function pad(text: string, { width, minus, zero }: Directive, mayUseZeros = true): string {
  const missing = width - advance(text, width).counted;
  return minus ? text + ' '.repeat(missing) : (zero && mayUseZeros ? '0' : ' ').repeat(missing) + text;
}

const signOf = (isNegative: boolean, { plus, space }: Directive): string =>
  isNegative ? '-' : plus ? '+' : space ? ' ' : '';

const BASES: Readonly<Record<string, number>> = { v: 10, d: 10, b: 2, o: 8, O: 8, x: 16, X: 16 };

export function formatInteger({ value, type }: Integer, directive: Directive): string | undefined {
  const { verb, sharp, precision } = directive;
  if (verb === 'v' && directive.isGoSyntax && type.kind.startsWith('u'))
    return inBase(value, 16, { ...directive, sharp: true });
  if (verb === 'c') return pad(characterOf(value), directive);
  if (verb === 'q') return pad(quote(characterOf(value), "'", directive.plus), directive);
  if (verb !== 'U') return BASES[verb] ? inBase(value, BASES[verb], directive) : undefined;
  const code = BigInt.asUintN(64, value).toString(16).toUpperCase();
  const character = characterOf(value);
  const isShown = sharp && character.codePointAt(0) === Number(value) && isPrint(character);
  return pad(
    `U+${code.padStart(Math.max(precision ?? 0, 4), '0')}${isShown ? ` '${character}'` : ''}`,
    directive,
    false,
  );
}

function inBase(value: bigint, base: number, directive: Directive): string {
  const { verb, width, precision, zero, minus } = directive;
  if (precision === 0 && value === 0n) return pad('', directive, false);
  const sign = signOf(value < 0n, directive);
  const least = precision ?? (zero && !minus ? width - sign.length : 0);
  let digits = (value < 0n ? -value : value).toString(base).padStart(least, '0');
  if (directive.sharp) digits = ({ 2: '0b', 8: digits[0] === '0' ? '' : '0', 16: '0x' }[base] ?? '') + digits;
  return pad(sign + (verb === 'O' ? '0o' : '') + (verb === 'X' ? digits.toUpperCase() : digits), directive, false);
}

export function formatNumber(value: number, directive: Directive): string | undefined {
  const { verb, precision, width } = directive;
  if (!'vbgGxXfFeE'.includes(verb)) return undefined;
  const sign = signOf(value < 0 || Object.is(value, -0), directive);
  if (!Number.isFinite(value)) return pad(Number.isNaN(value) ? `${sign}NaN` : `${sign || '+'}Inf`, directive, false);
  const format = verb === 'v' ? 'g' : verb.toLowerCase();
  let text = formatFloat(Math.abs(value), format, precision);
  if (directive.sharp && format !== 'b') text = withPoint(text, format === 'g' ? (precision ?? 6) : 0);
  if (verb === 'E' || verb === 'G') text = text.toUpperCase();
  return pad(sign + (directive.zero && !directive.minus ? text.padStart(width - sign.length, '0') : text), directive);
}

/** With `#`, a float keeps its point and its zeros at the end. */
function withPoint(text: string, digits: number): string {
  const [number = '', exponent] = text.split('e');
  const significant = number === '0' ? 1 : number.replace('.', '').replace(/^0+/, '').length;
  const zeros = '0'.repeat(Math.max(digits - significant, 0));
  return `${number}${number.includes('.') ? '' : '.'}${zeros}${exponent ? `e${exponent}` : ''}`;
}

export function formatString(text: string, directive: Directive): string | undefined {
  const { verb, precision } = directive;
  if (verb === 'x' || verb === 'X') return inHex(bytesOf(text).subarray(0, precision), directive);
  if (!'vsq'.includes(verb)) return undefined;
  const kept = precision === undefined ? text : text.slice(0, advance(text, precision).end);
  if (verb === 's' || (verb === 'v' && !directive.isGoSyntax)) return pad(kept, directive);
  return pad(directive.sharp && canBackquote(kept) ? `\`${kept}\`` : quote(kept, '"', directive.plus), directive);
}

function inHex(bytes: Buffer, directive: Directive): string {
  const prefix = directive.sharp && bytes.length ? '0x' : '';
  checkLength(bytes.length * (directive.space ? 3 + prefix.length : 2));
  const hex = bytes.toString('hex');
  const text = prefix + (directive.space ? hex.replace(/..(?!$)/g, `$& ${prefix}`) : hex);
  return pad(directive.verb === 'X' ? text.toUpperCase() : text, directive);
}
