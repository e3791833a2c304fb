import { getOrMake } from '../../../../../base/collections.ts';
import { Declined } from '../../../errors.ts';

export interface Zone {
  /** Seconds east of UTC. */
  readonly offset: number;
  /** Such as `CET`. It is empty for a bare offset, and `undefined` where only Go's database has it. */
  readonly abbreviation: string | undefined;
}

export const UTC: Zone = { offset: 0, abbreviation: 'UTC' };

/** `Intl` also knows names such as `PST`, which Go does not. These are in the database of both. */
const SHARED_ALIAS = /^(?:(?:US|[A-Z][a-z]+)(?:\/[A-Z][a-z][\w-]*)+|[CEMW]ET|[EMH]ST|[A-Z]ST\d[A-Z]DT)$/;

/** Only zones that exist are kept, so it stays small. */
const formats = new Map<string, Intl.DateTimeFormat>();

function formatFor(timeZone: string): Intl.DateTimeFormat | undefined {
  try {
    const make = () => new Intl.DateTimeFormat('en-US', { timeZone, timeZoneName: 'longOffset' });
    return getOrMake(formats, timeZone.toLowerCase(), make);
  } catch {
    return undefined;
  }
}

/** What holds in the named location at a time. Sprig takes UTC for a name that does not exist. */
export function zoneAt(name: string, seconds: number): Zone {
  if (/^(?:|Local|(?:Etc\/)?UTC|[-+].*)$/.test(name)) return UTC;
  if (/^(?:Etc\/)?GMT$/.test(name)) return { offset: 0, abbreviation: 'GMT' };
  const format = formatFor(name);
  if (!format) return UTC;
  const known = format.resolvedOptions().timeZone;
  // The names are those of files, so their case matters.
  if (known !== name && (known.toLowerCase() === name.toLowerCase() || name === name.toLowerCase())) return UTC;
  if (known !== name && !SHARED_ALIAS.test(name)) throw new Declined('this name of a time zone');
  if (seconds < 0) throw new Declined('a time zone before 1970, where the databases differ');
  const [, sign, hours = 0, minutes = 0, rest = 0] =
    /GMT([-+])(\d+):(\d+)(?::(\d+))?/.exec(format.format(seconds * 1000)) ?? [];
  const offset = Number(hours) * 3600 + Number(minutes) * 60 + Number(rest);
  return { offset: sign === '-' ? -offset : offset, abbreviation: undefined };
}
