/**
 * Turns changes to YAML nodes into replacements of as few characters as will do. Printing a parsed document back
 * would lose comments, quotes and line ends. Each function gives `undefined` where it cannot be sure.
 */

import { isCollection, isMap, isPair, isScalar, type Node, Scalar, type YAMLMap, type YAMLSeq } from 'yaml';
import type { Span, TextEdit } from '../base/span.ts';
import { isMapping } from '../model/field.ts';
import type { Path } from '../model/origin.ts';
import { lineAround } from './lines.ts';
import { type Spot, spanOf } from './locate.ts';
import { flowEntries, hasEntries, printBlock, printFlow, printScalar, type Quote } from './print.ts';

type Collection = YAMLMap | YAMLSeq;

const insert = (offset: number, text: string): TextEdit => ({ start: offset, end: offset, text });

/** An alias shows the same text elsewhere, where the change may be wrong. */
export function isShared(spot: Spot | undefined): boolean {
  return (
    spot !== undefined &&
    (spot.shared || Boolean(spot.value && 'anchor' in spot.value && spot.value.anchor) || isShared(spot.parent))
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
export function replaceValue(source: string, spot: Spot, value: unknown): TextEdit[] | undefined {
  const span = spanOf(spot.value);
  const inFlow = spot.container?.flow ?? false;
  if (!span) return undefined;
  if (isCollection(spot.value) && !spot.value.flow) {
    return hasEntries(value) || typeof value !== 'object'
      ? undefined
      : removeEntries(source, spot, [...spot.value.items.keys()]);
  }
  if (isScalar(spot.value) && !innerSpan(spot.value)) return undefined;
  if (hasEntries(value) && !inFlow && span.start === span.end) return nestUnder(source, spot, value);
  const quote = quoteOf(spot.value) || jsonQuote(spot);
  const text = typeof value === 'object' ? printFlow(value, jsonQuote(spot)) : printScalar(value, quote, inFlow);
  return [{ ...span, text: span.start === span.end && source[span.start - 1] !== ' ' ? ` ${text}` : text }];
}

/** Adds entries below `spot`, each at a path that does not exist there. */
export function addEntries(
  source: string,
  spot: Spot,
  additions: readonly (readonly [Path, unknown])[],
): TextEdit[] | undefined {
  const value = additions.reduce<unknown>((tree, [path, leaf]) => graft(tree, path, leaf), undefined);
  const node = spot.value;
  if (!hasEntries(value)) return undefined;
  if (!isCollection(node)) return isNull(node) ? replaceValue(source, spot, value) : undefined;
  if (isMap(node) === Array.isArray(value)) return undefined;
  const entries = entrySpans(source, node);
  const [first, last] = [entries[0], entries.at(-1)];
  if (!node.flow) {
    const indent = first && ' '.repeat(columnOf(source, first.start));
    return last && [insert(lineAround(source, last.end).end, onNewLines(printBlock(value, stepOf(source)), indent))];
  }
  const added = flowEntries(value, jsonQuote({ ...spot, container: node, parent: spot }));
  if (!last) return [insert((spanOf(node)?.start ?? 0) + 1, added.join(', '))];
  const before = source.slice(lineAround(source, last.start).start, last.start);
  const separator = before.trim() ? ', ' : `,\n${before}`;
  return [insert(last.end, added.map((entry) => separator + entry).join(''))];
}

/** Removes entries of the collection at `spot`, by index. An emptied collection stays, as `{}` or `[]`. */
export function removeEntries(source: string, spot: Spot, indexes: readonly number[]): TextEdit[] | undefined {
  const node = spot.value;
  if (!isCollection(node)) return undefined;
  const entries = entrySpans(source, node);
  const kept = entries.filter((_, index) => !indexes.includes(index));
  const edits = entries.flatMap((entry, index): TextEdit[] => {
    if (kept.includes(entry)) return [];
    const [previous, next] = [entries[index - 1], entries[index + 1]];
    const hasKeptAfter = kept.some(({ start }) => start > entry.start);
    const line = lineAround(source, entry.start);
    // A flow entry takes a comma with it. After `- `, the next key moves up.
    if (node.flow || source.slice(line.start, entry.start).trim()) {
      if (next && hasKeptAfter) return [{ start: entry.start, end: next.start, text: '' }];
      return [{ start: previous?.end ?? entry.start, end: entry.end, text: '' }];
    }
    return [removeLines(source, entry)];
  });
  // Comments belong to the user.
  if (edits.some(({ start, end }) => node.flow && /\s#/.test(source.slice(start, end)))) return undefined;
  if (kept.length || node.flow) return edits;
  const colon = spot.key ? source.indexOf(':', spanOf(spot.key)?.end) : -1;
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
function nestUnder(source: string, spot: Spot, value: object): TextEdit[] | undefined {
  const key = spanOf(spot.key);
  const step = stepOf(source);
  const indent = key && ' '.repeat(columnOf(source, key.start)) + step;
  return key && [insert(lineAround(source, key.end).end, onNewLines(printBlock(value, step), indent))];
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

function graft(tree: unknown, [key, ...rest]: Path, leaf: unknown): unknown {
  if (key === undefined) return leaf;
  if (typeof key === 'number') return [...(Array.isArray(tree) ? tree : []), graft(undefined, rest, leaf)];
  const mapping = isMapping(tree) ? tree : {};
  return { ...mapping, [key]: graft(mapping[key], rest, leaf) };
}

const onNewLines = (lines: readonly string[], indent = ''): string =>
  lines.map((line) => `\n${indent}${line}`).join('');

const columnOf = (source: string, offset: number): number => offset - lineAround(source, offset).start;

/** One level of indent, as the file has it. */
const stepOf = (source: string): string => /^[^\s#-].*:[ \t]*\r?\n( +)[^\s#-]/m.exec(source)?.[1] ?? '  ';

export const isNull = (node: unknown): boolean =>
  isScalar(node) && !quoteOf(node) && /^(|~|null|Null|NULL)$/.test(String(node.value ?? ''));

const quoteOf = (node: unknown): Quote =>
  !isScalar(node) ? '' : node.type === Scalar.QUOTE_DOUBLE ? '"' : node.type === Scalar.QUOTE_SINGLE ? "'" : '';

/** `"` inside JSON, which shows itself by flow style with quoted keys. */
function jsonQuote(spot: Spot | undefined): Quote {
  if (!spot?.container?.flow) return '';
  const key = isMap(spot.container) ? spot.container.items[0]?.key : undefined;
  return key ? (quoteOf(key) === '"' ? '"' : '') : jsonQuote(spot.parent);
}
