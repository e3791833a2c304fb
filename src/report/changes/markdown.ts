import { cutAt } from '../../base/text.ts';
import type { Diff, EditedLine, VersionMove } from '../../model/diff.ts';
import { escapeMarkdown, escapeXml, fenceFor, inert } from '../escape.ts';
import { count, numeral, someOf } from '../words.ts';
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

/** A GitHub comment holds 65,536 characters, and whoever posts this adds a few. Bytes are counted, which are never fewer. */
const MAX_BYTES = 60_000;
/** The most that each part may take. The objects get all that is left. */
const BUDGET = { outcomes: 8000, units: 8000, moves: 4000, unseen: 4000 };
/** The diffs are cut to the first of these lengths at which all fit. */
const LINE_LIMITS = [Number.POSITIVE_INFINITY, 60, 25, 10];
/** A longer report starts with its diffs closed. */
const MAX_OPEN_LINES = 80;
const MAX_CAUSES = 4;
const LONGEST_TEXT = 600;

/** The last line of an empty diff, by which `synclint comment` knows that it need not start a comment. */
export const NO_CHANGES_MARK = '<!-- no changes -->';

export const markdown: DiffFormat = (diff, { verbose }) => {
  const outcomes = outcomesOf(diff).map(
    ({ subject, text, isGrave }) => `- ${isGrave ? '⚠️ ' : ''}**${prose(subject)}**: ${prose(text)}`,
  );
  const unseen = blindSpotsOf(diff).map((sentence) => `- ${prose(sentence)}`);
  const opening = [
    '## What this change deploys',
    prose(headlineOf(diff)),
    fitted(outcomes, BUDGET.outcomes, 'consequence'),
    fitted(unseen, BUDGET.unseen, 'thing that was not seen'),
    table(['cluster', 'applied by', 'objects'], unitRows(diff), BUDGET.units),
    table(['chart', 'version'], diff.charts.map(moveRow), BUDGET.moves),
    table(['image', 'version'], diff.images.map(moveRow), BUDGET.moves),
  ];
  const folded = verbose ? [] : foldedSentence(diff, diff.objects.filter(isFoldedAway));
  const closing = [...folded, coverageSentence(diff).join(' ')].map(prose);
  if (!diff.hasChanges) closing.push(NO_CHANGES_MARK);
  const page = (body: string) => `${[...opening, body, ...closing].filter(Boolean).join('\n\n')}\n`;
  return page(objectsPart(entriesOf(diff, verbose), MAX_BYTES - Buffer.byteLength(page('.'))));
};

const cut = (text: string): string => cutAt(text, LONGEST_TEXT);

/** Nothing at its start may be taken for a list or a heading. */
const prose = (text: string): string =>
  escapeMarkdown(cut(text).trim()).replace(/^[-+#=]|(?<=^\d+)[.)](?= |$)/, '\\$&');

/** As many of the parts as fit, and a count of the rest. */
function fitted(parts: readonly string[], budget: number, noun: string, separator = '\n'): string {
  const rest = (amount: number) =>
    `\n\n${count(amount, `more ${noun}`, `more ${noun.replace(/^\w+/, '$&s')}`)} did not fit. Run \`synclint diff\` to see all.`;
  let room = budget - rest(parts.length).length;
  const shown = parts.filter((part) => {
    room -= Buffer.byteLength(part + separator);
    return room >= 0;
  });
  return (shown.join(separator) + (shown.length < parts.length ? rest(parts.length - shown.length) : '')).trim();
}

function table(heads: readonly string[], rows: readonly (readonly string[])[], budget: number): string {
  const row = (cells: readonly string[]) => `| ${cells.join(' | ')} |`;
  const lines = [row(heads), row(heads.map(() => '---')), ...rows.map((cells) => row(cells.map(prose)))];
  return rows.length ? fitted(lines, budget, 'row') : '';
}

const unitRows = ({ units }: Diff): string[][] =>
  clustersOf(units).flatMap(({ names, rows }) => rows.map((row, index) => [index ? '' : someOf(names), ...row]));

const moveRow = (move: VersionMove): string[] => [move.name, versionsOf(move)];

function objectsPart(entries: readonly Entry[], budget: number): string {
  const isOpen = entries.reduce((sum, { lines }) => sum + lines.length + 4, 0) <= MAX_OPEN_LINES;
  let sections: string[] = [];
  for (const limit of LINE_LIMITS) {
    sections = entries.map((entry) => section(entry, limit, isOpen));
    if (Buffer.byteLength(sections.join('\n\n')) + 100 <= budget) break;
  }
  return fitted(sections, budget, 'diff', '\n\n');
}

/** Inside `code`, GitHub makes no link, mention or emoji. */
const code = (text: string): string =>
  `<code>${escapeXml(cut(text)).replace(/[\\`*_[\]|~$!@:]/g, (mark) => `&#${mark.charCodeAt(0)};`)}</code>`;

/** A closed diff shows only this, so it names an object, and tells apart those of one name. */
function captionOf({
  title,
  members: [first = title, ...others],
  clusters,
  consequences: [consequence],
}: Entry): string {
  const more = others.length ? ` and ${numeral(others.length)} more` : '';
  return `${code(first)}${more}${clusters && ` in ${code(clusters)}`}${consequence ? `: ${consequence.kind.replace('-', ' ')}` : ''}`;
}

function section(entry: Entry, limit: number, isOpen: boolean): string {
  const { change, where, causes, consequences, folded } = entry;
  const warning = consequences.some(({ isGrave }) => isGrave) ? '⚠️ ' : '';
  const facts = [
    prose(where),
    ...causes.slice(0, MAX_CAUSES).map(causeLine),
    ...(causes.length > MAX_CAUSES ? [`by ${count(causes.length - MAX_CAUSES, 'more edited line')}`] : []),
  ];
  const remarks = [...consequences.map(({ text }) => `**${prose(text)}**`), ...(folded ? [`Folded: ${folded}.`] : [])];
  return [
    `<details${isOpen ? ' open' : ''}><summary>${warning}${change} ${captionOf(entry)}</summary>`,
    membersOf(entry, false).map(code).join(', '),
    facts.map((fact) => `- ${fact}`).join('\n'),
    fenced(entry.lines, Math.min(limit, entry.limit)),
    remarks.join('<br>'),
    '</details>',
  ]
    .filter(Boolean)
    .join('\n\n');
}

const causeLine = (cause: EditedLine): string =>
  `by ${code(placeOfLine(cause))}${cause.text ? `: ${code(cause.text)}` : ''}`;

function fenced(all: readonly string[], limit: number): string {
  if (!all.length) return '';
  const lines = all.slice(0, limit).map((line) => inert(cut(line)).replace(/^@ (.*)/, '@@ $1 @@'));
  if (all.length > limit) lines.push(`  … ${count(all.length - limit, 'more line')}`);
  const fence = fenceFor(lines.join('\n'), 3);
  return `${fence}diff\n${lines.join('\n')}\n${fence}`;
}
