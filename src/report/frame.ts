import type { Finding } from '../model/result.ts';
import { inert } from './escape.ts';
import { hyperlink, type Paint, widthOf, wrap } from './terminal.ts';
import { notesOf, placeOf, relatedOf } from './words.ts';

const LONGEST_QUOTE = 160;

export interface Style {
  readonly paint: Paint;
  readonly columns: number;
  readonly verbose: boolean;
}

/** The page of a finding's rule. */
export interface Page {
  /** Its URL, or the command that prints it. */
  readonly way: string;
  /** Where a click leads, on a terminal. */
  readonly link: string | undefined;
}

/** One finding for a terminal: its headline, the line to edit, the related locations and the notes. */
export function frameOf(finding: Finding, { paint, columns, verbose }: Style, page: Page): string[] {
  const { rule, level, location } = finding;
  const number = String(location.line).padStart(2);
  const gutter = ' '.repeat(number.length);
  const room = columns - gutter.length - 3;
  const tag = `${level}[${inert(rule)}]`;
  const { related, rest } = relatedOf(finding, verbose);
  const [headline = '', ...wrapped] = wrap(finding.message, columns - tag.length - 2, columns - 2);
  const { quote, offset, length } = excerpt(finding, Math.min(room, LONGEST_QUOTE));
  const underlined = [
    `${paint('frame', `${number}│`)} ${quote}`.trimEnd(),
    `${gutter}${paint('frame', '│')} ${' '.repeat(offset)}${paint(level, '^'.repeat(length))}`,
  ];
  const hang = (mark: string, lines: readonly string[]) =>
    lines.map((line, index) => `${gutter}${index ? ' '.repeat(mark.length) : paint('frame', mark)} ${line}`);
  return [
    `${hyperlink(paint(level, tag), page.link)}: ${paint('strong', headline)}`,
    ...wrapped.map((line) => `  ${paint('strong', line)}`),
    `${gutter}${paint('frame', '┌─')} ${inert(placeOf(location))}`,
    ...(quote ? underlined : []),
    ...related.flatMap((other) => {
      const place = inert(placeOf(other));
      if (widthOf(`${place}  ${other.label}`) <= room) return hang('├─', [`${place}  ${inert(other.label)}`]);
      const label = wrap(other.label, room - 2).map((line) => `${gutter}${paint('frame', '│')}    ${line}`);
      return [...hang('├─', [place]), ...label];
    }),
    ...(rest ? hang('├─', [`${rest}; list with --verbose`]) : []),
    ...notesOf(finding, verbose).flatMap((note) => hang('=', wrap(note, room))),
    ...hang('=', [`see: ${hyperlink(inert(page.way), page.link)}`]),
  ];
}

/** The source line, cut to fit around what is underlined. Offset and length are in columns. */
function excerpt({ sourceLine, location }: Finding, room: number): { quote: string; offset: number; length: number } {
  const line = inert(sourceLine).replaceAll('\t', ' ');
  const [start, end] = [location.column - 1, location.endColumn - 1];
  const from = line.length > room && end > room ? Math.max(start - Math.floor(room / 3), 0) : 0;
  const to = from + room - 2;
  const before = `${from ? '…' : ''}${line.slice(from, start)}`;
  const isCut = line.length > to + 1;
  return {
    quote: `${before}${line.slice(start, isCut ? to : undefined)}${isCut ? '…' : ''}`,
    offset: widthOf(before),
    length: Math.max(widthOf(line.slice(start, isCut ? Math.min(end, to) : end)), 1),
  };
}
