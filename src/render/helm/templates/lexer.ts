/** Finds the `{{ }}` actions of a Go template. It parses no expression, and stops quietly where Go would fail. */

import type { Span } from '../../../base/span.ts';

export interface Token extends Span {
  readonly text: string;
}

export interface Action extends Span {
  /** Words, literals and `( ) | , = :=`. A comment has none. */
  readonly tokens: readonly Token[];
  /** The `if`, `else`, `range`, `with`, `define` or `block` that it stands under. An `else` stands under its `if`. */
  readonly parent: Action | undefined;
}

const COMMENT = /(?:-\s)?\s*\/\*/y;
const CLOSE = /(?:\s-)?\}\}/y;
const TOKEN = /"[^"\\\n]*(?:\\.[^"\\\n]*)*"|`[^`]*`|'(?:[^'\\\n]|\\.\w*){1,2}'|:=|[()|,=:}]|[^\s()|,=:}"`']+/y;
const OPENERS = new Set(['if', 'range', 'with', 'define', 'block']);

export function lex(text: string): Action[] {
  const actions: Action[] = [];
  const outer: (Action | undefined)[] = [];
  let parent: Action | undefined;
  for (let start = text.indexOf('{{'); start >= 0; ) {
    const body = readAction(text, start + 2);
    if (!body) break;
    const action: Action = { start, ...body, parent };
    const keyword = keywordOf(action);
    actions.push(action);
    if (OPENERS.has(keyword)) outer.push(parent);
    if (OPENERS.has(keyword) || keyword === 'else') parent = action;
    else if (keyword === 'end') parent = outer.pop();
    start = text.indexOf('{{', body.end);
  }
  return actions;
}

function readAction(text: string, from: number): { end: number; tokens: Token[] } | undefined {
  const match = (pattern: RegExp, at: number) => {
    pattern.lastIndex = at;
    return pattern.test(text) ? pattern.lastIndex : undefined;
  };
  const inComment = match(COMMENT, from);
  let offset = /^-\s/.test(text.slice(from, from + 2)) ? from + 1 : from;
  if (inComment !== undefined) {
    if (!text.includes('*/', inComment)) return undefined;
    offset = text.indexOf('*/', inComment) + 2;
  }
  const tokens: Token[] = [];
  while (offset < text.length) {
    const closed = match(CLOSE, offset);
    if (closed !== undefined) return { end: closed, tokens };
    if (/\s/.test(text.charAt(offset))) {
      offset++;
      continue;
    }
    const end = match(TOKEN, offset);
    if (end === undefined) break;
    tokens.push({ start: offset, end, text: text.slice(offset, end) });
    offset = end;
  }
  return undefined;
}

export const keywordOf = (action: Action): string => action.tokens[0]?.text ?? '';

export const mentions = (action: Action, ...words: string[]): boolean =>
  action.tokens.some((token) => words.includes(token.text));

/** The variable that `$x := …` or `$x = …` sets. */
export function assignedBy({ tokens: [name, operator] }: Action): string | undefined {
  return operator?.text === ':=' || operator?.text === '=' ? name?.text : undefined;
}

/** Whether it can write anything itself. */
export function prints(action: Action): boolean {
  const keyword = keywordOf(action);
  return !OPENERS.has(keyword) && !['', 'else', 'end', 'break', 'continue'].includes(keyword) && !assignedBy(action);
}

/** The blocks that an action stands in, innermost first. */
export function enclosing(action: Action): Action[] {
  const blocks: Action[] = [];
  for (let block = action.parent; block; block = block.parent) blocks.push(block);
  return blocks;
}

/** The text of a string literal, with its escapes as written. */
export const stringOf = (token: Token | undefined): string | undefined =>
  token && /^["`]/.test(token.text) ? token.text.slice(1, -1) : undefined;

/** The templates that an action calls by a literal name. */
export const includedBy = ({ tokens }: Action): string[] =>
  tokens.flatMap(({ text }, index) =>
    text === 'include' || text === 'template' ? (stringOf(tokens[index + 1]) ?? []) : [],
  );

export const definedBy = (action: Action): string | undefined =>
  ['define', 'block'].includes(keywordOf(action)) ? stringOf(action.tokens[1]) : undefined;

/** The index after the last token of the command that starts at `index`. */
export function commandEnd(tokens: readonly Token[], index: number): number {
  let depth = 0;
  for (let end = index; end < tokens.length; end++) {
    const text = tokens[end]?.text;
    if (depth === 0 && (text === '|' || text === ')')) return end;
    if (text === '(') depth++;
    else if (text === ')') depth--;
  }
  return tokens.length;
}
