import {
  Composer,
  type Document,
  isAlias,
  isMap,
  isNode,
  isPair,
  isScalar,
  isSeq,
  type Node,
  type Pair,
  Parser,
  Scalar,
  type YAMLMap,
  type YAMLSeq,
} from 'yaml';
import { getOrMake } from '../base/collections.ts';
import type { Span } from '../base/span.ts';
import type { Key, Path } from '../model/origin.ts';
import { AS_WRITTEN, spanOf } from './nodes.ts';
import { Outline } from './outline.ts';
import { documentSpans, normalised } from './stream.ts';

/** The node at a path, or at the nearest ancestor that exists. */
export interface LocatedNode {
  readonly value: Node | undefined;
  /** Its key, when it is the value of a mapping's entry. */
  readonly key?: Node | undefined;
  readonly container?: YAMLMap | YAMLSeq | undefined;
  readonly parent?: LocatedNode | undefined;
  /** The rest of the path, which does not exist. */
  readonly missing: Path;
  /** It cannot be edited: others share it through an alias or a merge key, or only its outline is known. */
  readonly shared: boolean;
}

/** YAML 1.1 reads these keys as booleans, so a path may hold `true` where the text has `on`. */
const SPELLINGS: Readonly<Record<string, readonly string[]>> = { true: ['y', 'yes', 'on'], false: ['n', 'no', 'off'] };

/**
 * How many lines and flow entries of one text are parsed into a syntax tree. Each costs about 3 KB while it is parsed,
 * so documents past this limit get only an `Outline`.
 */
const FULL_ENTRIES = 60_000;
const CHARACTERS_PER_ENTRY = 64;

/** Whether a text is too short to meet that limit, whichever of its documents are asked for. */
export const isParsedInFull = (text: string): boolean =>
  2 * text.split(/[\n,]/, FULL_ENTRIES).length + text.length / CHARACTERS_PER_ENTRY < FULL_ENTRIES;

/** YAML with the position of each node. That is slow to parse, so only documents with a finding are read this way. */
export class YamlText {
  readonly text: string;
  /** Where each document lies. */
  readonly spans: readonly Span[];
  readonly #normalised: string;
  readonly #documents = new Map<number, Document.Parsed | undefined>();
  readonly #outlines = new Map<number, Outline>();
  #entriesLeft = FULL_ENTRIES;

  constructor(text: string) {
    this.text = text;
    this.#normalised = normalised(text);
    this.spans = documentSpans(this.#normalised);
  }

  /** `undefined` if there is none, or if it is too large. */
  document(index: number): Document.Parsed | undefined {
    return getOrMake(this.#documents, index, () => {
      const span = this.spans[index];
      const source = this.#normalised.slice(span?.start, span?.end);
      const entries = Math.max(source.split(/[\n,]/, FULL_ENTRIES + 1).length, source.length / CHARACTERS_PER_ENTRY);
      if (!span || entries > this.#entriesLeft) return undefined;
      this.#entriesLeft -= entries;
      const parser = Object.assign(new Parser(), { offset: span.start });
      const [document] = new Composer({ ...AS_WRITTEN, strict: false }).compose(parser.parse(source));
      return document;
    });
  }

  find(index: number, path: Path): LocatedNode {
    const document = this.document(index);
    const located = locateIn(document, path);
    const span = this.spans[index];
    if (!span || (document && !(document.errors.length && located.missing.length))) return located;
    const entry = getOrMake(this.#outlines, index, () => new Outline(this.#normalised, span)).find(path);
    if (document && entry.missing.length >= located.missing.length) return located;
    const nodeAt = ({ start, end }: Span, value: unknown) =>
      Object.assign(new Scalar(value), { range: [start, end, end] });
    const value = nodeAt(entry.span, typeof entry.value === 'object' ? '' : entry.value);
    return { value, key: entry.key && nodeAt(entry.key, ''), missing: entry.missing, shared: true };
  }

  /** A scalar of a document as it is written. */
  scalar(index: number, path: Path): string | undefined {
    const { value, missing } = this.find(index, path);
    return !missing.length && isScalar(value) ? String(value.value) : undefined;
  }

  /** What to underline: a value that fits on its key's line, else the key. */
  spanOf(located: LocatedNode, preferKey = false): Span {
    const [key, value] = [spanOf(located.key), spanOf(located.value)];
    const isShort =
      value && value.end > value.start && !this.text.slice(key?.end ?? value.start, value.end).includes('\n');
    if (key && (preferKey || located.missing.length || !isShort)) return key;
    return value ?? { start: 0, end: 0 };
  }
}

/** The position of a node among the entries of its collection, or -1. */
export const indexInContainer = (located: LocatedNode | undefined): number =>
  located?.container?.items.findIndex((item) => (isPair(item) ? item.key === located.key : item === located.value)) ??
  -1;

function locateIn(document: Document | undefined, path: Path): LocatedNode {
  let located: LocatedNode = { value: document?.contents ?? undefined, missing: [], shared: false };
  for (const [depth, key] of path.entries()) {
    const child = document && childOf(document, located, key);
    if (!child) return { ...located, missing: path.slice(depth) };
    located = child;
  }
  return located;
}

function childOf(document: Document, parent: LocatedNode, key: Key): LocatedNode | undefined {
  const container = isAlias(parent.value) ? parent.value.resolve(document) : parent.value;
  const shared = parent.shared || container !== parent.value;
  if (isSeq(container)) {
    const item = typeof key === 'number' ? container.items[key] : undefined;
    return isNode(item) ? { value: item, container, parent, missing: [], shared } : undefined;
  }
  if (!isMap(container)) return undefined;
  for (const map of mergedMaps(document, container)) {
    const pair = pairOf(map, String(key));
    if (!pair) continue;
    const [keyNode, value] = [pair.key, pair.value].map((node) => (isNode(node) ? node : undefined));
    return { key: keyNode, value, container: map, parent, missing: [], shared: shared || map !== container };
  }
  return undefined;
}

/** A mapping and those that it merges with `<<`, strongest first. */
function mergedMaps(document: Document, map: YAMLMap): Set<YAMLMap> {
  const maps = new Set([map]);
  for (const each of maps) {
    const merged = pairOf(each, '<<')?.value;
    for (const source of isSeq(merged) ? merged.items : [merged]) {
      const resolved = isAlias(source) ? source.resolve(document) : source;
      if (isMap(resolved)) maps.add(resolved);
    }
  }
  return maps;
}

function pairOf(map: YAMLMap, key: string): Pair | undefined {
  const nameOf = (pair: Pair) => (isScalar(pair.key) ? String(pair.key.value) : '');
  // kustomize ignores the case of its own field names.
  const spellings = [key.toLowerCase(), ...(Object.hasOwn(SPELLINGS, key) ? (SPELLINGS[key] ?? []) : [])];
  return (
    map.items.findLast((pair) => nameOf(pair) === key) ??
    map.items.findLast((pair) => spellings.includes(nameOf(pair).toLowerCase()))
  );
}
