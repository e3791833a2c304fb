/**
 * Finds the `{{ }}` actions of a Go template and splits each into words, literals and punctuation. Whether a word is
 * valid is left to the parser, so that the text of a chart can be searched even where Go would refuse it.
 */
import type { Span } from '../../../base/span.ts';

export interface Token extends Span {
  /** A literal in quotes, one of `( ) | , = := : }`, or a word such as `if`, `-1.5` or `$.Values.image.tag`. */
  readonly text: string;
}

/** Its span includes the braces. */
export interface LexedAction extends Span {
  readonly tokens: readonly Token[];
  /** A comment has no tokens. */
  readonly isComment: boolean;
}

export interface Lexed {
  readonly actions: readonly LexedAction[];
  /** The action that could not be read to its end, after which nothing was read. It ends where reading stopped. */
  readonly unclosed?: LexedAction;
}

const OPEN = /\{\{(?:-[ \t\r\n])?/y;
const CLOSE = /(?:[ \t\r\n]+-|[ \t\r\n]*)\}\}/y;
const CLOSE_COMMENT = /\*\/(?:[ \t\r\n]-)?\}\}/y;
const SPACE = /[ \t\r\n]*/y;
const TOKEN = /"[^"\\\n]*(?:\\.[^"\\\n]*)*"|`[^`]*`|'(?:[^'\\\n]|\\.)+'|:=|[()|,=:}]|[^ \t\r\n()|,=:}"`']+/y;

export function lex(text: string): Lexed {
  const actions: LexedAction[] = [];
  for (let start = text.indexOf('{{'); start >= 0; ) {
    const inside = skip(OPEN, text, start);
    const isComment = text.startsWith('/*', inside);
    const tokens: Token[] = [];
    const stop = isComment ? commentEnd(text, inside) : readTokens(text, inside, tokens);
    const end = skip(isComment ? CLOSE_COMMENT : CLOSE, text, stop);
    if (end === stop) return { actions, unclosed: { start, end: skip(SPACE, text, stop), tokens, isComment } };
    actions.push({ start, end, tokens, isComment });
    start = text.indexOf('{{', end);
  }
  return { actions };
}

function commentEnd(text: string, start: number): number {
  const end = text.indexOf('*/', start + 2);
  return end < 0 ? text.length : end;
}

/** Adds the tokens up to the closing braces, an unclosed quote or the end of the text. Gives the offset after them. */
function readTokens(text: string, from: number, tokens: Token[]): number {
  let offset = from;
  while (skip(CLOSE, text, offset) === offset) {
    const start = skip(SPACE, text, offset);
    const end = skip(TOKEN, text, start);
    if (end === start) break;
    tokens.push({ start, end, text: text.slice(start, end) });
    offset = end;
  }
  return offset;
}

/** The offset after a match at `offset`, or `offset` if there is none. Unlike `matchAt`, it allocates nothing. */
function skip(sticky: RegExp, text: string, offset: number): number {
  sticky.lastIndex = offset;
  return sticky.test(text) ? sticky.lastIndex : offset;
}
