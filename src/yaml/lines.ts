import type { Span } from '../base/span.ts';

/** Both count from 1. */
export interface Position {
  readonly line: number;
  readonly column: number;
}

/** Findings are located in order, so counting lines from the previous answer keeps the cost linear in a file's size. */
let last = { text: '', line: 1, start: 0 };

export function positionAt(text: string, offset: number): Position {
  let { line, start } = last.text === text ? last : { line: 1, start: 0 };
  for (; start > offset; line--) start = start > 1 ? text.lastIndexOf('\n', start - 2) + 1 : 0;
  for (let end = text.indexOf('\n', start); end >= 0 && end < offset; end = text.indexOf('\n', start)) {
    line++;
    start = end + 1;
  }
  last = { text, line, start };
  return { line, column: offset - start + 1 };
}

/** The reverse of `positionAt`. A column past the end of its line stands for that end. */
export function offsetAt(text: string, { line, column }: Position): number {
  let start = 0;
  for (let number = 1; number < line; number++) start = text.indexOf('\n', start) + 1 || text.length;
  return Math.min(start + column - 1, lineAround(text, start).end);
}

/** The line that holds `offset`, without its line end. */
export function lineAround(text: string, offset: number): Span {
  const start = offset > 0 ? text.lastIndexOf('\n', offset - 1) + 1 : 0;
  const newline = text.indexOf('\n', offset);
  const end = newline < 0 ? text.length : newline;
  return { start, end: end > start && text[end - 1] === '\r' ? end - 1 : end };
}

/** The line that holds `offset`, without the space around it. */
export function lineAt(text: string, offset: number): Span {
  const { start, end } = lineAround(text, offset);
  const line = text.slice(start, end);
  const first = end - line.trimStart().length;
  return { start: first, end: first + line.trim().length };
}
