/** The functions that keep the origins of their arguments, or can work on some that are partly unknown. */
import { Field, isMapping } from '../../model/field.ts';
import type { Origin } from '../../model/origin.ts';
import { unlessFailing } from '../../model/rendered.ts';
import { isOpaque } from '../../model/unknown.ts';
import { listOf, mappingOf } from '../../model/write.ts';
import { absolute } from '../shell/directories.ts';
import { callPlain, jsonOf, yamlOf } from './plain-functions.ts';
import type { Surroundings } from './scope.ts';
import { decoded, made } from './strings.ts';
import {
  causeIn,
  Invalid,
  isOpen,
  mapMembers,
  membersOf,
  pairsOf,
  setOf,
  spreadOf,
  unified,
  unknown,
} from './values.ts';

/** It gives `undefined` if the result is not known. */
type Builtin = (args: readonly [Field, ...Field[]], at: Origin, module: Surroundings) => Field | undefined;

const itemsOf = (list: Field): Field[] => (isOpaque(list.value) ? [spreadOf(list)] : list.items());

const flattened = (list: Field): Field[] =>
  itemsOf(list).flatMap((item) => (Array.isArray(item.value) || isOpaque(item.value) ? flattened(item) : [item]));

const uniform = (collection: Field): Field => {
  const members = membersOf(collection);
  const sample = members.filter(({ value }) => typeof value === 'string' && !isOpaque(value)).slice(0, 1);
  return mapMembers(collection, (member) => unified(member, sample));
};

const encode =
  (write: (value: unknown) => string): Builtin =>
  ([value], at) =>
    isOpaque(value.value) ? undefined : made({ text: write(value.value), encoded: value }, at);

const decode: Builtin = ([text], _at, { budget }) =>
  isOpaque(text.value) ? undefined : unlessFailing(() => decoded(text, budget));

const side =
  (which: 0 | 1): Builtin =>
  ([map], at) => {
    const pairs = pairsOf(map);
    return (
      pairs &&
      listOf(
        pairs.map((pair) => pair[which]),
        at,
      )
    );
  };

const BUILTINS: Readonly<Record<string, Builtin>> = {
  file: ([path], at, module) =>
    module.text(path.text() ?? '') ?? unknown(`file("${causeIn(path) ? '…' : path.text()}")`, at),
  abspath: ([path], _at, module) => {
    const inRepository = module.resolve(path.text() ?? '');
    return inRepository === undefined ? undefined : path.withValue(absolute(inRepository));
  },
  sensitive: ([value], _at, module) => module.conceal(value),
  nonsensitive: ([value]) => value,
  yamlencode: encode(yamlOf),
  jsonencode: encode(jsonOf),
  yamldecode: decode,
  jsondecode: decode,
  merge: (maps, at) =>
    mappingOf(
      maps.flatMap((map) => (isOpaque(map.value) ? [[map.value, map] as const] : map.entries())),
      at,
    ),
  concat: (lists, at) => listOf(lists.flatMap(itemsOf), at),
  flatten: ([list], at) => listOf(flattened(list), at),
  compact: ([list], at) =>
    listOf(
      itemsOf(list).flatMap((item) => (isOpaque(item.value) ? [spreadOf(item)] : item.text() ? [item] : [])),
      at,
    ),
  keys: side(0),
  values: side(1),
  tolist: ([list]) => uniform(list),
  tomap: ([map]) => uniform(map),
  toset: ([list], at) => (causeIn(list) ? undefined : setOf(uniform(list).items(), at)),
  tostring: ([value]) => (value.present ? value.withValue(value.text()) : value),
  length: ([value], at) => {
    if (isOpen(value) || value.unknown) return undefined;
    return new Field(typeof value.value === 'string' ? [...value.value].length : membersOf(value).length, at);
  },
  lookup: ([map, key, fallback]) => {
    if (!key || key.unknown || isOpen(map) || !isMapping(map.value)) return undefined;
    const found = map.at(key.text() ?? '');
    if (found.value === undefined && !fallback) throw new Invalid();
    return found.value === undefined ? fallback : found;
  },
  coalesce: (values) => {
    const first = values.find((value) => value.present && value.value !== '');
    if (!first) throw new Invalid();
    return unified(first, values);
  },
};

export function callFunction(name: string, args: readonly Field[], at: Origin, module: Surroundings): Field {
  const [first, ...rest] = args;
  const result =
    first && Object.hasOwn(BUILTINS, name) ? BUILTINS[name]?.([first, ...rest], at, module) : callPlain(name, args, at);
  return result?.value === undefined ? unknown(`${name}(${causeIn(...args) ?? '…'})`, at) : result;
}
