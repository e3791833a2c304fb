import type { Span } from '../../base/span.ts';
import { matchAt } from '../../base/text.ts';
import { TemplateError } from './syntax.ts';

export interface Token {
  readonly text: string;
  /** No space stands between it and the token before. */
  readonly attached: boolean;
}

export type Piece =
  | { readonly is: 'text'; readonly text: string; readonly span: Span }
  | { readonly is: 'action'; readonly tokens: readonly Token[]; readonly span: Span };

const SPACE = /[ \t\r\n]*/y;
const TOKEN =
  /"(?:[^"\\\n]|\\.)*"|`[^`]*`|'(?:[^'\\\n]|\\.)+'|[-+]?\.?\d(?:[eE][-+]|[\w.])*|[.$][\p{L}\p{N}_]*|[\p{L}_][\p{L}\p{N}_]*|:=|[=|(),]/uy;
/** What may follow a name. So `.my-key` is an error, not a subtraction. */
const AFTER_NAME = /[ \t\r\n.,|:()]|\}\}|$/y;
const COMMENT_END = /(?:[ \t\r\n]-)?\}\}/y;

/** Splits a template into text and actions. Comments are dropped and trim marks applied. */
export function lex(text: string): Piece[] {
  const pieces: Piece[] = [];
  let offset = 0;
  while (offset < text.length) {
    const open = text.indexOf('{{', offset);
    const trims = open >= 0 && /^-[ \t\r\n]/.test(text.slice(open + 2, open + 4));
    const before = text.slice(offset, open < 0 ? undefined : open);
    const kept = trims ? before.trimEnd() : before;
    if (kept) pieces.push({ is: 'text', text: kept, span: { start: offset, end: offset + kept.length } });
    if (open < 0) break;
    const inside = open + (trims ? 4 : 2);
    const { tokens, end } = text.startsWith('/*', inside) ? comment(text, open) : action(text, open, inside);
    if (tokens) pieces.push({ is: 'action', tokens, span: { start: open, end } });
    offset = text[end - 3] === '-' ? end + matchAt(SPACE, text, end).length : end;
  }
  return pieces;
}

function comment(text: string, start: number): { tokens?: Token[]; end: number } {
  const close = text.indexOf('*/', text.indexOf('/*', start) + 2);
  const closer = close < 0 ? '' : matchAt(COMMENT_END, text, close + 2);
  if (!closer) throw syntaxError('a comment must end with */ and the closing braces', text, start);
  return { end: close + 2 + closer.length };
}

function action(text: string, start: number, inside: number): { tokens: Token[]; end: number } {
  const tokens: Token[] = [];
  for (let offset = inside; ; ) {
    const space = matchAt(SPACE, text, offset).length;
    offset += space;
    if (text.startsWith('}}', offset)) return { tokens, end: offset + 2 };
    if (space && text.startsWith('-}}', offset)) return { tokens, end: offset + 3 };
    if (offset >= text.length) throw syntaxError('the action is never closed', text, start);
    const token = matchAt(TOKEN, text, offset);
    offset += token.length;
    AFTER_NAME.lastIndex = offset;
    if (!token || (/^[.$\p{L}_]/u.test(token) && !AFTER_NAME.test(text))) {
      throw syntaxError(`${JSON.stringify(text[offset])} cannot stand here`, text, start);
    }
    tokens.push({ text: token, attached: !space });
  }
}

function syntaxError(message: string, text: string, start: number): TemplateError {
  const length = /^.{0,200}?(?:\}\}|$)/m.exec(text.slice(start, start + 300))?.[0].length ?? 2;
  return new TemplateError('syntax', message, { start, end: start + length });
}
