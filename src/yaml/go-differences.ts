/** Where Go's YAML libraries, which every deployer uses, differ from js-yaml. Each case was run through the real tools. */

import type { Dialect } from './dialects.ts';
import { YamlError } from './errors.ts';
import { lineAround } from './lines.ts';
import { withRepeatMarked } from './repeated-annotations.ts';
import { scan } from './scan.ts';

export const REPEATED_KEY = 'duplicated mapping key';

/** Forms that only Go accepts. Each row has js-yaml's error, the text that ends there, and a rewrite that it accepts. */
const ACCEPTED_BY_GO: readonly (readonly [reason: RegExp, text: RegExp, mended: string])[] = [
  [/^unknown escape sequence/, /\\'$/, "'"],
  [/^a line break is expected/, /([|>][-+\d]*)#$/, '$1 #'],
  [/^unidentified alias/, /(\*[\w-]+):(\s)$/, '$1 :$2'],
  [/^missed comma/, /-$/, '"-"'],
];

/** `text` with the fault at `offset` written another way, if Go sees no fault there. */
export function mended(text: string, reason: string, offset: number): string | undefined {
  if (reason === REPEATED_KEY) return withRepeatMarked(text, offset);
  if (isHeaderUnderKey(text, offset)) return `${text.slice(0, offset)} ${text.slice(offset)}`;
  const indented = reason.startsWith('missed comma') && withContinuationIndented(text, offset);
  if (indented) return indented;
  const [, pattern, replacement = ''] = ACCEPTED_BY_GO.find(([complaint]) => complaint.test(reason)) ?? [];
  const [start, end] = [Math.max(offset - 100, 0), offset + 1];
  const excerpt = text.slice(start, end);
  if (!pattern?.test(excerpt) || (excerpt.endsWith('-') && !/[,\]}]/.test(text[end] ?? ''))) return undefined;
  return text.slice(0, start) + excerpt.replace(pattern, replacement) + text.slice(end);
}

/** The two differ in what a tag, an anchor or a directive may hold, in more ways than are worth mending. */
export const isUncertain = (reason: string): boolean =>
  /\btag\b|directive|anchor property|alias node should|merge sequence|YAML version/i.test(reason);

/** Go lets the `|` or `>` of a block scalar stand in the column of its key or dash, on a later line. */
function isHeaderUnderKey(text: string, offset: number): boolean {
  const { start } = lineAround(text, offset);
  if (!/[|>]/.test(text.charAt(offset)) || text.slice(start, offset).trim()) return false;
  const lines = text.slice(0, start).split('\n');
  const above = lines.findLast((line) => /^ *[^\s#]/.test(line)) ?? '';
  const [lead, rest] = [above.slice(0, offset - start), above.slice(offset - start)];
  return /^[- ]*$/.test(lead) && /^(?:-|(?!- )\S.*:)(?:\s+#.*|\s*)$/.test(rest);
}

const DEEP_INDENT = ' '.repeat(100);
const STARTS_WITH_KEY = /^[^,[\]{}]*:(?:\s|$)|^(?:---|\.\.\.)/;

/** Between brackets, Go lets a plain value run on to a line of any indent. This indents up to the next bracket. */
function withContinuationIndented(text: string, offset: number): string | undefined {
  const { start } = lineAround(text, offset);
  if (!start || offset - start >= DEEP_INDENT.length || text.slice(start, offset).trim()) return undefined;
  if (/\s#|["'\]}]\s*$/.test(text.slice(lineAround(text, start - 1).start, start))) return undefined;
  const lines = text.slice(start).split('\n');
  const end = lines.findIndex((line, index) => STARTS_WITH_KEY.test(line) || /[\]}]/.test(lines[index - 1] ?? ''));
  const indented = lines.map((line, index) => (end < 0 || index < end ? DEEP_INDENT + line : line));
  return end === 0 ? undefined : text.slice(0, start) + indented.join('\n');
}

/** A blank or comment line that starts with a tab, between a plain value and more content. */
const TAB_AFTER_VALUE = /^( *(?:- )?[\w./-]+: \w[\w ./:@-]*\r?\n)\t[ \t]*(?:#.*)?\r?\n[ \r\n]*(?:- |\w)/m;

/** The header of a block scalar that gives no indent, and a first line whose text starts with a tab. */
const TAB_AFTER_HEADER = /[|>][-+]?\r?\n[ \r\n]* \t/g;

/** The text has not yet been held against the parser's limits. */
const MAX_SCANNED = 1_000_000;

/** Go takes such a tab for indentation. Only a scan tells a real header from the same text inside a string. */
function tabOpeningBlock(text: string): number | undefined {
  const matches = text.length < MAX_SCANNED && text.includes(' \t') ? [...text.matchAll(TAB_AFTER_HEADER)] : [];
  if (!matches.length) return undefined;
  const starts = new Set(scan(text).nodes.flatMap(({ style, start }) => (style === 'block scalar' ? start : [])));
  const match = matches.find(({ index }) => starts.has(index));
  return match && match.index + match[0].length - 1;
}

/** Why the deployer would refuse a file that js-yaml takes. `isUtf8` is asked only if the text gives reason to. */
export function refusalOf(text: string, dialect: Dialect, isUtf8: () => boolean): YamlError | undefined {
  const tab = dialect !== 'plain' && text.includes('\n\t') ? TAB_AFTER_VALUE.exec(text) : null;
  if (tab)
    return new YamlError('this line starts with a tab, which deployers refuse', tab.index + (tab[1]?.length ?? 0));
  const opening = dialect === 'plain' ? undefined : tabOpeningBlock(text);
  if (opening)
    return new YamlError('this block starts with a tab, which deployers refuse; give its indent, as in `|2`', opening);
  if (dialect !== 'kustomize') return undefined;
  if (text.startsWith('%YAML')) return new YamlError('kustomize refuses a %YAML directive; remove this line');
  const damaged = text.indexOf('\uFFFD');
  if (damaged < 0 || isUtf8()) return undefined;
  return new YamlError('this character is not UTF-8, which kustomize refuses; save the file as UTF-8', damaged);
}
