/** Anchors and aliases, which are gone once a text is parsed into values. */
import { type Document, isAlias, isNode, type Node, parseAllDocuments, parseDocument } from 'yaml';
import { cachePer } from '../base/collections.ts';
import type { Origin, Path } from '../model/origin.ts';
import { AS_WRITTEN, entriesOf, itemsOf, kindOf, nodesIn, scalarText } from './nodes.ts';

export interface AliasedDocument {
  readonly root: unknown;
  /** The node that an alias stands for. Any other node stands for itself. */
  resolve(node: unknown): unknown;
}

/** The last document of a text, with its aliases resolved in one pass. It has no root if it is not valid YAML. */
export function parseLastDocument(text: string): AliasedDocument {
  const document = parseAllDocuments(text, { ...AS_WRITTEN, logLevel: 'silent' }).at(-1);
  const valid = document?.errors.length === 0 ? document : undefined;
  const anchors = new Map<string, Node>();
  const aliases = new Map<Node, Node | undefined>();
  for (const node of nodesIn(valid)) {
    if (isAlias(node)) aliases.set(node, anchors.get(node.source));
    else if (node.anchor) anchors.set(node.anchor, node);
  }
  return { root: valid?.contents, resolve: (node) => (isAlias(node) ? aliases.get(node) : node) };
}

export interface AnchorOnPath {
  readonly anchor: string;
  /** How many keys of the path lead to it. */
  readonly depth: number;
}

/**
 * Parses a document, and gives a function that lists the anchors on the keys and list items along a path, outermost
 * first. The anchor of a mapping's first key also counts for the list item or the document that the mapping is.
 */
export function anchorFinder(text: string): (path: Path) => AnchorOnPath[] {
  const root = parseDocument(text, AS_WRITTEN).contents;
  const anchorOf = (node: unknown) => (isNode(node) ? node.anchor : undefined);
  const firstKeyAnchor = (node: unknown) => anchorOf(entriesOf(node)[0]?.key);
  return (path) => {
    const anchors = [path.length ? undefined : firstKeyAnchor(root)];
    let node: unknown = root;
    for (const key of path) {
      if (kindOf(node) === 'sequence' && typeof key === 'number') {
        node = itemsOf(node)[key];
        anchors.push(anchorOf(node) ?? firstKeyAnchor(node));
      } else {
        const entry = entriesOf(node).findLast(({ name }) => name === key);
        node = entry?.value;
        anchors.push(anchorOf(entry?.key));
      }
    }
    return anchors.flatMap((anchor, depth) => (anchor ? [{ anchor, depth }] : []));
  };
}

interface Files {
  textOf(file: string): string | undefined;
}

/** Whether the YAML at this place may serve elsewhere too: it is, holds or lies in an anchor, or comes from an alias. */
export function isAnchored(files: Files, origin: Origin): boolean {
  const nodes = nodesTo(files, origin);
  const last = nodes.at(-1);
  if (!isNode(last)) return nodes.length > 0;
  return [...nodes, ...nodesIn(last)].some((node) => isNode(node) && node.anchor);
}

const documentsIn = cachePer<Files, string, readonly Document[]>();

/** The nodes from the root of a document down to a place. A text with no anchor is not parsed, and gives none. */
function nodesTo(files: Files, origin: Origin): unknown[] {
  if (origin.kind !== 'yaml' && origin.kind !== 'embedded') return [];
  const text = origin.kind === 'yaml' ? files.textOf(origin.file) : scalarText(nodesTo(files, origin.host).at(-1));
  if (!text || !/&(?<=(?:^|[:,[-])\s*&)[^\s&]/m.test(text)) return [];
  const root = documentsIn(files, text, () => parseAllDocuments(text, AS_WRITTEN))[origin.document]?.contents;
  const nodes: unknown[] = [root];
  for (const key of origin.path) {
    const node = nodes.at(-1);
    nodes.push(
      typeof key === 'number' ? itemsOf(node)[key] : entriesOf(node).findLast(({ name }) => name === key)?.value,
    );
  }
  return nodes;
}
