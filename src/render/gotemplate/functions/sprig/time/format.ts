/** Go's layouts, which spell out the time `Mon Jan 2 15:04:05 MST 2006`. */
import { Declined } from '../../../errors.ts';
import { calendarOf, type FullCalendar, type Instant, MONTHS, WEEKDAYS } from './instant.ts';
import type { Zone } from './zone.ts';

/** Follows `nextStdChunk`. */
export const ELEMENT =
  /(January|Monday|(?:Jan|Mon)(?![a-z])|MST|0[1-6]|002|15|2006|_2(?!006)|__2|[1-5]|PM|pm|[-Z]07(?:0000|:00:00|00|:00)?|[.,](?:0+|9+)(?!\d))/g;

const padded = (value: number, width = 2): string =>
  (value < 0 ? '-' : '') + String(Math.abs(value)).padStart(width, '0');

const WRITERS: Readonly<Record<string, (calendar: FullCalendar) => string | number | undefined>> = {
  '2006': ({ year }) => padded(year, 4),
  '06': ({ year }) => padded(Math.abs(year) % 100),
  January: ({ month }) => MONTHS[month - 1],
  Jan: ({ month }) => MONTHS[month - 1]?.slice(0, 3),
  '1': ({ month }) => month,
  '01': ({ month }) => padded(month),
  Monday: ({ weekday }) => WEEKDAYS[weekday],
  Mon: ({ weekday }) => WEEKDAYS[weekday]?.slice(0, 3),
  '2': ({ day }) => day,
  _2: ({ day }) => String(day).padStart(2),
  '02': ({ day }) => padded(day),
  __2: ({ yearDay }) => String(yearDay).padStart(3),
  '002': ({ yearDay }) => padded(yearDay, 3),
  '15': ({ hour }) => padded(hour),
  '3': ({ hour }) => hour % 12 || 12,
  '03': ({ hour }) => padded(hour % 12 || 12),
  '4': ({ minute }) => minute,
  '04': ({ minute }) => padded(minute),
  '5': ({ second }) => second,
  '05': ({ second }) => padded(second),
  PM: ({ hour }) => (hour < 12 ? 'AM' : 'PM'),
  pm: ({ hour }) => (hour < 12 ? 'am' : 'pm'),
};

/** Follows `Time.Format`. */
export function formatTime(instant: Instant, layout: string): string {
  const calendar = calendarOf(instant);
  return layout.replace(ELEMENT, (element) => {
    const write = WRITERS[element];
    if (write) return String(write(calendar));
    if (element === 'MST') return abbreviationOf(instant.zone);
    return /^[.,]/.test(element) ? fractionOf(calendar.nanosecond, element) : offsetOf(instant.zone, element);
  });
}

function abbreviationOf(zone: Zone): string {
  if (zone.abbreviation === undefined) throw new Declined('the abbreviation of a time zone');
  return zone.abbreviation || offsetOf(zone, '-0700');
}

function fractionOf(nanosecond: number, element: string): string {
  const text = element[0] + padded(nanosecond, 9).slice(0, element.length - 1);
  return element[1] === '9' ? text.replace(/[.,]?0*$/, '') : text;
}

function offsetOf({ offset }: Zone, element: string): string {
  if (element[0] === 'Z' && offset === 0) return 'Z';
  const size = Math.abs(offset);
  const parts = [size / 3600, (size / 60) % 60, size % 60].map((part) => padded(Math.floor(part)));
  return (offset < 0 ? '-' : '+') + element.slice(1).replace(/\d\d/g, () => parts.shift() ?? '');
}
