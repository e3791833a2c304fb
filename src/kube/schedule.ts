import { parseDuration } from './duration.ts';

const DESCRIPTORS = ['@yearly', '@annually', '@monthly', '@weekly', '@daily', '@midnight', '@hourly'];

interface Column {
  readonly name: string;
  readonly least: number;
  readonly most: number;
  readonly words?: string;
}

const COLUMNS: readonly Column[] = [
  { name: 'minute', least: 0, most: 59 },
  { name: 'hour', least: 0, most: 23 },
  { name: 'day', least: 1, most: 31 },
  { name: 'month', least: 1, most: 12, words: 'jan feb mar apr may jun jul aug sep oct nov dec' },
  { name: 'weekday', least: 0, most: 6, words: 'sun mon tue wed thu fri sat' },
];

/** Why the API server refuses a CronJob's schedule, as a clause that follows "it". */
export function scheduleFault(schedule: string): string | undefined {
  if (schedule.includes('TZ')) return 'names a time zone, which belongs in spec.timeZone';
  if (schedule.startsWith('@')) {
    const isKnown = DESCRIPTORS.includes(schedule) || parseDuration(/^@every (.*)$/.exec(schedule)?.[1]) !== undefined;
    return isKnown ? undefined : `is none of ${DESCRIPTORS.join(', ')} and @every`;
  }
  const parts = schedule.split(/\s+/).filter(Boolean);
  if (parts.length !== COLUMNS.length) return `has ${parts.length} fields instead of five`;
  for (const [index, column] of COLUMNS.entries()) {
    const wrong = parts[index]?.split(',').find((range) => range && !isRange(range, column));
    if (wrong) return `has ${wrong} for the ${column.name}, which runs from ${column.least} to ${column.most}`;
  }
  return undefined;
}

function isRange(text: string, { least, most, words = '' }: Column): boolean {
  const [span = '', step = '1', ...moreSteps] = text.split('/');
  if (moreSteps.length || !/^\+?\d+$/.test(step) || !Number(step)) return false;
  const ends = span.split('-');
  if (ends[0] === '*' || ends[0] === '?') return true;
  const numberOf = (end: string) => {
    if (/^\+?\d+$/.test(end)) return Number(end);
    return end ? words.split(' ').indexOf(end.toLowerCase()) + least : -1;
  };
  const [from = -1, to = from] = ends.map(numberOf);
  return ends.length <= 2 && least <= from && from <= to && to <= most;
}

/** Node knows more abbreviations, such as `PST`, than the time zone database that Go reads. */
const ABBREVIATED_ZONES = 'CET EET EST GMT HST MET MST PRC ROC ROK UCT UTC WET'.split(' ');

export function isTimeZone(name: string): boolean {
  if (/^[a-z]{3}$/i.test(name)) return ABBREVIATED_ZONES.includes(name);
  if (!/^[A-Z]/.test(name)) return false;
  try {
    const canonical = new Intl.DateTimeFormat('en', { timeZone: name }).resolvedOptions().timeZone;
    // Node ignores case, and the server does not.
    return canonical === name || canonical.toLowerCase() !== name.toLowerCase();
  } catch {
    return false;
  }
}
