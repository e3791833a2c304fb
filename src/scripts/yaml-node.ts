import type { Origin } from '../model/origin.ts';
import { type AliasedDocument, parseLastDocument } from '../yaml/anchors.ts';
import { contentOffset, entriesOf, itemsOf, kindOf, scalarText, spanOf, tagOf } from '../yaml/nodes.ts';
import type { Excerpt } from './shell/excerpt.ts';

interface Source {
  readonly text: Excerpt;
  readonly document: AliasedDocument;
}

/**
 * A node of a CI file or of a rendered template. Unlike a `Field` it gives each scalar as an `Excerpt`, so a flag
 * inside a script can be pointed at, and it takes tags such as GitLab's `!reference`.
 */
export class YamlNode {
  readonly #node: unknown;
  readonly #file: Source;
  /** The key that it is the value of. */
  readonly #key: unknown;
  #entries: ReadonlyMap<string, YamlNode> | undefined;

  private constructor(node: unknown, file: Source, key?: unknown) {
    this.#key = key;
    this.#node = file.document.resolve(node);
    this.#file = file;
  }

  /** The last document of some text. It is absent if the text is not YAML. */
  static parse(text: Excerpt): YamlNode {
    const document = parseLastDocument(text.text);
    return new YamlNode(document.root, { text, document });
  }

  get present(): boolean {
    return this.#node !== undefined && this.#node !== null;
  }

  /** A scalar, or the key of a collection. */
  get origin(): Origin {
    const node = kindOf(this.#node) === 'scalar' ? this.#node : (this.#key ?? this.#node);
    const { start = 0, end = 0 } = spanOf(node) ?? {};
    return this.#file.text.slice(start, end).origin;
  }

  get tag(): string | undefined {
    return kindOf(this.#node) === 'sequence' ? tagOf(this.#node) : undefined;
  }

  at(...path: string[]): YamlNode {
    return path.reduce<YamlNode>((node, key) => node.entries().get(key) ?? new YamlNode(undefined, this.#file), this);
  }

  items(): YamlNode[] {
    return itemsOf(this.#node).map((item) => new YamlNode(item, this.#file));
  }

  /** Its items, or itself where a list of one may be written without the list. */
  oneOrMany(): YamlNode[] {
    return kindOf(this.#node) === 'sequence' ? this.items() : this.present ? [this] : [];
  }

  /** With merge keys applied. */
  entries(): ReadonlyMap<string, YamlNode> {
    if (this.#entries) return this.#entries;
    const entries = new Map<string, YamlNode>();
    const mappings = new Set([this.#node]);
    for (const mapping of mappings) {
      for (const { name, key, value } of entriesOf(mapping)) {
        const child = new YamlNode(value, this.#file, key);
        if (name === '<<') for (const merged of child.oneOrMany()) mappings.add(merged.#node);
        else if (!entries.has(name)) entries.set(name, child);
      }
    }
    this.#entries = entries;
    return entries;
  }

  string(): string | undefined {
    return scalarText(this.#node);
  }

  text(): Excerpt | undefined {
    const [value, span] = [this.string(), spanOf(this.#node)];
    if (value === undefined || !span) return undefined;
    const written = this.#file.text.slice(span.start, span.end);
    return written.slice(contentOffset(this.#node, written.text)).decodedAs(value);
  }
}
