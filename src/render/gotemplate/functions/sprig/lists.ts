import { isValidUtf8 } from '../../bytes.ts';
import { CallError, Declined } from '../../errors.ts';
import { type Call, fn, shallow, variadic } from '../../function.ts';
import { checkCount } from '../../limits.ts';
import {
  compareStrings,
  type GoFunction,
  type GoType,
  isTrue,
  Slice,
  STRING_LIST,
  stringList,
  type Value,
} from '../../values.ts';
import { spendOnItems } from '../charges.ts';
import { compareBytes } from '../comparisons.ts';
import { deepEqual, isList, itemsOf, sliceOf } from '../go/reflect.ts';
import { toInt64, toText, toTexts } from './cast.ts';
import { withMust } from './must.ts';

const LIST_OF_LISTS: GoType = { name: '[][]interface {}' };

/** The items of a list that is about to be copied. */
function copied(list: Value, call: Call): readonly Value[] {
  const items = itemsOf(list, call);
  checkCount(items.length);
  spendOnItems(items.length, call);
  return items;
}

const copying = (change: (items: readonly Value[]) => Value[] | null): GoFunction =>
  shallow(fn(['any'], (list, call) => new Slice(change(copied(list, call)))));

const holds = (items: readonly Value[], wanted: Value, call: Call): boolean =>
  items.some((item) => deepEqual(wanted, item, call));

function uniq(list: Value, call: Call): Slice {
  const [texts, others] = [new Set<string>(), [] as Value[]];
  const isNew = (item: Value) =>
    typeof item === 'string' ? !texts.has(item) && texts.add(item) : !holds(others, item, call) && others.push(item);
  return new Slice(itemsOf(list, call).filter(isNew));
}

function concat(lists: Value[], call: Call): Slice {
  const parts = lists.map((list) => copied(list, call));
  checkCount(parts.reduce((count, part) => count + part.length, 0));
  const items = parts.flat();
  return new Slice(items.length ? items : null);
}

function slice(list: Value, bounds: Value[], call: Call): Value {
  const { length } = itemsOf(list, call);
  const [start = 0, end = length] = bounds.slice(0, 2).map((bound) => Number(toInt64(bound)));
  return length && isList(list) ? sliceOf(list, start, end, call) : null;
}

function chunk(size: number, list: Value, call: Call): Slice {
  const items = copied(list, call);
  if (size === 0) throw new CallError('the size is zero');
  if (size < 0) throw new Declined('chunks of a negative size');
  const length = Math.ceil(items.length / size);
  call.spend(length);
  return new Slice(
    Array.from({ length }, (_, at) => new Slice(items.slice(at * size, (at + 1) * size))),
    LIST_OF_LISTS,
  );
}

/** A `[]string` is handed on as it is. */
const toStrings = (value: Value, call: Call): Slice =>
  value instanceof Slice && value.type.name === STRING_LIST.name ? value : stringList(toTexts(value, call));

/** As in Go, this sorts a `[]string` in place. */
function sortAlpha(list: Value, call: Call): Slice {
  if (!isList(list)) return stringList([toText(list)]);
  const sorted = toStrings(list, call);
  const texts = sorted.items as string[];
  call.spend((texts.reduce((size, text) => size + 1 + text.length / 20, 0) * Math.log2(texts.length + 1)) / 8);
  texts.sort(texts.every(isValidUtf8) ? compareStrings : compareBytes);
  return sorted;
}

const list = shallow(variadic([], 'any', (items) => new Slice(items)));
const append = shallow(fn(['any', 'any'], (list, item, call) => new Slice([...copied(list, call), item])));

export const LISTS: Readonly<Record<string, GoFunction>> = {
  list,
  tuple: list,
  concat: shallow(variadic([], 'any', concat)),
  toStrings: fn(['any'], toStrings),
  sortAlpha: fn(['any'], sortAlpha),
  ...withMust({
    append,
    push: append,
    prepend: shallow(fn(['any', 'any'], (list, item, call) => new Slice([item, ...copied(list, call)]))),
    first: shallow(fn(['any'], (list, call) => itemsOf(list, call)[0] ?? null)),
    last: shallow(fn(['any'], (list, call) => itemsOf(list, call).at(-1) ?? null)),
    rest: copying((items) => (items.length ? items.slice(1) : null)),
    initial: copying((items) => (items.length ? items.slice(0, -1) : null)),
    reverse: copying((items) => items.toReversed()),
    compact: copying((items) => items.filter(isTrue)),
    uniq: fn(['any'], uniq),
    without: variadic(
      ['any'],
      'any',
      (list, omitted, call) => new Slice(itemsOf(list, call).filter((item) => !holds(omitted, item, call))),
    ),
    has: fn(['any', 'any'], (item, list, call) => list !== null && holds(itemsOf(list, call), item, call)),
    slice: variadic(['any'], 'any', slice),
    chunk: shallow(fn(['int', 'any'], chunk)),
  }),
};
