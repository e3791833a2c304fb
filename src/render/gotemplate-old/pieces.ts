/** Prepares a lexed template for the parser: it refuses what Go's lexer refuses, and applies the trim marks. */
import type { Span } from '../../base/span.ts';
import { matchAt } from '../../base/text.ts';
import { type LexedAction, lex, type Token } from './lexer.ts';
import { TemplateError } from './syntax.ts';

export type Piece =
  | { readonly is: 'text'; readonly text: string; readonly span: Span }
  | { readonly is: 'action'; readonly tokens: readonly Token[]; readonly span: Span };

/** A number, a field, a variable or an identifier. The word `$a.b` has the parts `$a` and `.b`. */
const WORD_PART = /[-+]?\.?\d(?:[eE][-+]|[\w.])*|[.$\p{L}_][\p{L}\p{N}_]*/uy;
/** What may follow a name, as in Go's `atTerminator`. So `.my-key` is an error, not a subtraction. */
const AFTER_NAME = /[ \t\r\n.,|:()]|\}\}|$/y;
const TRIMS_BEFORE = /\{\{-[ \t\r\n]/y;
const SPACE = /[ \t\r\n]*/y;

/** The text and the actions of a template, without its comments. Throws a `TemplateError`. */
export function piecesOf(text: string): Piece[] {
  const { actions, unclosed } = lex(text);
  const pieces: Piece[] = [];
  let offset = 0;
  const addText = (kept: string) => {
    if (kept) pieces.push({ is: 'text', text: kept, span: { start: offset, end: offset + kept.length } });
  };
  for (const action of actions) {
    const { start, end } = action;
    const before = text.slice(offset, start);
    addText(matchAt(TRIMS_BEFORE, text, start) ? before.trimEnd() : before);
    if (!action.isComment) pieces.push({ is: 'action', tokens: splitWords(action, text), span: { start, end } });
    offset = text[end - 3] === '-' ? end + matchAt(SPACE, text, end).length : end;
  }
  if (unclosed) refuseUnclosed(unclosed, text);
  addText(text.slice(offset));
  return pieces;
}

function splitWords(action: LexedAction, text: string): Token[] {
  return action.tokens.flatMap((token) => {
    if (/^(?:["`'=|(),]|:=)/.test(token.text)) return [token];
    const parts: Token[] = [];
    for (let start = token.start; start < token.end; ) {
      const part = matchAt(WORD_PART, text, start);
      const end = start + part.length;
      AFTER_NAME.lastIndex = end;
      if (!part || (/^[.$\p{L}_]/u.test(part) && !AFTER_NAME.test(text))) throw badCharacter(action, text, end);
      parts.push({ start, end, text: part });
      start = end;
    }
    return parts;
  });
}

function refuseUnclosed(action: LexedAction, text: string): never {
  if (action.isComment) throw syntaxError('a comment must end with */ and the closing braces', action, text);
  // Go reports the first fault, which may be a bad word before the place where reading stopped.
  splitWords(action, text);
  if (action.end < text.length) throw badCharacter(action, text, action.end);
  throw syntaxError('the action is never closed', action, text);
}

const badCharacter = (action: Span, text: string, offset: number): TemplateError =>
  syntaxError(`${JSON.stringify(text[offset])} cannot stand here`, action, text);

/** The end of a broken action is not known, so the error reaches to the next `}}` or the end of the line. */
function syntaxError(message: string, { start }: Span, text: string): TemplateError {
  const length = /^.{0,200}?(?:\}\}|$)/m.exec(text.slice(start, start + 300))?.[0].length ?? 2;
  return new TemplateError('syntax', message, { start, end: start + length });
}
