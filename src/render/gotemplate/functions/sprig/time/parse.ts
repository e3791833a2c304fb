/** Follows `ParseInLocation` of Go's `time`, in UTC. */
import { ELEMENT } from './format.ts';
import { type Calendar, calendarOf, type Instant, instantOf, MONTHS, WEEKDAYS } from './instant.ts';
import { UTC, type Zone } from './zone.ts';

type Parsed = Partial<Calendar> & {
  yearDay?: number;
  isAfternoon?: boolean;
  isUtc?: boolean;
  offset?: number;
  abbreviation?: string;
};

/** What an element of a layout matches, and what that says. `undefined` is for a value that is out of range. */
type Reader = readonly [RegExp, (text: string) => Parsed | undefined];

const LOOSE = /^\d\d?/;
const FIXED = /^\d\d/;
const HOURS = '[-+]0*(?:1?\\d|2[0-3])(?!\\d)';
const ABBREVIATION = new RegExp(
  `^(?:UTC|ChST|MeST|GMT(?:${HOURS})?|(?=...)${HOURS}|(?:[A-Z]{3,4}T|WITA|[A-Z]{3})(?![A-Z]))`,
);

const number = (part: keyof Parsed, pattern: RegExp, min: number, max: number): Reader => [
  pattern,
  (text) => (Number(text) >= min && Number(text) <= max ? { [part]: Number(text) } : undefined),
];

const anyOf = (names: readonly string[], length?: number) =>
  new RegExp(`^(?:${names.map((name) => name.slice(0, length)).join('|')})`, 'i');

const monthNamed = (text: string): Parsed => ({
  month: MONTHS.findIndex((name) => name.toLowerCase().startsWith(text.toLowerCase())) + 1,
});

const half = (text: string): Parsed => ({ isAfternoon: /^p/i.test(text) });
const fraction = (text: string): Parsed => (text ? { nanosecond: Number(text.slice(1, 10).padEnd(9, '0')) } : {});
const OPTIONAL_FRACTION: Reader = [/^(?:[.,]\d+)?/, fraction];

const READERS: Readonly<Record<string, Reader>> = {
  '2006': number('year', /^\d{4}/, 0, 9999),
  '06': [/^[-+\d]\d/, (text) => ({ year: Number(text) + (Number(text) >= 69 ? 1900 : 2000) })],
  January: [anyOf(MONTHS), monthNamed],
  Jan: [anyOf(MONTHS, 3), monthNamed],
  '1': number('month', LOOSE, 1, 12),
  '01': number('month', FIXED, 1, 12),
  Monday: [anyOf(WEEKDAYS), () => ({})],
  Mon: [anyOf(WEEKDAYS, 3), () => ({})],
  '2': number('day', LOOSE, 0, 99),
  _2: number('day', /^ ?\d\d?/, 0, 99),
  '02': number('day', FIXED, 0, 99),
  __2: number('yearDay', /^ {0,2}\d{1,3}/, 0, 999),
  '002': number('yearDay', /^\d{3}/, 0, 999),
  '15': number('hour', LOOSE, 0, 23),
  '3': number('hour', LOOSE, 0, 12),
  '03': number('hour', FIXED, 0, 12),
  '4': number('minute', LOOSE, 0, 59),
  '04': number('minute', FIXED, 0, 59),
  '5': number('second', LOOSE, 0, 59),
  '05': number('second', FIXED, 0, 59),
  PM: [/^[AP]M/, half],
  pm: [/^[ap]m/, half],
  MST: [ABBREVIATION, (text) => (text === 'UTC' ? { isUtc: true } : { abbreviation: text })],
};

function offsetIn(text: string): Parsed | undefined {
  if (text === 'Z') return { isUtc: true };
  const [hours = 0, minutes = 0, seconds = 0] = text.match(/\d\d/g)?.map(Number) ?? [];
  const size = hours * 3600 + minutes * 60 + seconds;
  return hours > 24 || minutes > 60 || seconds > 60 ? undefined : { offset: text[0] === '-' ? 0 - size : size };
}

const isFraction = (element = ''): boolean => /^[.,]/.test(element);

/** Go reads the digits as an integer, which may have a sign. */
const fixedFraction = (width: number): Reader => [
  new RegExp(`^[.,][\\d${width > 1 ? '+' : ''}]\\d{${width - 1}}`),
  fraction,
];

function readerOf(element: string): Reader {
  if (isFraction(element)) return element[1] === '9' ? OPTIONAL_FRACTION : fixedFraction(element.length - 1);
  const digits = element.slice(1).replace(/\d/g, '\\d');
  return READERS[element] ?? [new RegExp(`^(?:${element[0] === 'Z' ? 'Z|' : ''}[-+]${digits})`), offsetIn];
}

/** A run of spaces in a layout matches any run of them, or the end. */
function afterLiteral(text: string, literal: string): string | undefined {
  let rest = text;
  for (const part of literal.match(/ +|[^ ]+/g) ?? []) {
    if (part[0] === ' ' ? /^[^ ]/.test(rest) : !rest.startsWith(part)) return undefined;
    rest = part[0] === ' ' ? rest.replace(/^ +/, '') : rest.slice(part.length);
  }
  return rest;
}

export function parseTime(layout: string, text: string): Instant | undefined {
  const parsed: Parsed = {};
  let rest: string | undefined = text;
  const read = ([pattern, interpret]: Reader) => {
    const match = rest === undefined ? undefined : pattern.exec(rest)?.[0];
    const parts = match === undefined ? undefined : interpret(match);
    Object.assign(parsed, parts);
    rest = parts && rest?.slice(match?.length);
  };
  const pieces = layout.split(ELEMENT);
  for (const [at, piece] of pieces.entries()) {
    if (rest === undefined) return undefined;
    if (at % 2 === 0) rest = afterLiteral(rest, piece);
    else read(readerOf(piece));
    // Seconds may have a fraction that the layout does not mention.
    if (/^0?5$/.test(piece) && !isFraction(pieces[at + 2])) read(OPTIONAL_FRACTION);
  }
  return rest === '' ? assemble(parsed) : undefined;
}

function assemble(parsed: Parsed): Instant | undefined {
  const { year = 0, hour = 0, minute = 0, second = 0, nanosecond = 0, yearDay, isAfternoon } = parsed;
  const date = yearDay === undefined ? { month: parsed.month ?? 1, day: parsed.day ?? 1 } : { month: 1, day: yearDay };
  const clock = { hour: isAfternoon === undefined || hour > 12 ? hour : (hour % 12) + (isAfternoon ? 12 : 0), minute };
  const instant = instantOf({ year, ...date, ...clock, second, nanosecond }, zoneOf(parsed));
  const found = calendarOf(instant);
  const exists = (['year', 'month', 'day'] as const).every((part) => (parsed[part] ?? found[part]) === found[part]);
  if (!exists || found.year !== year) return undefined;
  // Go shows a time in `GMT+2` two hours on, without having moved it.
  const shift =
    parsed.isUtc || parsed.offset !== undefined ? 0 : Number(/^GMT(.+)/.exec(parsed.abbreviation ?? '')?.[1] ?? 0);
  return shift ? { ...instant, zone: { ...instant.zone, offset: shift * 3600 } } : instant;
}

const zoneOf = ({ isUtc, offset = 0, abbreviation = '' }: Parsed): Zone =>
  isUtc || (!offset && !abbreviation) ? UTC : { offset, abbreviation };
