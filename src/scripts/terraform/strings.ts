/** What a string was made from, so that the YAML in it can be led back to its lines. */

import type { Span } from '../../base/span.ts';
import { Field, isMapping } from '../../model/field.ts';
import type { Origin, Path, TextOrigin } from '../../model/origin.ts';
import { buildFailure } from '../../model/rendered.ts';
import { listOf, mappingOf } from '../../model/write.ts';
import { YamlError } from '../../yaml/errors.ts';
import { parseFirst } from '../../yaml/first-document.ts';
import { YamlText } from '../../yaml/locate.ts';
import { type Budget, Stopped } from './budget.ts';

/** A stretch of a string, up to the next one. */
interface Piece {
  readonly offset: number;
  readonly at: Origin;
  /** It is a copy of the text at `at`, and not the value of an expression there. */
  readonly isCopy: boolean;
}

interface Making {
  readonly text: string;
  readonly pieces?: readonly Piece[];
  /** It is all of this file. */
  readonly file?: string;
  /** It is this value as YAML or JSON. */
  readonly encoded?: Field;
}

/** By the string's origin, since that is what a list or a mapping keeps of its members. */
const makings = new WeakMap<Origin, Making>();

export function made(making: Making, at: Origin): Field {
  const origin = { ...at };
  makings.set(origin, making);
  return new Field(making.text, origin);
}

export function makingOf({ origin, value }: Field): Making | undefined {
  const making = makings.get(origin);
  return making?.text === value ? making : undefined;
}

/** The value as the entry of a mapping, whose key is written at `key`. */
export function keyed(value: Field, key: Origin): Field {
  if (value.origin.kind !== 'text' || key.kind !== 'text') return value;
  const origin = { ...value.origin, key: { ...key, key: undefined } };
  const making = makingOf(value);
  return making ? made(making, origin) : new Field(value.value, origin);
}

export const copied = (text: string, at: TextOrigin, file?: string): Field =>
  made({ text, pieces: [{ offset: 0, at, isCopy: true }], ...(file && { file }) }, at);

export function joined(parts: readonly Field[], at: Origin): Field {
  let text = '';
  const pieces: Piece[] = [];
  for (const part of parts) {
    for (const piece of piecesOf(part)) pieces.push({ ...piece, offset: piece.offset + text.length });
    text += part.text() ?? '';
  }
  return made({ text, pieces }, at);
}

const piecesOf = (string: Field): readonly Piece[] =>
  makingOf(string)?.pieces ?? [{ offset: 0, at: string.origin, isCopy: false }];

/** The last piece that starts at or before `offset`. A long template has thousands, and each key asks. */
function pieceAt(pieces: readonly Piece[], offset: number): Piece | undefined {
  let [low, high] = [0, pieces.length];
  while (high - low > 1) {
    const middle = (low + high) >> 1;
    if ((pieces[middle]?.offset ?? 0) <= offset) low = middle;
    else high = middle;
  }
  return pieces[low];
}

function originIn(string: Field, { start, end }: Span): Origin {
  const piece = pieceAt(piecesOf(string), start);
  if (!piece?.isCopy || piece.at.kind !== 'text') return piece?.at ?? string.origin;
  const { at, offset } = piece;
  const inFile = (index: number) => Math.min(at.start + index - offset, at.end);
  return { ...at, start: inFile(start), end: inFile(end) };
}

/** The first document of a string. `text` may have spaces in place of some of it. Throws a `Failure` if it is not YAML. */
export function decoded(string: Field, budget: Budget, text = string.text() ?? ''): Field {
  const encoded = makingOf(string)?.encoded;
  if (encoded) return encoded;
  const yaml = new YamlText(text);
  const place = (value: unknown, path: Path): Field => {
    // Each key is searched for among those beside it.
    budget.spend(1 + (isMapping(value) ? Object.keys(value).length ** 2 / 10 : 0), string.origin);
    const node = yaml.find(0, path);
    const at = originIn(string, yaml.spanOf(node));
    const field = Array.isArray(value)
      ? listOf(
          value.map((item, index) => place(item, [...path, index])),
          at,
        )
      : isMapping(value)
        ? mappingOf(
            Object.entries(value).map(([key, entry]) => [key, place(entry, [...path, key])]),
            at,
          )
        : new Field(value, at);
    return typeof path.at(-1) === 'string' ? keyed(field, originIn(string, yaml.spanOf(node, true))) : field;
  };
  try {
    return place(parseFirst(text), []);
  } catch (error) {
    if (!(error instanceof YamlError)) throw error;
    const start = Math.min(error.offset, Math.max(text.trimEnd().length - 1, 0));
    const at = originIn(string, { start, end: start + 1 });
    if (error.kind !== 'syntax' && !string.unknown) throw new Stopped(error.message, at);
    throw buildFailure(`this text is not YAML: ${error.message}`, at);
  }
}
