/** The lines of one object's diff. Each starts with `@` for the place of the fields below it, or with `-`, `+` or a space. */
import { structuredPatch } from 'diff';
import { groupBy } from '../../base/collections.ts';
import { unicodeEscape } from '../../base/text.ts';
import type { FieldChange, PathStep } from '../../model/diff.ts';
import { dumpDocument } from '../../yaml/dump.ts';

const CONTEXT_LINES = 2;
/** Comparing two texts costs the square of their difference. Past this, the old one is shown and then the new. */
const MAX_EDITS = 2000;
const LONGEST_PLACE = 76;
const PLACE_START = 24;
const LONGEST_LINE = 200;
/** How much of a long line is kept before the first character that differs. */
const LEAD = 30;

export function linesOf(fields: readonly FieldChange[], verbose: boolean): string[] {
  const placeOf = ({ path, change }: FieldChange) => spelt(change === 'reordered' ? path : path.slice(0, -1));
  return [...groupBy(fields, placeOf)].flatMap(([place, own]) => {
    const lines = withPositions(own);
    return [...(place ? [`@ ${verbose ? place : elided(place)}`] : []), ...(verbose ? lines : shortened(lines))];
  });
}

/** An item that leaves one place of a list and comes to another would look the same twice. */
function withPositions(fields: readonly FieldChange[]): string[] {
  const all = fields.map(fieldLines);
  const firsts = new Set(all.map(([first]) => first));
  return all.flatMap(([first = '', ...rest], index) => {
    const step = fields[index]?.path.at(-1);
    const hasMoved = typeof step === 'number' && firsts.has((first[0] === '-' ? '+' : '-') + first.slice(1));
    return [hasMoved ? `${first}  # item ${step + 1}` : first, ...rest];
  });
}

/** The schema of a CRD is nested so deep that only the end of a place tells anything. */
function elided(place: string): string {
  if (place.length <= LONGEST_PLACE) return place;
  const end = place.slice(PLACE_START + 1 - LONGEST_PLACE).replace(/^[^.]*\.(?=.)/, '');
  return `${place.slice(0, PLACE_START).replace(/\.[^.]*$/, '')}…${end}`;
}

/** `spec.containers[web].env`. A key that holds a dot is quoted. */
const spelt = (path: readonly PathStep[]): string =>
  path
    .map((step, index) => {
      if (typeof step !== 'string') return `[${typeof step === 'number' ? step : Object.values(step).join(' ')}]`;
      return /^[\w-]+$/.test(step) ? `${index ? '.' : ''}${step}` : `[${JSON.stringify(step)}]`;
    })
    .join('');

function fieldLines({ change, path, before, after, masked, folded }: FieldChange): string[] {
  const key = path.at(-1);
  const yamlOf = (value: unknown): string[] => {
    if (change === 'reordered') return [`# in the order: ${(value as string[]).join(', ')}`];
    const entry = key === undefined ? value : typeof key === 'string' ? { [key]: value } : [value];
    return dumpDocument(entry, String).replaceAll("'***'", '***').trimEnd().split('\n');
  };
  const [olds, news] = [before ? yamlOf(before.value) : [], after ? yamlOf(after.value) : []];
  if (masked && olds.join('\n') === news.join('\n'))
    return [`- ${olds[0]}  # hidden`, `+ ${news[0]}  # hidden, and not the same`];
  const looksAlike = before && after && visibleIn(olds) === visibleIn(news);
  const lines = looksAlike
    ? replaced([quoted(key, before.value)], [quoted(key, after.value)])
    : olds.length > 1 && news.length > 1
      ? patchOf(olds, news)
      : replaced(olds, news);
  if (masked && olds.length > 1 && news.length > 1) lines.push('  # what is hidden in it may differ too');
  return folded ? lines.map((line, index) => (index === lines.length - 1 ? `${line}  # ${folded}` : line)) : lines;
}

const visibleIn = (lines: readonly string[]): string => lines.join('\n').replace(/\p{Cf}|\s+$/gmu, '');

/** With escapes, so that a blank or a character without width shows. */
const quoted = (key: PathStep | undefined, value: unknown): string =>
  `${typeof key === 'string' ? `${key}:` : '-'} ${JSON.stringify(value).replace(/\p{Cf}/gu, unicodeEscape)}`;

const replaced = (olds: readonly string[], news: readonly string[]): string[] => [
  ...olds.map((line) => `- ${line}`),
  ...news.map((line) => `+ ${line}`),
];

/** The lines that differ between two texts, with a few around them. The first line, which holds the key, is always there. */
export function patchOf(olds: readonly string[], news: readonly string[]): string[] {
  const textOf = (lines: readonly string[]) => `${lines.join('\n')}\n`;
  const options = { context: CONTEXT_LINES, maxEditLength: MAX_EDITS };
  const hunks = structuredPatch('', '', textOf(olds), textOf(news), undefined, undefined, options)?.hunks;
  if (!hunks?.length) return replaced(olds, news);
  return hunks.flatMap(({ oldStart, lines }, index) => [
    ...(oldStart > 1 && !index ? [`  ${olds[0]}`] : []),
    ...(oldStart > 2 ? ['    ⋮'] : []),
    ...lines.map((line) => `${line[0]} ${line.slice(1)}`),
  ]);
}

/** Cuts long lines, such as minified JSON, around the place at which they first differ. */
function shortened(lines: readonly string[]): string[] {
  return lines.map((line, index) => {
    if (line.length <= LONGEST_LINE) return line;
    const other = lines[line[0] === '-' ? index + 1 : index - 1];
    let same = 2;
    if (other && `${line[0]}${other[0]}`.match(/-\+|\+-/))
      while (same < line.length && line[same] === other[same]) same++;
    const start = same > LONGEST_LINE - 2 * LEAD ? same - LEAD : 0;
    const kept = start
      ? `${line.slice(0, LEAD)}…${line.slice(start, start + LONGEST_LINE - LEAD)}`
      : line.slice(0, LONGEST_LINE);
    return start + LONGEST_LINE - (start && LEAD) < line.length ? `${kept}…` : kept;
  });
}
