import { groupBy, uniqueBy } from '../../base/collections.ts';
import type { Field } from '../../model/field.ts';
import { removeIn } from '../../model/write.ts';
import { Declined } from './declined.ts';

/** Merges two items, either of which may be missing. The value is `undefined` if the patch deletes the item. */
type Merge = (item: Field | undefined, change: Field | undefined) => Field;

/**
 * Merges the items of two lists by their keys, with the patch's items first. Follows kyaml's `walkAssociativeSequence`.
 */
export function mergeItems(items: Field[], changes: Field[], keys: readonly string[], merge: Merge): Field[] {
  const [key, secondKey] = keys;
  const all = [...changes, ...items];
  const keyOf = (item: Field) => (key === undefined ? item : item.at(key)).text();
  const keyless = all.find((item) => !keyOf(item));
  if (keyless) throw new Declined(`a merge of a list with an item that has no ${key ?? 'value'}`, keyless);
  if (key === undefined) return uniqueBy(all, keyOf);
  if (secondKey === undefined || !all.some((item) => item.at(secondKey).present)) {
    return mergeByOneKey(items, changes, keyOf, merge);
  }
  return mergeByTwoKeys(items, changes, keyOf, (item) => item.at(secondKey).text(), merge);
}

type KeyOf = (item: Field) => string | undefined;

function mergeByOneKey(items: Field[], changes: Field[], keyOf: KeyOf, merge: Merge): Field[] {
  const [itemsByKey, changesByKey] = [groupBy(items, keyOf), groupBy(changes, keyOf)];
  return [...new Set([...changesByKey.keys(), ...itemsByKey.keys()])].flatMap((key) => {
    const [item, ...repeats] = itemsByKey.get(key) ?? [];
    const merged = mergeInPlace(item, changesByKey.get(key)?.[0], merge);
    // If the base repeats a key, kustomize patches the first such item and then overwrites it with the last.
    return merged.present ? (repeats.at(-1) ?? merged) : [];
  });
}

/**
 * Ports have a number and a protocol. New items come first, and the others keep their order. Where only one side
 * gives the protocol of a port, kustomize keeps the base's item as it is.
 */
function mergeByTwoKeys(items: Field[], changes: Field[], firstOf: KeyOf, secondOf: KeyOf, merge: Merge): Field[] {
  const keyOf = (item: Field) => `${firstOf(item)}/${secondOf(item) ?? ''}`;
  const [itemsByFirst, changesByFirst] = [groupBy(items, firstOf), groupBy(changes, firstOf)];
  const isAmbiguous = (group: Field[]) =>
    group.length > 1 && (!group.every(secondOf) || uniqueBy(group, secondOf).length < group.length);
  const ambiguous = [...itemsByFirst.values(), ...changesByFirst.values()].find(isAmbiguous);
  if (ambiguous) throw new Declined('a merge of a list whose items repeat a key', ambiguous[0]);

  const changesByKey = groupBy(changes, keyOf);
  const isNew = (change: Field) =>
    (itemsByFirst.get(firstOf(change)) ?? []).every(
      (item) => secondOf(item) && secondOf(change) && secondOf(item) !== secondOf(change),
    );
  const added = changes.filter(isNew).map((change) => merge(undefined, change));
  const kept = items.map((item) => {
    const merged = mergeInPlace(item, changesByKey.get(keyOf(item))?.[0], merge);
    // Only an item with both keys can be deleted.
    return merged.present || secondOf(item) ? merged : removeIn(item, ['$patch']);
  });
  return [...added, ...kept].filter((item) => item.present);
}

/** An item cannot be swapped for another, so `$patch: replace` on one does nothing. */
function mergeInPlace(item: Field | undefined, change: Field | undefined, merge: Merge): Field {
  if (item === change) return merge(undefined, change);
  return item && change?.at('$patch').value === 'replace' ? item : merge(item, change);
}
