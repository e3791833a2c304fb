import { cutAt } from '../../base/text.ts';
import { Field } from '../../model/field.ts';
import type { Origin } from '../../model/origin.ts';
import { unknownValue } from '../../model/unknown.ts';

type TextOrigin = Extract<Origin, { kind: 'text' }>;

interface Piece {
  readonly text: string;
  /** Where it is written. If the span is as long as the text, each character maps to its own position. */
  readonly span: TextOrigin;
  /** The references to variables that brought it here, outermost first. */
  readonly via: readonly TextOrigin[];
}

const MAX_SHOWN = 32;

/** Text that remembers where each part of it is written, through YAML, Make and the shell's expansions. */
export class Excerpt {
  readonly text: string;
  readonly #pieces: readonly Piece[];
  /** The offset in `text` at which each piece ends. */
  readonly #ends: readonly number[];
  /** Gives an empty excerpt a position. */
  readonly #anchor: Piece;

  private constructor(pieces: readonly Piece[], anchor: Piece) {
    this.#pieces = pieces.filter((piece) => piece.text);
    this.#anchor = this.#pieces[0] ?? anchor;
    this.text = this.#pieces.map((piece) => piece.text).join('');
    let end = 0;
    this.#ends = this.#pieces.map((piece) => (end += piece.text.length));
  }

  static ofFile(file: string, text: string): Excerpt {
    const piece: Piece = { text, span: { kind: 'text', file, start: 0, end: text.length }, via: [] };
    return new Excerpt([piece], piece);
  }

  /** The innermost place that holds all of it: a variable's definition if it all comes from there, else its use. */
  get origin(): TextOrigin {
    return this.#places().span;
  }

  get field(): Field {
    return new Field(this.text, this.origin);
  }

  slice(start: number, end = this.text.length): Excerpt {
    const pieces: Piece[] = [];
    for (let index = this.#indexAt(start); index < this.#pieces.length; index++) {
      const piece = this.#pieces[index] ?? this.#anchor;
      const offset = (this.#ends[index] ?? 0) - piece.text.length;
      if (pieces.length && offset >= end) break;
      pieces.push(cut(piece, Math.max(start - offset, 0), Math.min(end - offset, piece.text.length)));
    }
    return new Excerpt(pieces, pieces[0] ?? this.#anchor);
  }

  concat(others: readonly Excerpt[]): Excerpt {
    return new Excerpt(
      [this, ...others].flatMap((each) => each.#pieces),
      this.#anchor,
    );
  }

  trim(): Excerpt {
    const start = this.text.length - this.text.trimStart().length;
    return this.slice(start, start + this.text.trim().length);
  }

  /** The parts that match a global pattern. */
  matches(pattern: RegExp): Excerpt[] {
    return [...this.text.matchAll(pattern)].map(({ 0: found, index }) => this.slice(index, index + found.length));
  }

  /** Replaces what matches a global pattern. */
  replace(pattern: RegExp, by: (found: Excerpt, groups: readonly (string | undefined)[]) => Excerpt): Excerpt {
    const parts: Excerpt[] = [];
    let from = 0;
    for (const match of this.text.matchAll(pattern)) {
      const end = match.index + match[0].length;
      parts.push(this.slice(from, match.index), by(this.slice(match.index, end), match.slice(1)));
      from = end;
    }
    return parts.length ? this.slice(0, 0).concat([...parts, this.slice(from)]) : this;
  }

  /** Other text with the same origin as this. */
  becomes(text: string): Excerpt {
    const piece = { ...this.#places(), text };
    return new Excerpt([piece], piece);
  }

  /** An unknown value that messages show as this text. */
  unresolved(): Excerpt {
    const shown = cutAt(this.text, MAX_SHOWN);
    return this.becomes(unknownValue(shown));
  }

  /** This text as the value of the variable that `reference` names. */
  through(reference: Excerpt): Excerpt {
    const { span, via } = reference.#places();
    const moved = (piece: Piece) => ({ ...piece, via: [...via, span, ...piece.via] });
    return new Excerpt(this.#pieces.map(moved), moved(this.#anchor));
  }

  /** `value`, which is this text without its quotes, escapes or indentation, matched to it letter by letter. */
  decodedAs(value: string): Excerpt {
    if (value === this.text) return this;
    const parts: Excerpt[] = [];
    let at = 0;
    for (let done = 0; done < value.length; ) {
      const letter = value.charAt(done);
      const start = /\s/.test(letter) ? at : this.text.indexOf(letter, at);
      if (start < 0) return this.becomes(value);
      let length = 0;
      while (done + length < value.length && this.text[start + length] === value[done + length]) length++;
      parts.push(length ? this.slice(start, start + length) : this.slice(at, at).becomes(letter));
      at = start + length;
      done += length || 1;
    }
    return this.slice(0, 0).concat(parts);
  }

  #places(): Pick<Piece, 'span' | 'via'> {
    const first = this.#anchor;
    const differs = (place: TextOrigin, level: number) => this.#pieces.some(({ via }) => !isSame(via[level], place));
    const split = first.via.findIndex(differs);
    const depth = split < 0 ? first.via.length : split;
    const start = first.via[depth] ?? first.span;
    const last = this.#pieces.at(-1) ?? first;
    const { file, end } = last.via[depth] ?? last.span;
    return { via: first.via.slice(0, depth), span: file === start.file && end > start.end ? { ...start, end } : start };
  }

  /** The piece that holds an offset, or the last one. */
  #indexAt(offset: number): number {
    let [low, high] = [0, this.#pieces.length - 1];
    while (low < high) {
      const middle = (low + high) >> 1;
      if ((this.#ends[middle] ?? 0) > offset) high = middle;
      else low = middle + 1;
    }
    return low;
  }
}

const isSame = (a: TextOrigin | undefined, b: TextOrigin): boolean => a?.start === b.start && a.file === b.file;

function cut({ text, span, via }: Piece, start: number, end: number): Piece {
  const exact = text.length === span.end - span.start;
  return {
    text: text.slice(start, end),
    span: exact ? { ...span, start: span.start + start, end: span.start + end } : span,
    via,
  };
}

export const withoutCarriageReturns = (text: Excerpt): Excerpt =>
  text.replace(/\r(?=\n)/g, (found) => found.slice(0, 0));

/** Lines of a script, from wherever each is written. */
export const joinLines = (first: Excerpt, others: readonly Excerpt[]): Excerpt =>
  first.concat(others.flatMap((line) => [line.slice(0, 0).becomes('\n'), line]));
