/** What the functions that hand values on do to abstract ones. Any other function reads its arguments whole. */
import type { Place } from '../../gotemplate/syntax/tree.ts';
import {
  type Abstract,
  ANYTHING,
  Box,
  concatenate,
  HOLE,
  isExact,
  NOTHING,
  textsOf,
  union,
  unionOf,
} from './abstract.ts';
import type { Heap } from './heap.ts';
import type { Merges } from './merges.ts';

interface Call {
  readonly heap: Heap;
  readonly merges: Merges;
  readonly place: Place;
  /** The box that this call makes, which is the same each time it runs. A `name` tells several apart. */
  box(name?: string): Box;
}

type Transfer = (args: readonly Abstract[], call: Call) => Abstract;

function boxOf(call: Call, entries: Iterable<readonly [string | undefined, Abstract]>, name?: string): Box {
  const box = call.box(name);
  for (const [key, value] of entries) call.heap.write(box, key, value);
  return box;
}

const itemsOf = (value: Abstract, { heap, place }: Call): Abstract => heap.entry(value, HOLE, place);
const listOf = (items: Abstract, call: Call): Abstract => [boxOf(call, [[HOLE, items]])];

function sequenceOf(items: readonly Abstract[], call: Call, name?: string, prefix = ''): Box {
  const entries = items.map((item, index) => [prefix + index, item] as const);
  return Object.assign(boxOf(call, entries, name), { isSequence: true });
}

function keysOf(key: Abstract, { heap }: Call): readonly string[] {
  heap.readWhole(key);
  return textsOf(key);
}

const opaque: Transfer = (args, { heap }) => {
  for (const arg of args) heap.readWhole(arg);
  return ANYTHING;
};

const index: Transfer = ([of = NOTHING, ...keys], { heap, place }) =>
  keys.reduce((value, key) => heap.index(value, key, place), of);

const dict: Transfer = (args, call) => {
  const entries = args.flatMap((key, at) =>
    at % 2 ? [] : keysOf(key, call).map((name) => [name, args[at + 1] ?? ['']] as const),
  );
  return [boxOf(call, entries)];
};

const set: Transfer = ([targets = NOTHING, key = NOTHING, value = NOTHING], call) => {
  for (const name of keysOf(key, call)) for (const target of targets) call.heap.write(target, name, value);
  return targets;
};

const merge: Transfer = ([targets = NOTHING, ...sources], { merges, place }) => {
  for (const source of sources) for (const target of targets) merges.merge(target, source, place);
  return targets.length && targets.every((target) => target instanceof Box) ? targets : unionOf([targets, ...sources]);
};

/** It serves for YAML and JSON too: printing the copy reads it whole, and parsing it gives it back. */
const copy: Transfer = ([value = NOTHING], call) => [boxOf(call, [[undefined, value]])];

const omit: Transfer = ([value = NOTHING, ...keys], call) => {
  const omitted = keys.map((key) => keysOf(key, call)).flatMap((names) => (names.length > 1 ? [] : names));
  const view = boxOf(call, [[undefined, value]], omitted.join(HOLE));
  view.omitted = new Set(omitted.filter(isExact));
  return copy([[view]], call);
};

const pick: Transfer = ([value = NOTHING, ...keys], call) => {
  const names = keys.flatMap((key) => keysOf(key, call));
  const entries = names.map((name) => [name, call.heap.entry(value, name, call.place)] as const);
  return [boxOf(call, entries)];
};

/** Which keys there are matters, but not what is under them. */
const count: Transfer = (args, call) => {
  itemsOf(unionOf(args), call);
  return ANYTHING;
};

const join = (parts: readonly (readonly string[])[]): Abstract => parts.reduce(concatenate, ['']);

const printf: Transfer = (args, call) => {
  opaque(args, call);
  const [formats = NOTHING, ...rest] = args;
  const fill = (format: string): Abstract => {
    const parts = format.split(/%[sv]/);
    if (!isExact(format) || parts.length !== args.length) return ANYTHING;
    if (parts.some((part) => part.includes('%'))) return [format.slice(0, format.indexOf('%')) + HOLE];
    return join(parts.flatMap((part, at) => (at ? [textsOf(rest[at - 1] ?? NOTHING), [part]] : [[part]])));
  };
  return unionOf(textsOf(formats).map(fill));
};

/** `change` is applied to the last argument, if all are known. */
const onText =
  (change: (text: string, ...options: string[]) => string): Transfer =>
  (args, call) => {
    opaque(args, call);
    const options = args.slice(0, -1).flatMap(textsOf);
    const texts = textsOf(args.at(-1) ?? NOTHING);
    const isKnown = options.length === args.length - 1 && [...options, ...texts].every(isExact);
    return isKnown ? [...new Set(texts.map((text) => change(text, ...options)))] : ANYTHING;
  };

/** `split` gives a dict with the keys `_0` and so on, which are in order up to the tenth. */
const splitter =
  (prefix: string): Transfer =>
  (args, call) => {
    opaque(args, call);
    const [[separator = HOLE, ...others] = [], texts = []] = args.map(textsOf);
    if (others.length || ![separator, ...texts].every(isExact)) return ANYTHING;
    return texts.map((text) => {
      const parts = text.split(separator).map((part) => [part]);
      return parts.length > 10 ? HOLE : sequenceOf(parts, call, separator + HOLE + text, prefix);
    });
  };

const append: Transfer = ([list = NOTHING, item = NOTHING], call) => listOf(union(itemsOf(list, call), item), call);

const TRANSFERS: Readonly<Record<string, Transfer>> = {
  'not empty kindIs kindOf typeIs typeIsLike typeOf all any': () => ANYTHING,
  'and or default coalesce': unionOf,
  ternary: (args) => unionOf(args.slice(0, 2)),
  required: ([message = NOTHING, value = NOTHING], call) => opaque([message], call) && value,
  'index get': index,
  hasKey: (args, call) => index(args, call) && ANYTHING,
  dig: (args, call) => union(index([...args.slice(-1), ...args.slice(0, -2)], call), args.at(-2) ?? NOTHING),
  pluck: ([key = NOTHING, ...maps], call) => listOf(index([unionOf(maps), key], call), call),
  dict,
  set,
  unset: ([target = NOTHING, key = NOTHING], call) => opaque([key], call) && target,
  'merge mustMerge mergeOverwrite mustMergeOverwrite': merge,
  'deepCopy mustDeepCopy toYaml mustToYaml toJson mustToJson fromYaml fromYamlArray fromJson mustFromJson': copy,
  omit,
  pick,
  'len keys': count,
  'list tuple': (args, call) => [sequenceOf(args, call)],
  'first mustFirst': ([list = NOTHING], { heap, place }) => heap.entry(list, 0, place),
  'last mustLast': ([list = NOTHING], call) => itemsOf(list, call),
  'append mustAppend push mustPush prepend mustPrepend': append,
  'concat values rest mustRest initial mustInitial reverse mustReverse compact mustCompact': (args, call) =>
    listOf(itemsOf(unionOf(args), call), call),
  splitList: splitter(''),
  split: splitter('_'),
  printf,
  // Go puts a space between two operands of which neither is a string, and there a hole stands already.
  print: (args, call) => opaque(args, call) && join(args.map(textsOf)),
  toString: onText((text) => text),
  trim: onText((text) => text.trim()),
  lower: onText((text) => text.toLowerCase()),
};

const BY_NAME = new Map(
  Object.entries(TRANSFERS).flatMap(([names, transfer]) => names.split(' ').map((name) => [name, transfer] as const)),
);

export const transferOf = (name: string): Transfer => BY_NAME.get(name) ?? opaque;
