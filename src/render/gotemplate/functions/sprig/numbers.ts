import { CallError, Declined } from '../../errors.ts';
import { type Call, fn, variadic } from '../../function.ts';
import { checkCount } from '../../limits.ts';
import { show } from '../../show.ts';
import { type GoFunction, type GoType, int, int64, Slice } from '../../values.ts';
import { parseInteger } from '../go/strconv.ts';
import { inRangeOrZero, MIN_INT64, toFloat64, toInt64 } from './cast.ts';
import { add, calculate, divide, multiply, type Operation, subtract } from './decimal.ts';

const INT_LIST: GoType = { name: '[]int' };

const overIntegers = (step: (a: bigint, b: bigint) => bigint): GoFunction =>
  variadic(['any'], 'any', (first, rest) => int64(rest.map(toInt64).reduce(step, toInt64(first))));

const overFloats = (step: (a: number, b: number) => number): GoFunction =>
  variadic(['any'], 'any', (first, rest) => rest.map(toFloat64).reduce(step, toFloat64(first)));

const overDecimals = (operation: Operation): GoFunction =>
  variadic(['any'], 'any', (first, rest, call) => calculate(operation, [first, ...rest].map(toFloat64), call));

const dividing = (step: (a: bigint, b: bigint) => bigint): GoFunction =>
  fn(['any', 'any'], (a, b) => {
    if (toInt64(b) === 0n) throw new CallError('it divides by zero');
    return int64(step(toInt64(a), toInt64(b)));
  });

/** Sprig ignores the error of `Atoi`, which comes with the nearest `int` for a number that is too large. */
function atoi(text: string): bigint {
  // Go gives up at the digit that overflows, and never sees what follows it.
  const leading = parseInteger(/^[-+]?\d+/.exec(text)?.[0] ?? '', 10) ?? 0n;
  const value = leading >= 2n ** 64n || leading <= -(2n ** 64n) ? leading : (parseInteger(text, 10) ?? 0n);
  return value < MIN_INT64 ? MIN_INT64 : value > ~MIN_INT64 ? ~MIN_INT64 : value;
}

/** Go's `Pow` squares and multiplies, and so rounds in its own way. */
function powerOfTen(exponent: number): number {
  if (Math.abs(exponent) > 300) throw new Declined('rounding to more than 300 places');
  let power = 1;
  for (let [bits, square] = [Math.abs(exponent), 10]; bits; bits >>= 1, square *= square) if (bits & 1) power *= square;
  return exponent < 0 ? 1 / power : power;
}

function round(value: number, places: number, threshold = 0.5): number {
  const power = powerOfTen(places);
  const shifted = power * value;
  return (shifted % 1 >= threshold ? Math.ceil(shifted) : Math.floor(shifted)) / power;
}

function untilStep(start: number, stop: number, step: number, call: Call): number[] {
  const length = step === 0 ? 0 : Math.max(Math.ceil((stop - start) / step), 0);
  checkCount(length);
  if (length && ![start, stop, step, stop - start].every(Number.isSafeInteger))
    throw new Declined('a sequence of integers beyond 53 bits');
  call.spend(length / 2);
  return Array.from({ length }, (_, at) => start + at * step);
}

function seq(bounds: number[], call: Call): string {
  if (bounds.length < 1 || bounds.length > 3) return '';
  const [start = 1, end = 1] = [bounds.length > 1 ? bounds[0] : 1, bounds.at(-1)];
  const direction = end < start ? -1 : 1;
  return untilStep(start, end + direction, bounds.length === 3 ? (bounds[1] ?? 0) : direction, call).join(' ');
}

const intList = (numbers: number[]): Slice => new Slice(numbers.map(int), INT_LIST);

// `Math.max` and `Math.min` take no `bigint`.
const max = overIntegers((a, b) => (b - a > 0n ? b : a));
const min = overIntegers((a, b) => (b - a < 0n ? b : a));

export const NUMBERS: Readonly<Record<string, GoFunction>> = {
  atoi: fn(['string'], (text) => int(atoi(text))),
  int: fn(['any'], (value) => int(toInt64(value))),
  int64: fn(['any'], (value) => int64(toInt64(value))),
  float64: fn(['any'], toFloat64),
  toDecimal: fn(['any'], (value) => int64(inRangeOrZero(parseInteger(show(value), 8)))),
  add1: fn(['any'], (value) => int64(toInt64(value) + 1n)),
  add: variadic([], 'any', (values) => int64(values.reduce<bigint>((sum, value) => sum + toInt64(value), 0n))),
  sub: fn(['any', 'any'], (a, b) => int64(toInt64(a) - toInt64(b))),
  mul: overIntegers((a, b) => BigInt.asIntN(64, a * b)),
  div: dividing((a, b) => a / b),
  mod: dividing((a, b) => a % b),
  max,
  biggest: max,
  min,
  add1f: fn(['any'], (value, call) => calculate(add, [toFloat64(value), 1], call)),
  addf: variadic([], 'any', (values, call) => calculate(add, [0, ...values.map(toFloat64)], call)),
  subf: overDecimals(subtract),
  mulf: overDecimals(multiply),
  divf: overDecimals(divide),
  // In Go an infinity wins even over NaN.
  maxf: overFloats((a, b) => (a === Infinity || b === Infinity ? Infinity : Math.max(a, b))),
  minf: overFloats((a, b) => (a === -Infinity || b === -Infinity ? -Infinity : Math.min(a, b))),
  ceil: fn(['any'], (value) => Math.ceil(toFloat64(value))),
  floor: fn(['any'], (value) => Math.floor(toFloat64(value))),
  round: variadic(['any', 'int'], 'float64', (value, places, [threshold]) =>
    round(toFloat64(value), places, threshold),
  ),
  until: fn(['int'], (count, call) => intList(untilStep(0, count, count < 0 ? -1 : 1, call))),
  untilStep: fn(['int', 'int', 'int'], (start, stop, step, call) => intList(untilStep(start, stop, step, call))),
  seq: variadic([], 'int', seq),
};
