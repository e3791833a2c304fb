/** Anchors and aliases, which are gone once a text is parsed into values. */
import { type Document, isAlias, isNode, type Node, parseAllDocuments } from 'yaml';
import { cachePer } from '../base/collections.ts';
import type { Origin } from '../model/origin.ts';
import { AS_WRITTEN, entriesOf, itemsOf, nodesIn, scalarText } from './nodes.ts';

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

const ANCHOR = /&(?<=(?:^|[:,[-])\s*&)[^\s&]/m;
const documentsIn = cachePer<Files, string, readonly Document[]>();

/** The nodes from the root of a document down to a place. A text with no anchor is not parsed, and gives none. */
function nodesTo(files: Files, origin: Origin): unknown[] {
  if (origin.kind !== 'yaml' && origin.kind !== 'embedded') return [];
  const text = origin.kind === 'yaml' ? files.textOf(origin.file) : scalarText(nodesTo(files, origin.host).at(-1));
  if (!text) return [];
  const documents = documentsIn(files, text, () => (ANCHOR.test(text) ? parseAllDocuments(text, AS_WRITTEN) : []));
  if (!documents.length) return [];
  const nodes: unknown[] = [documents[origin.document]?.contents];
  for (const key of origin.path) {
    const node = nodes.at(-1);
    nodes.push(
      typeof key === 'number' ? itemsOf(node)[key] : entriesOf(node).findLast(({ name }) => name === key)?.value,
    );
  }
  return nodes;
}
