import type { Span } from '../../../base/span.ts';
import type { Piece, Traced } from '../run/traced.ts';
import { align, piecesIn } from './align.ts';

export interface Writer {
  readonly piece: Piece;
  /** Of the character, in the piece's text. */
  readonly offset: number;
}

/**
 * The pieces that wrote one character of a text, outermost first: an action that includes a helper, the action in that
 * helper, and so on. The last is plain text, or the action that printed a value.
 */
export function writersOf(text: Traced, offset: number): Writer[] {
  const writers: Writer[] = [];
  let next: [Traced | undefined, Span] | undefined = [text, { start: offset, end: offset + 1 }];
  while (next?.[0]) {
    const [traced, span]: [Traced, Span] = [next[0], next[1]];
    if (traced.is !== 'output') {
      next = sourceOf(traced, span);
      continue;
    }
    const [found] = piecesIn(traced, span);
    if (found) writers.push({ piece: found[0], offset: found[1].start });
    next = found && [found[0].printed, found[1]];
  }
  return writers;
}

/** The argument that a function copied this part of its result from. */
function sourceOf(traced: Traced, span: Span): [Traced, Span] | undefined {
  const { value } = traced;
  if (traced.is === 'entry') return traced.written && [traced.written, span];
  if (traced.is !== 'result' || typeof value !== 'string') return undefined;
  for (const arg of traced.args.toReversed()) {
    const part = typeof arg.value === 'string' ? align(value, span, arg.value) : undefined;
    if (part && part.end > part.start) return [arg, part];
  }
  return undefined;
}
