import { type LoadOptions, loadAll, YAMLException } from 'js-yaml';
import type { Span } from '../base/span.ts';
import { isMapping } from '../model/field.ts';
import type { Path } from '../model/origin.ts';
import { schemas } from './dialects.ts';
import { MAX_DEPTH } from './parse.ts';

/** The deepest entry that exists on a path. */
export interface Entry {
  readonly key: Span | undefined;
  readonly span: Span;
  readonly value: unknown;
  readonly missing: Path;
}

const BLANK_OR_COMMENT = /\s+|#.*/y;

/**
 * The positions of keys and values, taken from js-yaml. They are not exact enough for an edit, but cost a tenth of the
 * `yaml` package's time and memory, and also work for text that the deployers accept and that package refuses.
 */
export class Outline {
  readonly #text: string;
  readonly #whole: Span;
  readonly #root: unknown;
  /** For each collection: the value, start and end of each of its keys and values in turn. */
  readonly #children = new Map<unknown, unknown[]>();

  constructor(text: string, document: Span) {
    this.#text = text;
    this.#whole = document;
    const options: LoadOptions & { maxDepth: number; maxTotalMergeKeys: number } = {
      schema: schemas.plain,
      json: true,
      maxDepth: 2 * MAX_DEPTH,
      maxTotalMergeKeys: Number.MAX_SAFE_INTEGER,
      listener: this.#recorder(document.start),
    };
    try {
      [this.#root] = loadAll(text.slice(document.start, document.end), null, options);
    } catch (error) {
      if (!(error instanceof YAMLException)) throw error;
    }
  }

  find(path: Path): Entry {
    let entry: Entry = { key: undefined, span: this.#trimmed(this.#whole), value: this.#root, missing: [] };
    for (const [depth, key] of path.entries()) {
      const children = this.#children.get(entry.value) ?? [];
      const spanAt = (at: number) => this.#trimmed({ start: Number(children[at + 1]), end: Number(children[at + 2]) });
      const isKeyed = isMapping(entry.value);
      const index = isKeyed ? valueIndexOf(children, String(key)) : Number(key) * 3;
      if (!(index in children)) return { ...entry, missing: path.slice(depth) };
      entry = {
        key: isKeyed ? spanAt(index - 3) : undefined,
        span: spanAt(index),
        value: children[index],
        missing: [],
      };
    }
    return entry;
  }

  #recorder(offset: number): NonNullable<LoadOptions['listener']> {
    const open: { start: number; children: unknown[] }[] = [];
    return (event, { position, result }) => {
      if (event === 'open') return void open.push({ start: offset + position, children: [] });
      const { start = 0, children = [] } = open.pop() ?? {};
      // An alias closes with its anchor's value, and a flow collection closes twice.
      if (typeof result === 'object' && children.length && !this.#children.has(result))
        this.#children.set(result, children.slice());
      open.at(-1)?.children.push(result, start, offset + position);
    };
  }

  /** A node opens before the blanks and comments that lead up to it. */
  #trimmed(span: Span): Span {
    let start = span.start + (this.#text.startsWith('---', span.start) ? 3 : 0);
    for (BLANK_OR_COMMENT.lastIndex = start; start < span.end && BLANK_OR_COMMENT.test(this.#text); )
      start = Math.min(BLANK_OR_COMMENT.lastIndex, span.end);
    return { start, end: start + this.#text.slice(start, span.end).trimEnd().length };
  }
}

function valueIndexOf(children: readonly unknown[], key: string): number {
  for (let index = children.length - (children.length % 6) - 6; index >= 0; index -= 6) {
    if (typeof children[index] !== 'object' && String(children[index]) === key) return index + 3;
  }
  return -1;
}
