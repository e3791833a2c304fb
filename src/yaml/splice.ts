/**
 * Turns changes to YAML nodes into replacements of as few characters as will do. Printing a parsed document back
 * would lose comments, quotes and line ends. Each function gives `undefined` where it cannot be sure.
 */

import { isCollection, isMap, isPair, isScalar, type Node, Scalar, type YAMLMap, type YAMLSeq } from 'yaml';
import type { Span, TextEdit } from '../base/span.ts';
import { isMapping } from '../model/field.ts';
import type { Path } from '../model/origin.ts';
import { lineAround } from './lines.ts';
import type { LocatedNode } from './locate.ts';
import { spanOf } from './nodes.ts';
import { flowEntries, hasEntries, printBlock, printFlow, printScalar, type Quote } from './print.ts';

type Collection = YAMLMap | YAMLSeq;

const insert = (offset: number, text: string): TextEdit => ({ start: offset, end: offset, text });

/** Whether an alias may repeat this node elsewhere, where a change to it could be wrong. */
export function isShared(located: LocatedNode | undefined): boolean {
  return (
    located !== undefined &&
    (located.shared ||
      Boolean(located.value && 'anchor' in located.value && located.value.anchor) ||
      isShared(located.parent))
  );
}

/** A scalar's text without its quotes. */
export function innerSpan(node: Node | undefined): Span | undefined {
  const span = spanOf(node);
  if (!span || !isScalar(node) || node.type === Scalar.BLOCK_LITERAL || node.type === Scalar.BLOCK_FOLDED)
    return undefined;
  return quoteOf(node) ? { start: span.start + 1, end: span.end - 1 } : span;
}

/** Replaces a value that exists, in the quotes that it has. */
export function replaceValue(source: string, located: LocatedNode, value: unknown): TextEdit[] | undefined {
  const span = spanOf(located.value);
  const inFlow = located.container?.flow ?? false;
  if (!span) return undefined;
  if (isCollection(located.value) && !located.value.flow) {
    return hasEntries(value) || typeof value !== 'object'
      ? undefined
      : removeEntries(source, located, [...located.value.items.keys()]);
  }
  if (isScalar(located.value) && !innerSpan(located.value)) return undefined;
  if (hasEntries(value) && !inFlow && span.start === span.end) return nestUnder(source, located, value);
  const quote = quoteOf(located.value) || jsonQuote(located);
  const text = typeof value === 'object' ? printFlow(value, jsonQuote(located)) : printScalar(value, quote, inFlow);
  return [{ ...span, text: span.start === span.end && source[span.start - 1] !== ' ' ? ` ${text}` : text }];
}

/** Adds entries below `located`, each at a path that does not exist there. */
export function addEntries(
  source: string,
  located: LocatedNode,
  additions: readonly (readonly [Path, unknown])[],
): TextEdit[] | undefined {
  const value = additions.reduce<unknown>((tree, [path, leaf]) => withValueAt(tree, path, leaf), undefined);
  const node = located.value;
  if (!hasEntries(value)) return undefined;
  if (!isCollection(node)) return isNull(node) ? replaceValue(source, located, value) : undefined;
  if (isMap(node) === Array.isArray(value)) return undefined;
  const entries = entrySpans(source, node);
  const [first, last] = [entries[0], entries.at(-1)];
  if (!node.flow) {
    const indent = first && ' '.repeat(columnOf(source, first.start));
    return (
      last && [insert(lineAround(source, last.end).end, onNewLines(printBlock(value, indentUnitOf(source)), indent))]
    );
  }
  const added = flowEntries(value, jsonQuote({ ...located, container: node, parent: located }));
  if (!last) return [insert((spanOf(node)?.start ?? 0) + 1, added.join(', '))];
  const before = source.slice(lineAround(source, last.start).start, last.start);
  const separator = before.trim() ? ', ' : `,\n${before}`;
  return [insert(last.end, added.map((entry) => separator + entry).join(''))];
}

/** Removes entries of the collection at `located`, by index. An emptied collection stays, as `{}` or `[]`. */
export function removeEntries(
  source: string,
  located: LocatedNode,
  indexes: readonly number[],
): TextEdit[] | undefined {
  const node = located.value;
  if (!isCollection(node)) return undefined;
  const entries = entrySpans(source, node);
  const kept = entries.filter((_, index) => !indexes.includes(index));
  const edits = entries.flatMap((entry, index): TextEdit[] => {
    if (kept.includes(entry)) return [];
    const [previous, next] = [entries[index - 1], entries[index + 1]];
    const hasKeptAfter = kept.some(({ start }) => start > entry.start);
    const line = lineAround(source, entry.start);
    // A flow entry is removed with one comma. The first key after `- ` is replaced by the key that follows it.
    if (node.flow || source.slice(line.start, entry.start).trim()) {
      if (next && hasKeptAfter) return [{ start: entry.start, end: next.start, text: '' }];
      return [{ start: previous?.end ?? entry.start, end: entry.end, text: '' }];
    }
    return [removeLines(source, entry)];
  });
  // An edit that would delete a comment is refused.
  if (edits.some(({ start, end }) => node.flow && /\s#/.test(source.slice(start, end)))) return undefined;
  if (kept.length || node.flow) return edits;
  const colon = located.key ? source.indexOf(':', spanOf(located.key)?.end) : -1;
  return colon < 0 ? undefined : [insert(colon + 1, isMap(node) ? ' {}' : ' []'), ...edits];
}

/** Takes the line end before the entry, so that the file's last line ends as it did. A comment after it stays. */
function removeLines(source: string, entry: Span): TextEdit {
  const [first, last] = [lineAround(source, entry.start), lineAround(source, entry.end)];
  const comment = source.slice(entry.end, last.end).search(/\S/);
  if (comment >= 0) return { start: entry.start, end: entry.end + comment, text: '' };
  if (first.start === 0) return { start: 0, end: source.indexOf('\n', last.end) + 1 || last.end, text: '' };
  return { start: lineAround(source, first.start - 1).end, end: last.end, text: '' };
}

/** Writes a block under a key that has no value. */
function nestUnder(source: string, located: LocatedNode, value: object): TextEdit[] | undefined {
  const key = spanOf(located.key);
  const indentUnit = indentUnitOf(source);
  const indent = key && ' '.repeat(columnOf(source, key.start)) + indentUnit;
  return key && [insert(lineAround(source, key.end).end, onNewLines(printBlock(value, indentUnit), indent))];
}

/** From each key or dash to the last character of its value. */
function entrySpans(source: string, collection: Collection): Span[] {
  return collection.items.map((item) => {
    const head = spanOf(isPair(item) ? item.key : item) ?? { start: 0, end: 0 };
    const start = isPair(item) || collection.flow ? head.start : source.lastIndexOf('-', head.start - 1);
    const end = Math.max(endOf(source, item), isPair(item) ? source.indexOf(':', head.end) + 1 : start + 1);
    return { start, end: start + source.slice(start, end).trimEnd().length };
  });
}

/** A block collection's own range runs on over the comments that follow it. */
function endOf(source: string, node: unknown): number {
  if (isCollection(node) && !node.flow) return entrySpans(source, node).at(-1)?.end ?? 0;
  if (isPair(node)) return endOf(source, node.value);
  const span = spanOf(node);
  return span && span.end > span.start ? span.end : 0;
}

function withValueAt(tree: unknown, [key, ...rest]: Path, leaf: unknown): unknown {
  if (key === undefined) return leaf;
  if (typeof key === 'number') return [...(Array.isArray(tree) ? tree : []), withValueAt(undefined, rest, leaf)];
  const mapping = isMapping(tree) ? tree : {};
  return { ...mapping, [key]: withValueAt(mapping[key], rest, leaf) };
}

const onNewLines = (lines: readonly string[], indent = ''): string =>
  lines.map((line) => `\n${indent}${line}`).join('');

const columnOf = (source: string, offset: number): number => offset - lineAround(source, offset).start;

/** One level of indent, as the file has it. */
const indentUnitOf = (source: string): string => /^[^\s#-].*:[ \t]*\r?\n( +)[^\s#-]/m.exec(source)?.[1] ?? '  ';

export const isNull = (node: unknown): boolean =>
  isScalar(node) && !quoteOf(node) && /^(|~|null|Null|NULL)$/.test(String(node.value ?? ''));

const quoteOf = (node: unknown): Quote =>
  !isScalar(node) ? '' : node.type === Scalar.QUOTE_DOUBLE ? '"' : node.type === Scalar.QUOTE_SINGLE ? "'" : '';

/** Gives `"` inside JSON, which is recognised by its flow style and quoted keys. */
function jsonQuote(located: LocatedNode | undefined): Quote {
  if (!located?.container?.flow) return '';
  const key = isMap(located.container) ? located.container.items[0]?.key : undefined;
  return key ? (quoteOf(key) === '"' ? '"' : '') : jsonQuote(located.parent);
}
