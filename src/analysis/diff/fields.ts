/** The fields in which two versions of an object differ as they are written. Lists are matched by key. */
import { diffArrays } from 'diff';
import type { Span } from '../../base/span.ts';
import type { PathStep } from '../../model/diff.ts';
import { areLists, childrenByKey, contentOf, differences, type FieldPair } from '../../model/differences.ts';
import type { Field } from '../../model/field.ts';
import type { Key, Path } from '../../model/origin.ts';
import { causedBy } from '../../model/write.ts';

/** `path` leads to the new field, and `oldPath` to the old one. */
export interface FieldDifference extends FieldPair {
  readonly oldPath: Path;
  readonly steps: readonly PathStep[];
  /** The two values are the keys of a list's items, whose order differs. */
  readonly isOrder?: boolean;
}

/** The fields that may tell the items of a list apart, in Kubernetes and in the values of charts. The first that does is used. */
const ITEM_KEYS: readonly (readonly Path[])[] = [
  'mountPath',
  'name',
  'kind name',
  'kind namespace name',
  'kind metadata.name',
  'containerPort',
  'port',
  'containerPort protocol',
  'port protocol',
  'secretKey',
  'alert',
  'record',
  'host',
  'path',
  'key',
  'type',
  'ip',
  'id',
].map((keys) => keys.split(' ').map((key) => key.split('.')));

/** Aligning two lists costs the square of their difference. Past this, items are paired by their index. */
const MAX_ALIGNED_EDITS = 500;

export const fieldDifferences = (before: Field, after: Field): FieldDifference[] =>
  differences<FieldDifference>(
    { path: [], oldPath: [], steps: [], before, after },
    { isSame: (pair) => Object.is(pair.before.value, pair.after.value), childrenOf },
  );

function childrenOf(pair: FieldDifference): FieldDifference[] | undefined {
  if (pair.isOrder) return undefined;
  if (areLists(pair)) return itemsByKey(pair) ?? itemsByContent(pair);
  return childrenByKey(pair)?.map((child) => {
    const key = child.path.at(-1) as Key;
    return { ...child, oldPath: [...pair.oldPath, key], steps: [...pair.steps, key] };
  });
}

/** An index is `undefined` on the side that lacks the item. */
function itemPair(list: FieldDifference, step: PathStep, from: number | undefined, to: number | undefined) {
  const itemOf = (side: Field, index: number | undefined) =>
    index === undefined ? causedBy(side, undefined) : side.at(index);
  return {
    path: [...list.path, to ?? from ?? 0],
    oldPath: [...list.oldPath, from ?? to ?? 0],
    steps: [...list.steps, step],
    before: itemOf(list.before, from),
    after: itemOf(list.after, to),
  };
}

function itemsByKey(list: FieldDifference): FieldDifference[] | undefined {
  for (const keys of ITEM_KEYS) {
    const olds = indexBy(list.before, keys);
    const news = olds && indexBy(list.after, keys);
    if (!olds || !news) continue;
    const stepOf = (item: Field) =>
      Object.fromEntries(keys.map((key) => [key.join('.'), item.at(...key).text() ?? '']));
    const removed = [...olds].filter(([id]) => !news.has(id));
    return [
      ...removed.map(([, from]) => itemPair(list, stepOf(list.before.at(from)), from, undefined)),
      ...[...news].map(([id, to]) => itemPair(list, stepOf(list.after.at(to)), olds.get(id), to)),
      ...reordering(list, olds, news),
    ];
  }
  return undefined;
}

/** `undefined` unless every item has these keys, and no two have the same. */
function indexBy(list: Field, keys: readonly Path[]): Map<string, number> | undefined {
  const indexes = new Map<string, number>();
  for (const [index, item] of list.items().entries()) {
    const parts = keys.map((key) => item.at(...key).text());
    const id = parts.join(' ');
    if (parts.includes(undefined) || indexes.has(id)) return undefined;
    indexes.set(id, index);
  }
  return indexes;
}

/** The order counts: init containers run in it, and a variable can name only an earlier one. */
function reordering(list: FieldDifference, olds: Map<string, number>, news: Map<string, number>): FieldDifference[] {
  const oldOrder = [...olds.keys()].filter((id) => news.has(id));
  const newOrder = [...news.keys()].filter((id) => olds.has(id));
  if (oldOrder.every((id, index) => id === newOrder[index])) return [];
  return [{ ...list, before: list.before.withValue(oldOrder), after: list.after.withValue(newOrder), isOrder: true }];
}

/** Equal items stay. Between them, those that go are paired in order with those that come. */
function itemsByContent(list: FieldDifference): FieldDifference[] {
  const [olds, news] = [list.before.items().map(contentOf), list.after.items().map(contentOf)];
  const runs = diffArrays(olds, news, { maxEditLength: MAX_ALIGNED_EDITS }) ?? [
    { removed: true, added: false, count: olds.length },
    { removed: false, added: true, count: news.length },
  ];
  const pairs: FieldDifference[] = [];
  let [from, to] = [0, 0];
  let [oldEnd, newEnd] = [0, 0];
  for (const { added, removed, count } of [...runs, { added: false, removed: false, count: 0 }]) {
    if (removed) oldEnd += count;
    else if (added) newEnd += count;
    else {
      pairs.push(...replacements(list, { start: from, end: oldEnd }, { start: to, end: newEnd }));
      [from, to] = [oldEnd + count, newEnd + count];
      [oldEnd, newEnd] = [from, to];
    }
  }
  return pairs;
}

function replacements(list: FieldDifference, olds: Span, news: Span): FieldDifference[] {
  const within = ({ start, end }: Span, offset: number) => (start + offset < end ? start + offset : undefined);
  return Array.from({ length: Math.max(olds.end - olds.start, news.end - news.start) }, (_, offset) => {
    const [from, to] = [within(olds, offset), within(news, offset)];
    return itemPair(list, to ?? from ?? 0, from, to);
  });
}
