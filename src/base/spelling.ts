import damerauLevenshtein from 'damerau-levenshtein';

/** How many letters must be added, dropped, changed or swapped with a neighbour to turn `a` into `b`. */
export const editDistance = (a: string, b: string): number => damerauLevenshtein(a, b).steps;

/** Each letter of `a` that `b` lacks takes an edit, and counting them is far cheaper than finding all the edits. */
function lettersMissing(a: string, b: string): number {
  let count = 0;
  for (let index = 0; index < a.length; index++) if (!b.includes(a.charAt(index))) count++;
  return count;
}

/** The candidate closest to `word`, ignoring case, if one is within `limit` edits. The first of equals wins. */
export function nearest(word: string, candidates: Iterable<string>, limit = 2): string | undefined {
  let best: string | undefined;
  let bestDistance = limit + 1;
  for (const candidate of candidates) {
    if (Math.abs(candidate.length - word.length) >= bestDistance) continue;
    const [a, b] = [word.toLowerCase(), candidate.toLowerCase()];
    if (lettersMissing(a, b) >= bestDistance) continue;
    const distance = editDistance(a, b);
    if (distance < bestDistance) [best, bestDistance] = [candidate, distance];
  }
  return best;
}

/**
 * Whether two names of six or more letters differ by one typing mistake. A different digit is taken to be deliberate,
 * as in `redis-1` and `redis-2`.
 */
export function isSlip(a: string, b: string): boolean {
  const digits = (name: string) => name.replace(/\D/g, '');
  if (Math.max(a.length, b.length) < 6 || Math.abs(a.length - b.length) > 1) return false;
  return digits(a) === digits(b) && editDistance(a, b) === 1;
}

/** `unknown rule "flux/job-tll"; did you mean "flux/job-ttl"?` */
export function unknownName(what: string, name: string, known: readonly string[]): string {
  const meant = known.find((candidate) => candidate.endsWith(`/${name}`)) ?? nearest(name, known, name.length);
  return `unknown ${what} "${name}"${meant ? `; did you mean "${meant}"?` : ''}`;
}

/** The candidate that `word` is a slip for, in letter case or by one typing mistake, if there is exactly one. */
export function onlySlipOf(word: string, candidates: Iterable<string>): string | undefined {
  const others = [...new Set(candidates)].filter((other) => other !== word && Math.abs(other.length - word.length) < 2);
  const inCase = others.filter((other) => other.toLowerCase() === word.toLowerCase());
  const [only, ...more] = inCase.length
    ? inCase
    : others.filter((other) => editDistance(word.toLowerCase(), other.toLowerCase()) === 1);
  return only === undefined || more.length || mayBeDeliberate(word, only) ? undefined : only;
}

/** Names differ on purpose in a digit, a short part or a first letter, as `db-1`, `zone-a` and `iperf` may. */
function mayBeDeliberate(a: string, b: string): boolean {
  const [these = [], those = []] = [a, b].map((name) => name.toLowerCase().split(/[-_./]/));
  const letters = (part: string) => [...part].sort().join('');
  const isTwin = (part: string, other = '') =>
    letters(part) !== letters(other) && (Math.max(part.length, other.length) < 4 || part.slice(1) === other.slice(1));
  return (
    a.replace(/\D/g, '') !== b.replace(/\D/g, '') ||
    (these.length === those.length && these.some((part, index) => isTwin(part, those[index])))
  );
}
