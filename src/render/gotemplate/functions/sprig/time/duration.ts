/** Go's `time.Duration`, which counts nanoseconds in 64 bits. */
import { type Functions, fn, functionsOf } from '../../../function.ts';
import { Integer, type IntegerType, int64, type Value } from '../../../values.ts';

export const SECOND = 1_000_000_000n;
export const MINUTE = 60n * SECOND;
export const HOUR = 60n * MINUTE;

const LIMIT = 2n ** 63n;
const UNITS = new Map(
  Object.entries({ ns: 1n, us: 1000n, µs: 1000n, μs: 1000n, ms: 1_000_000n, s: SECOND, m: MINUTE, h: HOUR }),
);
const PART = /(?=\.?\d)0*(\d{0,19})(?:\.(\d*))?([^\d.]+)/gy;

/** Follows `ParseDuration`. That of `kube/duration.ts` gives a float, which cannot hold every nanosecond. */
export function parseDuration(text: string): bigint | undefined {
  const unsigned = text.replace(/^[-+]/, '');
  if (unsigned === '0') return 0n;
  let [total, length] = [0n, 0];
  for (const [part, whole = '', fraction = '', name = ''] of unsigned.matchAll(PART)) {
    const unit = UNITS.get(name);
    if (!unit) return undefined;
    const digits = fraction.slice(0, 18);
    total += BigInt(whole) * unit + BigInt(Math.trunc(Number(digits) * (Number(unit) / 10 ** digits.length)));
    length += part.length;
  }
  if (text[0] === '-') total = -total;
  return length && length === unsigned.length && total === clamped(total) ? total : undefined;
}

/** The nearest that a duration can hold. */
export const clamped = (span: bigint): bigint => (span < -LIMIT ? -LIMIT : span < LIMIT ? span : LIMIT - 1n);

export const magnitude = (span: bigint): bigint => (span < 0n ? -span : span);

/** Halves go away from zero. */
export const rounded = (span: bigint, unit: bigint): bigint =>
  unit > 0n ? clamped(((2n * span + (span < 0n ? -unit : unit)) / (2n * unit)) * unit) : span;

/** `1h0m30.5s` */
export function formatDuration(span: bigint): string {
  if (span < 0n) return `-${formatDuration(-span)}`;
  if (span < 1000n) return span ? `${span}ns` : '0s';
  if (span < SECOND) return span < 1_000_000n ? `${Number(span) / 1e3}µs` : `${Number(span) / 1e6}ms`;
  const seconds = (Number(span % MINUTE) / 1e9).toFixed(9).replace(/\.?0+$/, '');
  return `${span < HOUR ? '' : `${span / HOUR}h`}${span < MINUTE ? '' : `${(span % HOUR) / MINUTE}m`}${seconds}s`;
}

export const DURATION: IntegerType = {
  name: 'time.Duration',
  kind: 'int64',
  get methods() {
    return METHODS;
  },
};

export const durationOf = (span: bigint): Integer => new Integer(clamped(span), DURATION);

const getter = (get: (span: bigint) => Value) => fn([DURATION], get);
const inUnits = (unit: bigint) => getter((span) => Number(span / unit) + Number(span % unit) / Number(unit));

const METHODS: Functions = functionsOf({
  // Printing calls this one without converting its receiver.
  String: fn(['any'], (self) => formatDuration((self as Integer).value)),
  Hours: inUnits(HOUR),
  Minutes: inUnits(MINUTE),
  Seconds: inUnits(SECOND),
  Milliseconds: getter((span) => int64(span / 1_000_000n)),
  Microseconds: getter((span) => int64(span / 1000n)),
  Nanoseconds: getter(int64),
  Abs: getter((span) => durationOf(magnitude(span))),
  Round: fn([DURATION, DURATION], (span, unit) => durationOf(rounded(span, unit))),
  Truncate: fn([DURATION, DURATION], (span, unit) => durationOf(unit > 0n ? span - (span % unit) : span)),
});
