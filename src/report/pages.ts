import type { RulePage } from '../model/result.ts';
import { inert } from './escape.ts';
import { painter, wrap } from './terminal.ts';
import type { ReportOptions } from './words.ts';

type Screen = Pick<ReportOptions, 'color' | 'columns'>;

const TABLE = /^\|.*\|\n\|[-:| ]+\|(?:\n\|.*\|)+/gm;

/** Few tables fit a terminal, so each row becomes an item, with its other cells under their headings. */
function asList(table: string): string {
  const cellsOf = (row: string) =>
    row
      .split(/(?<!\\)\|/)
      .slice(1, -1)
      .map((cell) => cell.trim().replaceAll('\\|', '|'));
  const [[heading, ...headings] = [], , ...rows] = table.split('\n').map(cellsOf);
  const items = rows.flatMap(([first, ...others]) => [
    `- ${first}`,
    ...others.flatMap((cell, index) => (cell ? `  ${headings[index]}: ${cell}` : [])),
  ]);
  return [...(heading ? [`${heading}:`] : []), ...items].join('\n');
}

/** A rule's page for a terminal: prose wrapped, examples indented. */
export function explanation(
  { id, level, markdown }: RulePage,
  { color, columns = Number.POSITIVE_INFINITY }: Screen,
): string {
  const paint = painter(color);
  let inCode = false;
  const lines = markdown
    .replace(TABLE, asList)
    .trimEnd()
    .split('\n')
    .flatMap((line) => {
      if (line.startsWith('```')) {
        inCode = !inCode;
        return [];
      }
      if (inCode) return [`    ${inert(line)}`.trimEnd()];
      const isHeading = /^#+ /.test(line);
      const marker = /^ *(?:- )?/.exec(line)?.[0] ?? '';
      return wrap(line.slice(marker.length).replace(/^#+ /, ''), columns - marker.length).map((part, index) =>
        isHeading ? paint('strong', part) : `${index ? ' '.repeat(marker.length) : marker}${part}`,
      );
    });
  return `${paint(level, `${level}[${inert(id)}]`)}\n\n${lines.join('\n')}\n`;
}

export function ruleList(pages: readonly RulePage[], { color, columns = Number.POSITIVE_INFINITY }: Screen): string {
  const paint = painter(color);
  const width = Math.max(...pages.map(({ id }) => id.length));
  const margin = width + 11;
  return pages
    .map(({ id, level, summary }) => {
      const text = wrap(summary, columns - margin).join(`\n${' '.repeat(margin)}`);
      return `${inert(id).padEnd(width)}  ${paint(level, level.padEnd(7))}  ${text}\n`;
    })
    .join('');
}
