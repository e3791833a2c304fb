import type { Diff, EditedLine, VersionMove } from '../../model/diff.ts';
import { inert } from '../escape.ts';
import type { Style } from '../frame.ts';
import { paintDiffLine, painter, widthOf, wrap } from '../terminal.ts';
import { count, someOf } from '../words.ts';
import { type Entry, entriesOf, isFoldedAway, membersOf } from './entries.ts';
import {
  blindSpotsOf,
  clustersOf,
  coverageSentence,
  type DiffFormat,
  foldedSentence,
  headlineOf,
  outcomesOf,
  placeOfLine,
  versionsOf,
} from './words.ts';

/** Without `--verbose`. */
const MAX_CAUSES = 4;
const LONGEST_QUOTE = 100;

const MARKS = { added: '+', changed: '~', removed: '-', moved: '>' };

export const text: DiffFormat = (diff, { color, columns = Number.POSITIVE_INFINITY, verbose }) => {
  const style = { paint: painter(color), columns, verbose };
  const prose = (sentence: string) => wrap(sentence, columns);
  const blocks = [
    prose(headlineOf(diff)).map((line) => style.paint('strong', line)),
    unitsBlock(diff, style),
    [...movesBlock('Charts', diff.charts, style), ...movesBlock('Images', diff.images, style)],
    ...entriesOf(diff, verbose).map((entry) => entryBlock(entry, style)),
    outcomesOf(diff).flatMap(({ subject, text, isGrave }) => remark(`${subject}: ${text}`, isGrave, '', style)),
    [
      ...(verbose ? [] : foldedSentence(diff, diff.objects.filter(isFoldedAway))),
      ...blindSpotsOf(diff),
      ...coverageSentence(diff),
    ].flatMap(prose),
  ];
  return `${blocks.flatMap((lines) => (lines.length ? lines.join('\n') : [])).join('\n\n')}\n`;
};

const unitsBlock = ({ units }: Diff, style: Style): string[] =>
  clustersOf(units).flatMap(({ names, rows }) => [
    ...wrap(style.verbose ? names.join(', ') : someOf(names), style.columns).map((line) => style.paint('strong', line)),
    ...table(rows, style),
  ]);

const movesBlock = (heading: string, moves: readonly VersionMove[], style: Style): string[] =>
  moves.length
    ? [
        style.paint('strong', heading),
        ...table(
          moves.map((move) => [move.name, versionsOf(move)]),
          style,
        ),
      ]
    : [];

/** Two columns. A row that is too wide for that takes two lines. */
function table(rows: readonly (readonly [string, string])[], { columns }: Style): string[] {
  const fits = (width: number, right: string) => width + widthOf(right) + 4 <= columns;
  const width = rows.reduce(
    (most, [left, right]) => (fits(widthOf(left), right) ? Math.max(most, widthOf(left)) : most),
    0,
  );
  return rows.flatMap(([left, right]) => {
    const padding = fits(width, right) ? Math.max(width - widthOf(left), 0) : 0;
    return fits(widthOf(left), right)
      ? inert(`  ${left}${' '.repeat(padding)}  ${right}`)
      : [inert(`  ${left}`), ...wrap(right, columns - 4).map((line) => `    ${line}`)];
  });
}

function entryBlock(entry: Entry, style: Style): string[] {
  const { paint, columns, verbose } = style;
  const { change, title, where, folded } = entry;
  const lines = entry.lines.slice(0, entry.limit);
  const causes = verbose ? entry.causes : entry.causes.slice(0, MAX_CAUSES);
  const more = (amount: number, noun: string) =>
    amount ? [`  … ${count(amount, `more ${noun}`)}; show them with --verbose`] : [];
  return [
    paint(change === 'added' || change === 'removed' ? change : 'warning', `${MARKS[change]} `) +
      paint('strong', inert(title)),
    ...membersOf(entry, verbose).map((member) => `    ${paint('strong', inert(member))}`),
    ...wrap(where, columns - 2).map((line) => `  ${line}`),
    ...causes.flatMap((cause) => causeLines(cause, style)),
    ...more(entry.causes.length - causes.length, 'edited line'),
    ...lines.map((line) => `  ${paintDiffLine(paint, line)}`.trimEnd()),
    ...more(entry.lines.length - lines.length, 'line'),
    ...(folded ? remark(`folded: ${folded}`, false, '  ', style) : []),
    ...entry.consequences.flatMap(({ text, isGrave }) => remark(text, isGrave, '  ', style)),
  ];
}

function causeLines(cause: EditedLine, { paint, columns }: Style): string[] {
  const place = `  ${paint('frame', 'by')} ${inert(placeOfLine(cause))}`;
  if (!cause.text) return [place];
  const room = Math.min(columns - 7, LONGEST_QUOTE);
  const quote = inert(cause.text.length > room ? `${cause.text.slice(0, room - 1)}…` : cause.text);
  return widthOf(`${placeOfLine(cause)}${quote}`) + 7 <= columns ? [`${place}  ${quote}`] : [place, `       ${quote}`];
}

const remark = (words: string, isGrave: boolean, indent: string, { paint, columns }: Style): string[] =>
  wrap(words, columns - indent.length - 2).map((line, index) => {
    const mark = index ? ' ' : isGrave ? paint('error', '!') : paint('frame', '=');
    return `${indent}${mark} ${isGrave ? paint('strong', line) : line}`;
  });
