/** Finds where a render printed a value that is not there. */
import { uniqueBy } from '../../../base/collections.ts';
import type { Path } from '../../../model/origin.ts';
import type { Output, Traced } from '../../gotemplate/run/traced.ts';
import type { Place } from '../../gotemplate/syntax/tree.ts';
import { GoMap } from '../../gotemplate/values.ts';

/** What these give shows that an argument was nil: as nothing, `""`, `null`, `0` or `%!s(<nil>)`. */
export const SHOWING: ReadonlySet<string> = new Set(
  `quote squote print printf cat toString toYaml toJson int int64 indent nindent trim trimSuffix trunc upper lower
  b64enc`.split(/\s+/),
);

const MAX_BLANKS = 1000;

export interface Blank {
  readonly keys: Path;
  readonly place: Place;
}

/** One for each place in a template. */
export function blanksIn(outputs: readonly Output[]): Blank[] {
  const blanks: Blank[] = [];
  const seen = new Set<Traced>();
  const waiting: Traced[] = [...outputs];
  for (let traced = waiting.pop(); traced; traced = waiting.pop()) {
    if (traced.is === 'entry') {
      const map = traced.of.value;
      if (map instanceof GoMap && map.path && !map.isOpen && (traced.value ?? null) === null && !traced.written)
        blanks.push({ keys: [...map.path, traced.key], place: traced.place });
    } else if (!seen.has(traced)) {
      seen.add(traced);
      addShown(traced, waiting);
    }
  }
  return uniqueBy(blanks.reverse(), ({ place }) => place)
    .slice(0, MAX_BLANKS)
    .filter(({ place }) => !isInComment(place));
}

function addShown(traced: Traced, waiting: Traced[]): void {
  if (traced.is !== 'output') for (const part of shownIn(traced)) waiting.push(part);
  else for (const { printed } of traced.pieces) if (printed) waiting.push(printed);
}

function shownIn(traced: Traced): readonly Traced[] {
  if (traced.is !== 'result') return [];
  const { name, args, value } = traced;
  // `default` hides a missing value, unless its fallback is missing too.
  if (name === 'default') return args.filter((arg) => (arg.value ?? null) === (value ?? null)).slice(0, 1);
  return SHOWING.has(name) ? args : [];
}

function isInComment({ source: { text }, start }: Place): boolean {
  let at = text.lastIndexOf('\n', start) + 1;
  while (text[at] === ' ') at++;
  return text[at] === '#';
}
