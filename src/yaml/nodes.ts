/** Reads the nodes of a syntax tree. Each function takes any value, and finds nothing in a node of another kind. */
import { type Document, isMap, isNode, isScalar, isSeq, type Node, visit } from 'yaml';
import type { Span } from '../base/span.ts';
import type { Path } from '../model/origin.ts';

/** Every scalar stays the text that was typed, and a key may be repeated. */
export const AS_WRITTEN = { schema: 'failsafe', uniqueKeys: false } as const;

export interface MappingEntry {
  /** Empty if the key is not a scalar. */
  readonly name: string;
  readonly key: unknown;
  readonly value: unknown;
}

export function spanOf(node: unknown): Span | undefined {
  return isNode(node) && node.range ? { start: node.range[0], end: node.range[1] } : undefined;
}

/** An alias is of no kind. */
export const kindOf = (node: unknown): 'scalar' | 'mapping' | 'sequence' | undefined =>
  isScalar(node) ? 'scalar' : isMap(node) ? 'mapping' : isSeq(node) ? 'sequence' : undefined;

export const scalarText = (node: unknown): string | undefined =>
  isScalar(node) ? String(node.value ?? '') : undefined;

/** Where a scalar's content starts in `written`, its own text: after its opening quote or its block header. */
export function contentOffset(node: unknown, written: string): number {
  if (!isScalar(node) || node.type === 'PLAIN') return 0;
  return node.type?.startsWith('BLOCK') ? written.indexOf('\n') + 1 : 1;
}

export const tagOf = (node: unknown): string | undefined => (isNode(node) ? node.tag : undefined);

export const itemsOf = (node: unknown): unknown[] => (isSeq(node) ? node.items : []);

/** The entries as they are written, so repeated keys and merge keys are among them. */
export const entriesOf = (node: unknown): MappingEntry[] =>
  isMap(node) ? node.items.map(({ key, value }) => ({ name: scalarText(key) ?? '', key, value })) : [];

/** The value of each entry with one of these keys. A key that is written twice gives both of its values. */
export const valuesAt = (node: unknown, ...names: string[]): unknown[] =>
  entriesOf(node).flatMap(({ name, value }) => (names.includes(name) ? [value] : []));

/** A node and all that it holds, keys included, in the order of the text. Aliases are not followed. */
export function nodesIn(root: Document | Node | undefined): Node[] {
  const nodes: Node[] = [];
  visit(root ?? null, { Node: (_, node) => void nodes.push(node) });
  return nodes;
}

/** The path and offset of every key below a node. */
export function* keysIn(node: unknown, path: Path = []): Generator<[Path, number]> {
  for (const [index, item] of itemsOf(node).entries()) yield* keysIn(item, [...path, index]);
  for (const [index, { key, value }] of entriesOf(node).entries()) {
    const inner = [...path, scalarText(key) ?? index];
    yield [inner, spanOf(key)?.start ?? 0];
    yield* keysIn(value, inner);
  }
}
