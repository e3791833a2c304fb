/** Follows `date.go` of Sprig. The local time zone is UTC, as it is in a cluster. */
import { CallError } from '../../errors.ts';
import { type Call, fn } from '../../function.ts';
import { type GoFunction, INT, INT64, Integer, type Value } from '../../values.ts';
import { clamped, formatDuration, HOUR, MINUTE, magnitude, parseDuration, rounded, SECOND } from './time/duration.ts';
import { type Instant, secondsOf, unitsOf, ZERO } from './time/instant.ts';
import { parseTime } from './time/parse.ts';
import { format, now, TIME_TYPE, Time } from './time/value.ts';
import { UTC, zoneAt } from './time/zone.ts';

const HTML_LAYOUT = '2006-01-02';
const STEPS_PER_ZONE = 100;
const DAY = 24n * HOUR;
const ROUND_UNITS = Object.entries({ y: 365n * DAY, mo: 30n * DAY, d: DAY, h: HOUR, m: MINUTE, s: SECOND });

/** Anything but a time or an integer means now, even a number from the values, which is a float. */
function instantIn(value: Value, call: Call): Instant {
  if (value instanceof Time) return value;
  const isSeconds = value instanceof Integer && (value.type === INT || value.type === INT64);
  return isSeconds ? { nanoseconds: value.value * SECOND, zone: UTC } : now(call);
}

function date(layout: string, value: Value, location: string, call: Call): string {
  const instant = instantIn(value, call);
  if (location) call.spend(STEPS_PER_ZONE);
  return format({ nanoseconds: instant.nanoseconds, zone: zoneAt(location, secondsOf(instant)) }, layout, call);
}

const since = ({ nanoseconds }: Instant, call: Call): bigint => clamped(now(call).nanoseconds - nanoseconds);

const int64In = (value: Value): bigint => (value instanceof Integer && value.type === INT64 ? value.value : 0n);

/** Sprig ignores the error of `ParseInt`, which gives the nearest `int64` for a number that is too large. */
function decimalIn(text: string): bigint {
  const [, sign, digits] = /^([-+]?)0*(?!0)(\d{1,20})\d*$/.exec(text) ?? [];
  return digits ? clamped(BigInt(sign + digits)) : 0n;
}

function durationRound(value: Value, call: Call): string {
  const given = typeof value === 'string' ? (parseDuration(value) ?? 0n) : int64In(value);
  const span = magnitude(value instanceof Time ? since(value, call) : given);
  const found = ROUND_UNITS.find(([, unit]) => span > unit);
  return found ? `${span / found[1]}${found[0]}` : '0s';
}

function refuse(message: string): never {
  throw new CallError(message);
}

const modifier = (otherwise: () => bigint) =>
  fn(['string', TIME_TYPE], (text, time, call) => {
    call.spend(text.length / 2);
    return (time as Time).plus(parseDuration(text) ?? otherwise());
  });

const parser = (otherwise: () => Instant) =>
  fn(['string', 'string'], (layout, text, call) => {
    call.spend(5 + 2 * layout.length);
    return new Time(parseTime(layout, text) ?? otherwise());
  });

const dateInZone = fn(['string', 'any', 'string'], date);
const dateModify = modifier(() => 0n);
const mustDateModify = modifier(() => refuse('the duration is malformed'));

export const TIME: Readonly<Record<string, GoFunction>> = {
  now: fn([], now),
  date: fn(['string', 'any'], (layout, value, call) => date(layout, value, '', call)),
  dateInZone,
  date_in_zone: dateInZone,
  htmlDate: fn(['any'], (value, call) => date(HTML_LAYOUT, value, '', call)),
  htmlDateInZone: fn(['any', 'string'], (value, location, call) => date(HTML_LAYOUT, value, location, call)),
  dateModify,
  date_modify: dateModify,
  mustDateModify,
  must_date_modify: mustDateModify,
  toDate: parser(() => ZERO),
  mustToDate: parser(() => refuse('the date does not fit the layout')),
  unixEpoch: fn([TIME_TYPE], (time) => String(unitsOf(time as Time, SECOND))),
  ago: fn(['any'], (value, call) => formatDuration(rounded(since(instantIn(value, call), call), SECOND))),
  duration: fn(['any'], (value) =>
    formatDuration(BigInt.asIntN(64, (typeof value === 'string' ? decimalIn(value) : int64In(value)) * SECOND)),
  ),
  durationRound: fn(['any'], (value, call) => {
    if (typeof value === 'string') call.spend(value.length / 2);
    return durationRound(value, call);
  }),
};
