/** Anchors and aliases, which are gone once a text is parsed into values. */
import { isAlias, isCollection, isNode, type Node, parseAllDocuments, parseDocument } from 'yaml';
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

/** Whether the YAML at this place is or holds an anchor, which other keys may use. */
export const holdsAnchor = (files: Files, origin: Origin): boolean =>
  nodesIn(nodeInAnchoredText(files, origin)).some((node) => node.anchor);

/** A text without `&` has no anchor, so it is not parsed. */
function nodeInAnchoredText(files: Files, origin: Origin): Node | undefined {
  if (origin.kind !== 'yaml' && origin.kind !== 'embedded') return undefined;
  const text = origin.kind === 'yaml' ? files.textOf(origin.file) : scalarText(nodeInAnchoredText(files, origin.host));
  if (!text?.includes('&')) return undefined;
  const root = parseAllDocuments(text, AS_WRITTEN)[origin.document]?.contents;
  const node = isCollection(root) ? root.getIn(origin.path, true) : undefined;
  return isNode(node) ? node : undefined;
}
