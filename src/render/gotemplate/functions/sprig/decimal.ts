/** Follows `shopspring/decimal`, through which `addf 0.1 0.2` is 0.3. */
import { CallError } from '../../errors.ts';
import type { Call } from '../../function.ts';

/** `digits` times ten to the power of `exponent`. */
interface Decimal {
  readonly digits: bigint;
  readonly exponent: number;
}

export type Operation = (a: Decimal, b: Decimal) => Decimal;

const DIVISION_PLACES = 16;

function decimalOf(value: number): Decimal {
  if (!Number.isFinite(value)) throw new CallError('a number is not finite');
  const [mantissa = '', exponent] = value.toExponential().split('e');
  const [whole = '', fraction = ''] = mantissa.split('.');
  return { digits: BigInt(whole + fraction), exponent: Number(exponent) - fraction.length };
}

const scaled = (digits: bigint, places: number): bigint => (places > 0 ? digits * 10n ** BigInt(places) : digits);
const abs = (value: bigint): bigint => (value < 0n ? -value : value);

export const add: Operation = (a, b) => ({
  digits: scaled(a.digits, a.exponent - b.exponent) + scaled(b.digits, b.exponent - a.exponent),
  exponent: Math.min(a.exponent, b.exponent),
});

export const subtract: Operation = (a, b) => add(a, { ...b, digits: -b.digits });

export const multiply: Operation = (a, b) => ({ digits: a.digits * b.digits, exponent: a.exponent + b.exponent });

/** A half rounds away from zero. */
export const divide: Operation = (a, b) => {
  if (b.digits === 0n) throw new CallError('it divides by zero');
  const shift = a.exponent - b.exponent + DIVISION_PLACES;
  const [dividend, divisor] = [scaled(abs(a.digits), shift), scaled(abs(b.digits), -shift)];
  const quotient = (2n * dividend + divisor) / (2n * divisor);
  return { digits: a.digits < 0n === b.digits < 0n ? quotient : -quotient, exponent: -DIVISION_PLACES };
};

export function calculate(operation: Operation, operands: readonly number[], call: Call): number {
  // Each operand can add some hundred digits, which every later step works through.
  const decimals = operands.map(decimalOf);
  call.spend(decimals.length * decimals.reduce((steps, { exponent }) => steps + 1 + Math.abs(exponent) / 50, 0));
  const { digits, exponent } = decimals.reduce(operation);
  return Number(`${digits}e${exponent}`);
}
