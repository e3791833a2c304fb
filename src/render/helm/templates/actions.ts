/** The actions of a chart's template, and what can be told about each from its tokens without parsing it. */

import type { Span } from '../../../base/span.ts';
import { lex, type Token } from './lexer.ts';

export interface Action extends Span {
  /** A comment has none. */
  readonly tokens: readonly Token[];
  /** The `if`, `else`, `range`, `with`, `define` or `block` that it stands under. An `else` stands under its `if`. */
  readonly parent: Action | undefined;
}

const OPENERS = new Set(['if', 'range', 'with', 'define', 'block']);

/** The actions up to the first that is not closed. Helm reports that one, so it is no error here. */
export function actionsIn(text: string): Action[] {
  const outer: (Action | undefined)[] = [];
  let parent: Action | undefined;
  return lex(text).actions.map(({ start, end, tokens }) => {
    const action: Action = { start, end, tokens, parent };
    const keyword = keywordOf(action);
    if (OPENERS.has(keyword)) outer.push(parent);
    if (OPENERS.has(keyword) || keyword === 'else') parent = action;
    else if (keyword === 'end') parent = outer.pop();
    return action;
  });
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
