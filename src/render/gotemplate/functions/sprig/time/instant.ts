import { Declined } from '../../../errors.ts';
import { magnitude, SECOND } from './duration.ts';
import { UTC, type Zone } from './zone.ts';

export interface Instant {
  /** Since 1970. */
  readonly nanoseconds: bigint;
  readonly zone: Zone;
}

export const MONTHS = 'January February March April May June July August September October November December'.split(
  ' ',
);
export const WEEKDAYS = 'Sunday Monday Tuesday Wednesday Thursday Friday Saturday'.split(' ');

/** Go's zero time, the start of the year 1. */
export const ZERO: Instant = { nanoseconds: -62_135_596_800n * SECOND, zone: UTC };

/** About 250,000 years, which is within the range of `Date`. */
const MAX_SECONDS = 8_000_000_000_000n;

/** It is never negative, unlike what `%` gives. */
export const remainder = (value: bigint, unit: bigint): bigint => ((value % unit) + unit) % unit;

export const unitsOf = ({ nanoseconds }: Instant, unit: bigint): bigint =>
  (nanoseconds - remainder(nanoseconds, unit)) / unit;

const tooFar = () => new Declined('a date that is more than 250,000 years away');

export function secondsOf(instant: Instant): number {
  const seconds = unitsOf(instant, SECOND);
  if (magnitude(seconds) > MAX_SECONDS) throw tooFar();
  return Number(seconds);
}

/** A date and a time of day. The month and the day count from 1. */
export type Calendar = Record<'year' | 'month' | 'day' | 'hour' | 'minute' | 'second' | 'nanosecond', number>;

export type FullCalendar = Calendar & Record<'weekday' | 'yearDay', number>;

export function calendarOf(instant: Instant): FullCalendar {
  const date = new Date((secondsOf(instant) + instant.zone.offset) * 1000);
  return {
    year: date.getUTCFullYear(),
    month: date.getUTCMonth() + 1,
    day: date.getUTCDate(),
    hour: date.getUTCHours(),
    minute: date.getUTCMinutes(),
    second: date.getUTCSeconds(),
    nanosecond: Number(remainder(instant.nanoseconds, SECOND)),
    weekday: date.getUTCDay(),
    yearDay: (date.getTime() - new Date(date).setUTCMonth(0, 1)) / 86_400_000 + 1,
  };
}

/** Follows `time.Date`: a part that is out of range carries over. */
export function instantOf({ year, month, day, hour, minute, second, nanosecond }: Calendar, zone: Zone): Instant {
  const midnight = new Date(0).setUTCFullYear(year, month - 1, day) / 1000;
  if (Number.isNaN(midnight)) throw tooFar();
  const seconds = midnight + hour * 3600 + minute * 60 + second - zone.offset;
  return { nanoseconds: BigInt(seconds) * SECOND + BigInt(nanosecond), zone };
}
