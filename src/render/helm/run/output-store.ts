/**
 * Holds what Helm printed, in memory and in the cache. A chart is rendered many times and most documents, such as
 * megabytes of CRDs, are the same each time, so each distinct one is parsed, held and stored once.
 */

import { getOrMake } from '../../../base/collections.ts';
import { type Cache, digest } from '../../../host/cache.ts';
import { YamlError } from '../../../yaml/parse.ts';
import { repeatsIn } from '../../../yaml/repeats.ts';
import { type Document, type Output, type Printed, parseDocument } from './output.ts';

/** A part with more JSON than this gets a cache entry of its own. */
const LARGE = 10_000;

type Part = { readonly inline: unknown } | { readonly key: string };

interface Entry extends Omit<Output, 'documents' | 'printed'> {
  readonly documents: readonly (Omit<Document, 'value'> & { readonly value: Part })[];
  readonly printed: readonly (Omit<Printed, 'text'> & { readonly text: Part })[];
}

export class OutputStore {
  readonly #cache: Cache;
  readonly #texts = new Map<string, string>();
  readonly #values = new Map<string, unknown>();
  readonly #saved = new Map<unknown, Part>();
  readonly #loaded = new Map<string, unknown>();

  constructor(cache: Cache) {
    this.#cache = cache;
  }

  keep({ source, text }: Printed): Printed {
    return { source: this.#copyOf(source), text: this.#copyOf(text) };
  }

  parse(printed: Printed): Document {
    const { source, text } = this.keep(printed);
    const value = getOrMake(this.#values, text, () => parseDocument(text));
    if (value instanceof YamlError) return { source, value: null, fault: value.message };
    const repeats = repeatsIn(text, [value]).map(({ path, loses }) => ({ path, loses }));
    return repeats.length ? { source, value, repeats } : { source, value };
  }

  /** As JSON, which loads many times faster than YAML. */
  save(output: Output): void {
    const entry: Entry = {
      ...output,
      documents: output.documents.map((document) => ({ ...document, value: this.#savePart(document.value) })),
      printed: output.printed.map((printed) => ({ ...printed, text: this.#savePart(printed.text) })),
    };
    this.#cache.set(output.id, JSON.stringify(entry));
  }

  load(id: string): Output | undefined {
    try {
      const entry = this.#read(id) as Entry;
      return {
        ...entry,
        documents: entry.documents.map((document) => ({ ...document, value: this.#loadPart(document.value) })),
        printed: entry.printed.map((printed) => ({ ...printed, text: String(this.#loadPart(printed.text)) })),
      };
    } catch {
      return undefined;
    }
  }

  /** A slice of a string keeps all of that string alive, so the first of each text is copied. */
  #copyOf(text: string): string {
    const known = this.#texts.get(text);
    if (known !== undefined) return known;
    const copy = Buffer.from(text).toString();
    this.#texts.set(copy, copy);
    return copy;
  }

  #savePart(value: unknown): Part {
    return getOrMake(this.#saved, value, () => {
      const json = JSON.stringify(value);
      if (json.length <= LARGE) return { inline: value };
      const key = digest([json]);
      this.#cache.set(key, json);
      return { key };
    });
  }

  #loadPart(part: Part): unknown {
    return 'key' in part ? getOrMake(this.#loaded, part.key, () => this.#read(part.key)) : part.inline;
  }

  /** Throws if the entry is missing or damaged. */
  #read(key: string): unknown {
    return JSON.parse(this.#cache.get(key)?.toString() ?? '');
  }
}
