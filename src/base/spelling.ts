/** How many letters must be added, dropped, changed or swapped with a neighbour to turn `a` into `b`. */
export function editDistance(a: string, b: string): number {
  let twoBack: number[] = [];
  let previous = Array.from({ length: b.length + 1 }, (_, column) => column);
  for (let row = 1; row <= a.length; row++) {
    const current = [row];
    for (let column = 1; column <= b.length; column++) {
      const swapped = row > 1 && column > 1 && a[row - 1] === b[column - 2] && a[row - 2] === b[column - 1];
      current[column] = Math.min(
        (previous[column] ?? 0) + 1,
        (current[column - 1] ?? 0) + 1,
        (previous[column - 1] ?? 0) + Number(a[row - 1] !== b[column - 1]),
        swapped ? (twoBack[column - 2] ?? 0) + 1 : Number.POSITIVE_INFINITY,
      );
    }
    [twoBack, previous] = [previous, current];
  }
  return previous[b.length] ?? 0;
}

/** The candidate closest to `word`, ignoring case, if one is within `limit` edits. The first of equals wins. */
export function nearest(word: string, candidates: Iterable<string>, limit = 2): string | undefined {
  let best: string | undefined;
  let bestDistance = limit + 1;
  for (const candidate of candidates) {
    if (Math.abs(candidate.length - word.length) >= bestDistance) continue;
    const distance = editDistance(word.toLowerCase(), candidate.toLowerCase());
    if (distance < bestDistance) [best, bestDistance] = [candidate, distance];
  }
  return best;
}

/** One slip of the finger in a name of six or more. Digits do not count: `db-1` and `db-2` are two things. */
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
