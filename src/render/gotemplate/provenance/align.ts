import type { Span } from '../../../base/span.ts';
import type { Output, Piece } from '../run/traced.ts';

/** What `indent`, `trim` and the like add or remove, and what Helm takes out. */
const LAYOUT = /\s+|<no value>/g;

const squeezed = (text: string): string => text.replace(LAYOUT, '');

/** The offset in `text` of the character that has this index once the layout is left out. */
function offsetOf(index: number, text: string): number {
  let offset = index;
  for (const { 0: layout, index: start } of text.matchAll(LAYOUT)) {
    if (start > offset) break;
    offset += layout.length;
  }
  return offset;
}

/**
 * Where a span of `text` lies in `source`, if one of the two holds the other apart from white space. That covers most
 * functions on text without knowing any of them. The span is empty if it lies outside `source`.
 */
export function align(text: string, span: Span, source: string): Span | undefined {
  if (text === source) return span;
  const [whole, part] = [squeezed(text), squeezed(source)];
  const shift = whole.includes(part) ? -whole.indexOf(part) : part.includes(whole) ? part.indexOf(whole) : undefined;
  if (shift === undefined) return undefined;
  const indexOf = (offset: number) =>
    Math.min(Math.max(squeezed(text.slice(0, offset)).length + shift, 0), part.length);
  const [first, last] = [indexOf(span.start), indexOf(span.end) - 1];
  return last < first ? { start: 0, end: 0 } : { start: offsetOf(first, source), end: offsetOf(last, source) + 1 };
}

/** The pieces that a span of an output reaches, each with its own part of the span. One that is empty counts too. */
export function* piecesIn({ value, pieces }: Output, span: Span): Generator<[Piece, Span]> {
  const length = pieces.reduce((sum, { text }) => sum + text.length, 0);
  const { start, end } =
    (length !== value.length && align(value, span, pieces.map(({ text }) => text).join(''))) || span;
  let offset = 0;
  for (const piece of pieces) {
    if (offset >= end) return;
    const next = offset + piece.text.length;
    if (next > start) yield [piece, { start: Math.max(start - offset, 0), end: Math.min(end, next) - offset }];
    offset = next;
  }
}
