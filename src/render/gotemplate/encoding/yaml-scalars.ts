/** How go-yaml writes a string. Follows `yaml_emitter_analyze_scalar` and the writers of each style. */
import { checkLength } from '../limits.ts';
import { escaped } from './escapes.ts';
import { looksLikeOtherType } from './yaml-words.ts';

/** Where a scalar is written. */
export interface Position {
  readonly column: number;
  /** Of any further lines. */
  readonly indent: number;
  /** A line that is longer ends at its next space. */
  readonly width: number;
}

export const BREAK = /[\n\r\x85\u2028\u2029]/;

/** Most strings are such, and need no more analysis. */
const WORD = /^[\w/](?:[\w./:@=+-]*[\w./=])?$/;
/** To go-yaml, an emoji is not printable either. */
const UNPRINTABLE = /[^\t\n -~\xa0-\ud7ff\ue000-\ufefe\uff00-\ufffd]/;
const NOT_PLAIN = /^(?:---|\.\.\.|[ #,[\]{}&*!|>'"%@`]|[-?](?: |$))|:(?: |$)| #| $|[\u2028\u2029]/;
const SPACE_BEFORE_BREAK = / [\n\u2028\u2029]/;
const SPACE_AFTER_BREAK = /[\u2028\u2029] /;
const ESCAPED = /[^ !#-[\]-~\xa0-\u2027\u202a-\ud7ff\ue000-\ufefe\uff00-\ufffd]/gu;
const SHORT_ESCAPES = new Map(
  [...'\0\x07\b\t\n\v\f\r\x1b"\\\x85\xa0\u2028\u2029'].map((character, at) => [character, '0abtnvfre"\\N_LP'[at]]),
);

export function scalar(text: string, version: 2 | 3, position: Position): string {
  if (WORD.test(text)) return looksLikeOtherType(text, version) ? `"${text}"` : text;
  // Only version 3 writes a tab as it is, and only in a block.
  if (text.includes('\t') && (version === 2 || !text.includes('\n'))) return doubleQuoted(text, position);
  if (UNPRINTABLE.test(text) || SPACE_BEFORE_BREAK.test(text)) return doubleQuoted(text, position);
  if (text.includes('\n')) return text.endsWith(' ') ? doubleQuoted(text, position) : literal(text, position.indent);
  if (looksLikeOtherType(text, version) || SPACE_AFTER_BREAK.test(text)) return doubleQuoted(text, position);
  return NOT_PLAIN.test(text) ? singleQuoted(text, position) : folded(text, position, '');
}

function literal(text: string, indent: number): string {
  const indentHint = /^[ \n\u2028\u2029]/.test(text) ? '2' : '';
  const keeps = text.length === 1 || BREAK.test(text.slice(-2, -1));
  const chompHint = BREAK.test(text.slice(-1)) ? (keeps ? '+' : '') : '-';
  return `|${indentHint}${chompHint}${indented(`\n${text}`, indent)}`;
}

function indented(text: string, indent: number): string {
  const margin = ' '.repeat(indent);
  return escaped(text, /[\n\u2028\u2029](?=[^\n\u2028\u2029])/g, (lineBreak) => lineBreak + margin);
}

const singleQuoted = (text: string, position: Position): string =>
  `${folded(
    `'${indented(
      escaped(text, /'+/g, (quotes) => quotes + quotes),
      position.indent,
    )}`,
    position,
    "'",
  )}'`;

function doubleQuoted(text: string, position: Position): string {
  // The library looks for a byte-order mark only at the start, whichever character it means to test.
  const body = escaped(text, text.startsWith('\ufeff') ? /./gsu : ESCAPED, escapeOf);
  return `${folded(`"${body}`, position, '"')}"`;
}

function escapeOf(character: string): string {
  const short = SHORT_ESCAPES.get(character);
  if (short) return `\\${short}`;
  const hex = (character.codePointAt(0) ?? 0).toString(16).toUpperCase();
  if (hex.length <= 2) return `\\x${hex.padStart(2, '0')}`;
  return hex.length <= 4 ? `\\u${hex.padStart(4, '0')}` : `\\U${hex.padStart(8, '0')}`;
}

/** `text` has its opening quote, but not the closing one. Only between double quotes may a line start with a space. */
function folded(text: string, { column, indent, width }: Position, quote: string): string {
  if (column + text.length <= width) return text;
  let [result, start, lineStart] = ['', 0, -column];
  for (const { 0: found, index } of text.matchAll(/ +|[\u2028\u2029]/g)) {
    if (found[0] !== ' ') lineStart = index + 1;
    const isInside = index > quote.length && index < text.length - 1;
    if (found[0] !== ' ' || index - lineStart <= width || !isInside || (found.length > 1 && quote !== '"')) continue;
    const guard = found.length > 1 ? '\\' : '';
    result += `${text.slice(start, index)}\n${' '.repeat(indent)}${guard}`;
    checkLength(result.length);
    start = index + 1;
    lineStart = start - indent - guard.length;
  }
  return result + text.slice(start);
}
