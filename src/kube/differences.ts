import { Field, isMapping } from '../model/field.ts';
import type { Path } from '../model/origin.ts';
import { isUnknown } from '../model/unknown.ts';
import { causedBy } from '../model/write.ts';
import { isKeptWhenEmpty, lastKeys, storedValue } from './defaults.ts';
import { parseQuantity } from './quantity.ts';

/** A field that two revisions of an object store differently. Each side is absent or holds its default if not written. */
export interface Difference {
  readonly path: Path;
  readonly before: Field;
  readonly after: Field;
}

/** What differs at and below `path` of two objects, as the API server compares them. An unknown value differs from nothing. */
export function differencesAt(before: Field, after: Field, ...path: string[]): Difference[] {
  const holder = path.slice(0, -1);
  return compareEntry(before.at(...holder), after.at(...holder), path);
}

function compareEntry(oldHolder: Field, newHolder: Field, path: Path): Difference[] {
  const { key } = lastKeys(path);
  // `serviceAccount` is an old name of `serviceAccountName`, and is compared there.
  if (isUnknown(key) || key === 'serviceAccount') return [];
  const [before, after] = [stored(oldHolder, path), stored(newHolder, path)];
  // A default that follows the image is no change of its own.
  if (key === 'imagePullPolicy' && !oldHolder.at(key).present && !newHolder.at(key).present) return [];
  return compare({ path, before, after });
}

const stored = (holder: Field, path: Path): Field => new Field(storedValue(holder, path), holder, lastKeys(path).key);

function compare(pair: Difference): Difference[] {
  const { path, before, after } = pair;
  if (before.value === after.value || isUnreadable(before) || isUnreadable(after)) return [];
  if (Array.isArray(before.value) && Array.isArray(after.value)) return compareLists(pair);
  if (!isMapping(before.value) && !isMapping(after.value)) return isSameScalar(pair) ? [] : [pair];
  const keys = [...after.entries(), ...before.entries()].map(([key]) => key);
  const names = new Set(keys.map((key) => (key === 'serviceAccount' ? 'serviceAccountName' : key)));
  const inside = [...names].flatMap((key) => compareEntry(before, after, [...path, key]));
  return !inside.length && before.present !== after.present && isKeptWhenEmpty(path) ? [pair] : inside;
}

/** Unknown, or encrypted by SOPS, whose text changes when the value does not. */
export const isUnreadable = (field: Field): boolean => field.unknown || (field.string()?.startsWith('ENC[') ?? false);

function isSameScalar({ path, before, after }: Difference): boolean {
  const [oldText, newText] = [before.text(), after.text()];
  if (oldText === undefined || newText === undefined) return false;
  const { parent, key } = lastKeys(path);
  const isQuantity = ['limits', 'requests', 'overhead'].includes(parent) || ['sizeLimit', 'divisor'].includes(key);
  return (
    oldText === newText || (isQuantity && (parseQuantity(oldText) ?? oldText) === (parseQuantity(newText) ?? newText))
  );
}

/** In order. The ends that agree are set aside first, so that an item that is put in does not shift the blame. */
function compareLists({ path, before, after }: Difference): Difference[] {
  const [oldItems, newItems] = [before.items(), after.items()];
  const at = (oldIndex: number, newIndex: number): Difference[] => {
    const [oldItem, newItem] = [oldItems[oldIndex], newItems[newIndex]];
    return oldItem && newItem ? compare({ path: [...path, newIndex], before: oldItem, after: newItem }) : [];
  };
  const shared = Math.min(oldItems.length, newItems.length);
  let tail = 0;
  while (
    oldItems.length !== newItems.length &&
    tail < shared &&
    !at(oldItems.length - tail - 1, newItems.length - tail - 1).length
  )
    tail++;
  const length = Math.max(oldItems.length, newItems.length) - tail;
  return Array.from({ length }, (_, index) => {
    if (index < shared - tail) return at(index, index);
    const side = (list: Field, count: number) => (index < count - tail ? list.at(index) : causedBy(list, undefined));
    return [{ path: [...path, index], before: side(before, oldItems.length), after: side(after, newItems.length) }];
  }).flat();
}
