/** Follows `strconv.FormatFloat`, for a finite float that is not negative. JavaScript rounds a tie up, Go to even. */
import { Declined } from '../../errors.ts';

/** The number is `0.digits` times ten to the power of `point`. Zero has no digits. */
interface Decimal {
  readonly digits: string;
  readonly point: number;
}

const ZERO: Decimal = { digits: '', point: 0 };

function binaryOf(value: number): { mantissa: bigint; exponent: number } {
  const [bits = 0n] = new BigUint64Array(Float64Array.of(value).buffer);
  const biased = Number(bits >> 52n);
  return { mantissa: BigInt.asUintN(52, bits) | (biased ? 1n << 52n : 0n), exponent: (biased || 1) - 1075 };
}

function shortest(value: number): Decimal {
  const [digits = '', exponent] = value.toExponential().split('e');
  return value ? { digits: digits.replace('.', ''), point: Number(exponent) + 1 } : ZERO;
}

function exact(value: number): Decimal {
  const { mantissa, exponent } = binaryOf(value);
  const digits = String(exponent < 0 ? mantissa * 5n ** BigInt(-exponent) : mantissa << BigInt(exponent));
  return value ? { digits: digits.replace(/0+$/, ''), point: digits.length + Math.min(exponent, 0) } : ZERO;
}

function rounded({ digits, point }: Decimal, count: number): Decimal {
  if (count < 0) return ZERO;
  if (count >= digits.length) return { digits, point };
  const [kept, rest] = [BigInt(digits.slice(0, count)), digits.slice(count)];
  const result = kept + (rest > '5' || (rest === '5' && kept % 2n) ? 1n : 0n);
  const text = String(result);
  return result ? { digits: text.replace(/0+$/, ''), point: point + text.length - count } : ZERO;
}

const signed = (exponent: number, width: number): string =>
  (exponent < 0 ? '-' : '+') + String(Math.abs(exponent)).padStart(width, '0');

function scientific({ digits, point }: Decimal, places: number): string {
  const fraction = places > 0 ? `.${digits.slice(1).padEnd(places, '0')}` : '';
  return `${digits[0] ?? '0'}${fraction}e${signed(digits ? point - 1 : 0, 2)}`;
}

function fixed({ digits, point }: Decimal, places: number): string {
  const whole = point > 0 ? digits.slice(0, point).padEnd(point, '0') : '0';
  const fraction = point < 0 ? '0'.repeat(-point) + digits : digits.slice(point);
  return places > 0 ? `${whole}.${fraction.padEnd(places, '0')}` : whole;
}

function general(value: number, precision: number | undefined): string {
  const decimal = precision === undefined ? shortest(value) : rounded(exact(value), precision || 1);
  const { digits, point } = decimal;
  const isFarFromOne = point - 1 < -4 || point - 1 >= (precision === undefined ? 6 : precision || 1);
  return isFarFromOne ? scientific(decimal, digits.length - 1) : fixed(decimal, digits.length - point);
}

/** `format` is a verb in lower case. */
export function formatFloat(value: number, format: string, precision: number | undefined): string {
  if (format === 'x') throw new Declined('a float in hexadecimal');
  if (format === 'g') return general(value, precision);
  if (format === 'b') {
    const { mantissa, exponent } = binaryOf(value);
    return `${mantissa}p${signed(exponent, 1)}`;
  }
  const [decimal, places] = [exact(value), precision ?? 6];
  return format === 'e'
    ? scientific(rounded(decimal, places + 1), places)
    : fixed(rounded(decimal, decimal.point + places), places);
}
