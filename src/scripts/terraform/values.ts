/**
 * Terraform's values are `Field`s. One that is not known is a word of `model/unknown.ts`: alone it may be of any type,
 * and in a longer string it is a part of that. As a key it stands for any number of entries.
 */

import { compareText } from '../../base/collections.ts';
import { cutAt } from '../../base/text.ts';
import { Field, isMapping } from '../../model/field.ts';
import type { Origin } from '../../model/origin.ts';
import { firstUnknownIn, isOpaque, isUnknown, showUnknowns, unknownValue } from '../../model/unknown.ts';
import { listOf, mappingOf } from '../../model/write.ts';

const MAX_SHOWN = 80;
const SPREAD = '...';

/** What Terraform calls an error in an expression, which `try` and `can` catch. */
export class Invalid extends Error {}

export const unknown = (shownAs: string, at: Origin): Field => new Field(unknownValue(cutAt(shownAs, MAX_SHOWN)), at);

/** How the first unknown in these values is written, such as `var.domain`. */
export function causeIn(...fields: readonly Field[]): string | undefined {
  const word = firstUnknownIn(JSON.stringify(fields.map(({ value }) => value)));
  return word && showUnknowns(word).replace(/\.{3}$/, '');
}

/** Stands in a list for any number of items. */
export const spreadOf = (list: Field): Field => new Field(unknownValue(`${causeIn(list) ?? ''}${SPREAD}`), list.origin);

export const isSpread = (value: unknown): boolean => isOpaque(value) && showUnknowns(value).endsWith(SPREAD);

/** An unknown that is at least known to be a list, or a mapping. A chart can still loop over what is left of it. */
export const openList = (value: Field): Field => listOf([spreadOf(value)], value.origin);
export const openMapping = (value: Field): Field => mappingOf([[String(value.value), value]], value.origin);

/** Whether it is not known which keys or how many items it has. */
export const isOpen = ({ value }: Field): boolean =>
  Array.isArray(value) ? value.some(isSpread) : isMapping(value) ? Object.keys(value).some(isUnknown) : isOpaque(value);

const sets = new WeakSet<object>();

export function setOf(items: readonly Field[], at: Origin): Field {
  const unique = [...new Map(items.map((item) => [JSON.stringify(item.value), item])).values()];
  const set = listOf(
    unique.sort((a, b) => compare(a.value, b.value)),
    at,
  );
  sets.add(set.value as object);
  return set;
}

function compare(a: unknown, b: unknown): number {
  return typeof a === 'number' && typeof b === 'number' ? a - b : compareText(String(a), String(b));
}

/** The keys and values in the order of a loop, or `undefined` if they are not known. A set's keys are its values. */
export function pairsOf(collection: Field): [key: Field, value: Field][] | undefined {
  const { value } = collection;
  if (isOpen(collection) || typeof value !== 'object' || !value) return undefined;
  if (Array.isArray(value))
    return collection.items().map((item, index) => [sets.has(value) ? item : item.withValue(index), item]);
  return collection
    .entries()
    .sort(([a], [b]) => compare(a, b))
    .map(([key, entry]) => [new Field(key, keyOriginOf(entry)), entry]);
}

const keyOriginOf = ({ origin }: Field): Origin => (origin.kind === 'text' && origin.key) || origin;

/** Terraform takes `"true"` for `true`. */
export const truthOf = ({ value }: Field): boolean | undefined =>
  value === true || value === 'true' ? true : value === false || value === 'false' ? false : undefined;

export const numberOf = (field: Field): number | undefined =>
  /^-?\d+(\.\d+)?$/.test(field.text() ?? '') ? Number(field.value) : field.number();

/** A list or a mapping with each member changed. */
export function mapMembers(collection: Field, change: (member: Field) => Field): Field {
  if (Array.isArray(collection.value)) return listOf(collection.items().map(change), collection.origin);
  if (!isMapping(collection.value)) return collection;
  return mappingOf(
    collection.entries().map(([key, member]) => [key, change(member)]),
    collection.origin,
  );
}

export const membersOf = (collection: Field): Field[] => [
  ...collection.items(),
  ...collection.entries().map(([, member]) => member),
];

/** The members of one list or map have one type, so a number beside a string becomes a string. */
export function unified(field: Field, others: readonly Field[]): Field {
  if (typeof field.value === 'object' || field.unknown) return field;
  const strings = others.filter(({ value }) => typeof value === 'string');
  return strings.some(({ value }) => !isOpaque(value)) ? field.withValue(field.text()) : field;
}
