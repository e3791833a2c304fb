import { type Alias, type Document, isAlias, isMap, isNode, isScalar, isSeq, parseAllDocuments, visit } from 'yaml';
import type { Origin } from '../model/origin.ts';
import type { Excerpt } from './shell/excerpt.ts';

interface Source {
  readonly text: Excerpt;
  readonly aliases: ReadonlyMap<Alias, unknown>;
}

/**
 * A node of a CI file or of a rendered template. Unlike a `Field` it gives each scalar as an `Excerpt`, so a flag inside a script can be
 * pointed at, and it takes tags such as GitLab's `!reference`.
 */
export class YamlNode {
  readonly #node: unknown;
  readonly #file: Source;
  /** The key that it is the value of. */
  readonly #key: unknown;
  #entries: ReadonlyMap<string, YamlNode> | undefined;

  private constructor(node: unknown, file: Source, key?: unknown) {
    this.#key = key;
    this.#node = isAlias(node) ? file.aliases.get(node) : node;
    this.#file = file;
  }

  /** The last document of some text. It is absent if the text is not YAML. */
  static parse(text: Excerpt): YamlNode {
    const document = parseAllDocuments(text.text, { schema: 'failsafe', uniqueKeys: false, logLevel: 'silent' }).at(-1);
    const whole = document?.errors.length === 0 ? document : undefined;
    return new YamlNode(whole?.contents, { text, aliases: aliasesIn(whole) });
  }

  get present(): boolean {
    return this.#node !== undefined && this.#node !== null;
  }

  /** A scalar, or the key of a collection. */
  get origin(): Origin {
    const node = isScalar(this.#node) ? this.#node : (this.#key ?? this.#node);
    const [start = 0, end = 0] = (isNode(node) && node.range) || [];
    return this.#file.text.slice(start, end).origin;
  }

  get tag(): string | undefined {
    return isSeq(this.#node) ? this.#node.tag : undefined;
  }

  at(...path: string[]): YamlNode {
    return path.reduce<YamlNode>((node, key) => node.entries().get(key) ?? new YamlNode(undefined, this.#file), this);
  }

  items(): YamlNode[] {
    return isSeq(this.#node) ? this.#node.items.map((item) => new YamlNode(item, this.#file)) : [];
  }

  /** Its items, or itself where a list of one may be written without the list. */
  oneOrMany(): YamlNode[] {
    return isSeq(this.#node) ? this.items() : this.present ? [this] : [];
  }

  /** With merge keys applied. */
  entries(): ReadonlyMap<string, YamlNode> {
    if (this.#entries) return this.#entries;
    const entries = new Map<string, YamlNode>();
    const mappings = new Set([this.#node]);
    for (const mapping of mappings) {
      for (const { key, value } of isMap(mapping) ? mapping.items : []) {
        const name = isScalar(key) ? String(key.value) : '';
        const child = new YamlNode(value, this.#file, key);
        if (name === '<<') for (const merged of child.oneOrMany()) mappings.add(merged.#node);
        else if (!entries.has(name)) entries.set(name, child);
      }
    }
    this.#entries = entries;
    return entries;
  }

  string(): string | undefined {
    return isScalar(this.#node) ? String(this.#node.value ?? '') : undefined;
  }

  text(): Excerpt | undefined {
    const node = this.#node;
    if (!isScalar(node) || !node.range) return undefined;
    const written = this.#file.text.slice(node.range[0], node.range[1]);
    const header = node.type?.startsWith('BLOCK') ? written.text.indexOf('\n') + 1 : node.type === 'PLAIN' ? 0 : 1;
    return written.slice(header).decodedAs(String(node.value ?? ''));
  }
}

/** Each alias with the last anchor of its name before it, found in one pass. */
function aliasesIn(document: Document | undefined): Map<Alias, unknown> {
  const anchors = new Map<string, unknown>();
  const aliases = new Map<Alias, unknown>();
  if (!document) return aliases;
  visit(document, {
    Node(_key, node) {
      if (isAlias(node)) aliases.set(node, anchors.get(node.source));
      else if (node.anchor) anchors.set(node.anchor, node);
    },
  });
  return aliases;
}
