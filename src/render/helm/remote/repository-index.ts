import { compareText, getOrMake } from '../../../base/collections.ts';
import { Field } from '../../../model/field.ts';
import { startOf } from '../../../model/origin.ts';
import { tryParse } from '../../../yaml/try-parse.ts';

export interface IndexEntry {
  readonly version: string;
  readonly url: string | undefined;
  /** `sha256:…` */
  readonly digest: string | undefined;
}

/** A chart repository's `index.yaml`. It may hold tens of megabytes, of which one chart's entry is a small part. */
export class RepositoryIndex {
  readonly #text: string;
  readonly #entries = new Map<string, readonly IndexEntry[]>();
  #whole: Field | undefined;

  constructor(bytes: Buffer) {
    this.#text = bytes.toString();
  }

  /** The latest upload first, since that decides between versions that differ only in build metadata. */
  entriesOf(name: string): readonly IndexEntry[] {
    return getOrMake(this.#entries, name, () => {
      const own = parsed(blockOf(this.#text, name)).at(name).items();
      return (own.length ? own : this.#parsedWhole().at('entries', name).items())
        .sort((a, b) => compareText(createdOf(b), createdOf(a)))
        .map(entryOf);
    });
  }

  /** `undefined` if the text is no index. */
  names(): string[] | undefined {
    const whole = this.#parsedWhole();
    if (!whole.at('apiVersion').present) return undefined;
    return whole
      .at('entries')
      .entries()
      .flatMap(([name, versions]) => (versions.items().length ? name : []));
  }

  #parsedWhole(): Field {
    this.#whole ??= parsed(this.#text);
    return this.#whole;
  }
}

/** The lines of one chart, in an index that is laid out as Helm writes it. In any other, this finds none. */
function blockOf(text: string, name: string): string {
  const start = /^entries:\r?\n(?=( +)\w)/m.exec(text);
  if (!start) return '';
  const indent = start[1] ?? '';
  const lineFrom = (offset: number, pattern: string) => {
    const search = new RegExp(`\\n${pattern}`, 'g');
    search.lastIndex = offset;
    return search.exec(text)?.index ?? text.length;
  };
  const from = lineFrom(start.index, `${indent}${name.replace(/[.+]/g, '\\$&')}:\\r?\\n`);
  if (from >= lineFrom(start.index, '[^\\s#]')) return '';
  return text.slice(from, lineFrom(from + 1, ` {0,${indent.length}}[^\\s#-]`));
}

function parsed(text: string): Field {
  let value: unknown;
  try {
    // Some servers write JSON, which this reads many times faster.
    value = JSON.parse(text);
  } catch {
    value = tryParse(text)?.[0];
  }
  return new Field(value, startOf('index.yaml'));
}

function createdOf(entry: Field): string {
  const { value } = entry.at('created');
  return value instanceof Date ? value.toISOString() : String(value);
}

function entryOf(entry: Field): IndexEntry {
  const hex = /^(?:sha256:)?([\da-f]{64})$/i.exec(entry.at('digest').string() ?? '')?.[1];
  const version = entry.at('version').text() ?? '';
  return { version, url: entry.at('urls', 0).string(), digest: hex && `sha256:${hex.toLowerCase()}` };
}
