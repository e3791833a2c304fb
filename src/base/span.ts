/** Offsets into a text; `end` is one past the last. */
export interface Span {
  readonly start: number;
  readonly end: number;
}

/** What to write in place of a span. New lines end in `\n`, whatever the file uses. */
export interface TextEdit extends Span {
  readonly text: string;
}

export const overlaps = (a: Span, b: Span): boolean => a.start < b.end && b.start < a.end;

export const byPosition = (a: Span, b: Span): number => a.start - b.start || a.end - b.end;

/** `text` with each span replaced. They must not overlap. */
export function splice(text: string, edits: readonly TextEdit[]): string {
  let [result, offset] = ['', 0];
  for (const edit of edits.toSorted(byPosition)) {
    result += text.slice(offset, edit.start) + edit.text;
    offset = edit.end;
  }
  return result + text.slice(offset);
}
