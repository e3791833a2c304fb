const JOINT = '[-.t]?';
const DATE = `(20(?:1[5-9]|[2-9]\\d))${JOINT}(0[1-9]|1[0-2])${JOINT}(0[1-9]|[12]\\d|3[01])`;
const TIME = `(?:[01]\\d|2[0-3])${JOINT}[0-5]\\d(?:${JOINT}[0-5]\\d)?`;
const UNIX_TIME = '(?:1[5-9]|2[0-4])\\d{8}(?:\\d{3})?';
const TIMESTAMP = new RegExp(`(?<![a-z\\d])(?:${DATE}${JOINT}${TIME}z?|${UNIX_TIME})(?![a-z\\d])`, 'gi');

/** A date with a time of day, or a Unix time, that stands in a name as a word of its own. */
export function timestampIn(name: string): string | undefined {
  const isRealDay = ([, year, month, day]: RegExpMatchArray) =>
    !day || new Date(Date.UTC(Number(year), Number(month) - 1, Number(day))).getUTCDate() === Number(day);
  return [...name.matchAll(TIMESTAMP)].find(isRealDay)?.[0];
}
