import { CallError } from '../../errors.ts';
import { type Call, fn, shallow, variadic } from '../../function.ts';
import {
  DICT,
  describe,
  type GoFunction,
  GoMap,
  Slice,
  stringList,
  typeNameOf,
  type Value,
  viewOf,
} from '../../values.ts';
import { comparing, spendOnItems, spendOnKeys, spendOnWhole } from '../charges.ts';
import { toText } from './cast.ts';
import { deepCopy, merge } from './merge.ts';
import { withMust } from './must.ts';

function dict(pairs: Value[], call: Call): GoMap {
  const entries = new Map<string, Value>();
  for (let at = 0; at < pairs.length; at += 2) {
    const key = pairs[at] ?? null;
    if (typeof key !== 'string') spendOnWhole(key, call);
    entries.set(toText(key), at + 1 < pairs.length ? (pairs[at + 1] ?? null) : '');
  }
  return new GoMap(entries);
}

function set(map: GoMap, key: string, value: Value): GoMap {
  if (map.isNil) throw new CallError('it gets no map to write to');
  map.entries.set(key, value);
  return asDict(map);
}

function unset(map: GoMap, key: string): GoMap {
  map.entries.delete(key);
  return asDict(map);
}

/** A map of a named type, as Helm's `.Values` is, comes back from a function as a plain one with the same entries. */
const asDict = (map: GoMap): GoMap => (map.type === DICT ? map : viewOf(map, DICT));

function pick(map: GoMap, keys: string[]): GoMap {
  const present = keys.filter((key) => map.entries.has(key));
  return new GoMap(new Map(present.map((key) => [key, map.entries.get(key) ?? null])));
}

function omit(map: GoMap, keys: string[], call: Call): GoMap {
  spendOnItems(map.entries.size, call);
  const rest = new GoMap(new Map(map.entries));
  for (const key of keys) rest.entries.delete(key);
  rest.isOpen = map.isOpen;
  return rest;
}

/** Go gives the entries of a map in an order that changes from run to run. */
function inAnyOrder(maps: GoMap[], call: Call): [string, Value][] {
  for (const map of maps) spendOnKeys(map, call);
  const isReversed = maps.some(({ entries }) => entries.size > 1) && call.draw().side === 1;
  return maps.flatMap((map) => (isReversed ? map.sorted().reverse() : map.sorted()));
}

function dig(args: Value[]): Value {
  if (args.length < 3) throw new CallError('it needs a key, a default and a map');
  const keys = args.slice(0, -2);
  if (!keys.every((key) => typeof key === 'string')) throw new CallError('a key is not a string');
  let value: Value | undefined = args.at(-1) ?? null;
  for (const key of keys) {
    // This is a type assertion, which no other type of map passes.
    if (!(value instanceof GoMap) || value.type.name !== DICT.name)
      throw new CallError(
        `it needs a plain map, and gets ${value instanceof GoMap ? `a ${typeNameOf(value)}` : describe(value)}`,
      );
    value = value.entries.get(key);
    if (value === undefined) return args.at(-2) ?? null;
  }
  return value;
}

const merging = (overwrites: boolean): GoFunction =>
  shallow(variadic(['dict'], 'dict', (target, sources, call) => asDict(merge(target, sources, { overwrites, call }))));

export const DICTS: Readonly<Record<string, GoFunction>> = {
  dict: comparing(variadic([], 'any', dict)),
  get: comparing(fn(['dict', 'string'], ({ entries }, key) => (entries.has(key) ? (entries.get(key) ?? null) : ''))),
  set: comparing(fn(['dict', 'string', 'any'], set)),
  unset: comparing(fn(['dict', 'string'], unset)),
  hasKey: comparing(fn(['dict', 'string'], (map, key) => map.entries.has(key))),
  pluck: comparing(
    variadic(
      ['string'],
      'dict',
      (key, maps) => new Slice(maps.map((map) => map.entries.get(key)).filter((value) => value !== undefined)),
    ),
  ),
  pick: comparing(variadic(['dict'], 'string', pick)),
  omit: comparing(variadic(['dict'], 'string', omit)),
  dig: comparing(variadic([], 'any', dig)),
  keys: shallow(variadic([], 'dict', (maps, call) => stringList(inAnyOrder(maps, call).map(([key]) => key)))),
  values: shallow(fn(['dict'], (map, call) => new Slice(inAnyOrder([map], call).map(([, value]) => value)))),
  ...withMust({
    merge: merging(false),
    mergeOverwrite: merging(true),
    deepCopy: shallow(
      fn(['any'], (value, call) => {
        if (value === null) throw new CallError('it gets no value to copy');
        return deepCopy(value, call);
      }),
    ),
  }),
};
