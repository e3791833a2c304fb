/** `time.Time` and its methods. */
import { Declined } from '../../../errors.ts';
import { type Call, type Functions, fn, functionsOf } from '../../../function.ts';
import { Integer, type IntegerType, int, int64, Struct, type StructType, type Value } from '../../../values.ts';
import { methodsOf } from '../methods.ts';
import { DURATION, durationOf, SECOND } from './duration.ts';
import { formatTime } from './format.ts';
import {
  calendarOf,
  type FullCalendar,
  type Instant,
  instantOf,
  MONTHS,
  remainder,
  unitsOf,
  WEEKDAYS,
  ZERO,
} from './instant.ts';
import { UTC, type Zone } from './zone.ts';

export function format(instant: Instant, layout: string, call: Call): string {
  call.spend(2 + layout.length / 2);
  return formatTime(instant, layout);
}

export const TIME_TYPE: StructType = {
  name: 'time.Time',
  get methods() {
    return METHODS;
  },
  toJson(self) {
    const text = formatTime(self as Time, '2006-01-02T15:04:05.999999999Z07:00');
    if (!/^\d{4}-/.test(text)) throw new Declined('the JSON of a year that has not four digits');
    return text;
  },
};

export class Time extends Struct implements Instant {
  readonly nanoseconds: bigint;
  readonly zone: Zone;
  /** It comes from the clock, so Go also prints how long the program has run. */
  readonly isMonotonic: boolean;

  constructor({ nanoseconds, zone }: Instant, isMonotonic = false) {
    super(TIME_TYPE);
    this.nanoseconds = nanoseconds;
    this.zone = zone;
    this.isMonotonic = isMonotonic;
  }

  plus(span: bigint): Time {
    return new Time({ nanoseconds: this.nanoseconds + span, zone: this.zone }, this.isMonotonic);
  }
}

/** The fraction is made of the seconds, so that it too differs between the clock's two answers. */
export function now(call: Call): Time {
  const seconds = BigInt(call.now());
  return new Time({ nanoseconds: seconds * SECOND + ((seconds * 10n + 1n) % SECOND), zone: UTC }, true);
}

const namedType = (name: string, names: readonly string[], first: number): IntegerType => ({
  name,
  kind: 'int',
  methods: functionsOf({ String: fn(['any'], (self) => names[Number((self as Integer).value) - first] ?? '') }),
});

const MONTH = namedType('time.Month', MONTHS, 1);
const WEEKDAY = namedType('time.Weekday', WEEKDAYS, 0);

const getter = (get: (time: Time) => Value) => fn([TIME_TYPE], (self) => get(self as Time));

const part = (name: keyof FullCalendar, type?: IntegerType) =>
  getter((time) => (type ? new Integer(BigInt(calendarOf(time)[name]), type) : int(calendarOf(time)[name])));

const since1970 = (unit: bigint) => getter((time) => int64(unitsOf(time, unit)));

const comparison = (judge: (difference: bigint) => Value) =>
  fn([TIME_TYPE, TIME_TYPE], (self, other) => judge((self as Time).nanoseconds - (other as Time).nanoseconds));

/** Multiples count from the zero time. */
const rounding = (goesUp: (excess: bigint, unit: bigint) => boolean) =>
  fn([TIME_TYPE, DURATION], (self, unit) => {
    const time = new Time(self as Time);
    if (unit <= 0n) return time;
    const excess = remainder(time.nanoseconds - ZERO.nanoseconds, unit);
    return time.plus(goesUp(excess, unit) ? unit - excess : -excess);
  });

const inUtc = getter(({ nanoseconds }) => new Time({ nanoseconds, zone: UTC }));

const METHODS: Functions = methodsOf(
  {
    String: getter(
      (time) =>
        formatTime(time, '2006-01-02 15:04:05.999999999 -0700 MST') +
        (time.isMonotonic ? ` m=+0${formatTime(time, '.000000000')}` : ''),
    ),
    Format: fn([TIME_TYPE, 'string'], (self, layout, call) => format(self as Time, layout, call)),
    Unix: since1970(SECOND),
    UnixMilli: since1970(1_000_000n),
    UnixMicro: since1970(1000n),
    UnixNano: since1970(1n),
    UTC: inUtc,
    Local: inUtc,
    Year: part('year'),
    Month: part('month', MONTH),
    Day: part('day'),
    Weekday: part('weekday', WEEKDAY),
    YearDay: part('yearDay'),
    Hour: part('hour'),
    Minute: part('minute'),
    Second: part('second'),
    Nanosecond: part('nanosecond'),
    IsZero: getter(({ nanoseconds }) => nanoseconds === ZERO.nanoseconds),
    IsDST: getter(() => false),
    Add: fn([TIME_TYPE, DURATION], (self, span) => (self as Time).plus(span)),
    AddDate: fn([TIME_TYPE, 'int', 'int', 'int'], (self, years, months, days) => {
      const { year, month, day, ...clock } = calendarOf(self as Time);
      const calendar = { ...clock, year: year + years, month: month + months, day: day + days };
      return new Time(instantOf(calendar, (self as Time).zone));
    }),
    Truncate: rounding(() => false),
    Round: rounding((excess, unit) => 2n * excess >= unit),
    Sub: comparison(durationOf),
    Before: comparison((difference) => difference < 0n),
    After: comparison((difference) => difference > 0n),
    Equal: comparison((difference) => difference === 0n),
    Compare: comparison((difference) => int(Math.sign(Number(difference)))),
  },
  'AppendBinary AppendFormat AppendText GobEncode GoString In Location MarshalBinary MarshalJSON MarshalText',
);
