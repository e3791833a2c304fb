import type { Span } from '../../../base/span.ts';
import type { Path } from '../../../model/origin.ts';
import { lineAt } from '../../../yaml/lines.ts';
import { type EntryStart, entryAt, spanAt } from '../../../yaml/spans.ts';
import { align } from '../../gotemplate/provenance/align.ts';
import { type Writer, writersOf } from '../../gotemplate/provenance/writers.ts';
import type { ChartFile } from '../chart/file.ts';
import { execute, type Written } from '../engine/execute.ts';
import { fileOfSource } from '../engine/parse.ts';
import { valueAt } from '../release/documents.ts';
import type { Document } from '../release/output.ts';
import type { Rendering } from '../release/rendering.ts';
import { type ChartValue, valuesBehind } from './values.ts';

const MAX_VALUES_SHOWN = 3;

/** A key, or an item of a list, that a template spells out. The span runs to the end of its line. */
interface Line extends Span {
  readonly file: ChartFile;
  /** It is `end` if the value is on other lines. */
  readonly valueStart: number;
  /** How many keys of the field's path it accounts for. */
  readonly depth: number;
}

/** About 75 MB of provenance. */
const MAX_KEPT_STEPS = 500_000;
let kept = { written: new WeakMap<Rendering, readonly Written[]>(), steps: 0 };

/** A render's provenance is many times the size of its output, so only the latest are kept. Running it again gives the same. */
function writtenBy(rendering: Rendering): readonly Written[] {
  const known = kept.written.get(rendering);
  if (known) return known;
  if (kept.steps > MAX_KEPT_STEPS) kept = { written: new WeakMap(), steps: 0 };
  const { written, steps } = execute(rendering.release, rendering.variant);
  kept.written.set(rendering, written);
  kept.steps += steps;
  return written;
}

/** One document of a render, with its provenance. */
export class TracedDocument {
  readonly written: Written;
  readonly value: unknown;
  readonly #rendering: Rendering;
  readonly #start: number;
  readonly #text: string;

  constructor(rendering: Rendering, index: number) {
    const { source, span, value } = rendering.documents[index] as Document;
    this.written = writtenBy(rendering).find((each) => each.source === source) as Written;
    this.value = value;
    this.#rendering = rendering;
    this.#start = span.start;
    this.#text = this.written.output.value.slice(span.start, span.end);
  }

  /** What wrote the innermost entry on a path that exists, outermost first. */
  writersOf(path: Path): Writer[] {
    const entry = entryAt(this.#text, path);
    return entry ? this.#writersAt(entry.sign) : path.length ? this.writersOf(path.slice(0, -1)) : [];
  }

  /** The innermost entry on a path that a template spells out. */
  lineOf(path: Path): Line | undefined {
    const entry = entryAt(this.#text, path);
    const line = entry && this.#lineAt(entry, path.length);
    return line ?? (path.length > 1 ? this.lineOf(path.slice(0, -1)) : undefined);
  }

  /** `inner` leads on into the YAML that a string holds. */
  valuesOf(path: Path, inner: Path = []): ChartValue[] {
    const text = String(valueAt(this.value, path));
    const outer = spanAt(this.#text, path) ?? { start: 0, end: 0 };
    const innerSpan = inner.length ? spanAt(text, inner) : undefined;
    const part = innerSpan
      ? align(text, innerSpan, this.#text.slice(outer.start, outer.end))
      : { start: 0, end: outer.end - outer.start };
    if (!part) return [];
    const start = this.#start + outer.start;
    const values = valuesBehind(this.#rendering.release, this.written.output, {
      start: start + part.start,
      end: start + part.end,
    });
    const fed = values.filter(({ field }) => field.present && field.value !== '');
    const shown = fed.filter(({ field }) => text.includes(field.text() ?? '\0'));
    return (shown.length || fed.length > MAX_VALUES_SHOWN ? shown : fed).slice(0, MAX_VALUES_SHOWN);
  }

  #writersAt(offset: number): Writer[] {
    return writersOf(this.written.output, this.#start + offset);
  }

  #lineAt({ start, sign }: EntryStart, depth: number): Line | undefined {
    const writer = this.#writersAt(sign).at(-1);
    const file =
      writer && !writer.piece.printed
        ? fileOfSource(this.#rendering.release.chart, writer.piece.place.source)
        : undefined;
    if (!writer || !file) return undefined;
    const { source } = writer.piece.place;
    const at = writer.piece.place.start + writer.offset;
    const line = lineAt(source.text, at);
    const valueStart = start === sign ? at : line.end - source.text.slice(at + 1, line.end).trimStart().length;
    const key = this.#writersAt(start).findLast(({ piece }) => piece.place.source === source);
    const keyStart = key ? key.piece.place.start + (key.piece.printed ? 0 : key.offset) : line.start;
    const isOnLine = line.start <= keyStart && keyStart < line.end;
    return { file, start: isOnLine ? keyStart : line.start, end: line.end, valueStart, depth };
  }
}
