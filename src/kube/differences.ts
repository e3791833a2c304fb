import { areLists, type Comparison, differences, type FieldPair } from '../model/differences.ts';
import { Field, isMapping } from '../model/field.ts';
import type { Path } from '../model/origin.ts';
import { isUnknown } from '../model/unknown.ts';
import { causedBy } from '../model/write.ts';
import { isKeptWhenEmpty, lastKeys, storedValue } from './defaults.ts';
import { parseQuantity } from './quantity.ts';

/** A field that two revisions of an object store differently. A side that is not written is absent, or has its default. */
export type Difference = FieldPair;

/** What differs at and below `path` of two objects, as the API server compares them. An unknown value differs from nothing. */
export function differencesAt(before: Field, after: Field, ...path: string[]): Difference[] {
  const holder = path.slice(0, -1);
  return storedEntry(before.at(...holder), after.at(...holder), path).flatMap(compare);
}

const AS_STORED: Comparison = {
  isSame: (pair) => !isLoneItem(pair) && (isUnreadable(pair.before) || isUnreadable(pair.after) || isSameScalar(pair)),
  childrenOf: (pair) => (isLoneItem(pair) ? undefined : areLists(pair) ? pairItems(pair) : pairEntries(pair)),
};

const compare = (pair: FieldPair): Difference[] => differences(pair, AS_STORED);

const differs = (pair: FieldPair): boolean => compare(pair).length > 0;

/** An item that was added or removed is a difference, whatever it holds. */
const isLoneItem = ({ path, before, after }: FieldPair): boolean =>
  typeof path.at(-1) === 'number' && (before.value === undefined || after.value === undefined);

/** An absent mapping is compared as an empty one, except where the API server tells the two apart. */
function pairEntries({ path, before, after }: FieldPair): FieldPair[] | undefined {
  if (!isMapping(before.value) && !isMapping(after.value)) return undefined;
  const keys = [...after.entries(), ...before.entries()].map(([key]) => key);
  const names = new Set(keys.map((key) => (key === 'serviceAccount' ? 'serviceAccountName' : key)));
  const entries = [...names].flatMap((key) => storedEntry(before, after, [...path, key]));
  return before.present !== after.present && isKeptWhenEmpty(path) && !entries.some(differs) ? undefined : entries;
}

/** The entry at `path` as each revision stores it, or nothing if it is not to be compared. */
function storedEntry(oldHolder: Field, newHolder: Field, path: Path): FieldPair[] {
  const { key } = lastKeys(path);
  // `serviceAccount` is an old name of `serviceAccountName`, and is compared there.
  if (isUnknown(key) || key === 'serviceAccount') return [];
  // The default pull policy follows the image's tag, and the image is already compared.
  if (key === 'imagePullPolicy' && !oldHolder.at(key).present && !newHolder.at(key).present) return [];
  const stored = (holder: Field) => new Field(storedValue(holder, path), holder, key);
  return [{ path, before: stored(oldHolder), after: stored(newHolder) }];
}

/** Unknown, or encrypted by SOPS, whose text changes when the value does not. */
export const isUnreadable = (field: Field): boolean => field.unknown || (field.string()?.startsWith('ENC[') ?? false);

function isSameScalar({ path, before, after }: FieldPair): boolean {
  const [oldText, newText] = [before.text(), after.text()];
  if (oldText === undefined || newText === undefined) return false;
  const { parent, key } = lastKeys(path);
  const isQuantity = ['limits', 'requests', 'overhead'].includes(parent) || ['sizeLimit', 'divisor'].includes(key);
  return (
    oldText === newText || (isQuantity && (parseQuantity(oldText) ?? oldText) === (parseQuantity(newText) ?? newText))
  );
}

/** Pairs items by index. An equal tail is left out first, so that an inserted item does not make all later ones differ. */
function pairItems({ path, before, after }: FieldPair): FieldPair[] {
  const [oldItems, newItems] = [before.items(), after.items()];
  const pairOf = (index: number, oldItem: Field | undefined, newItem: Field | undefined): FieldPair => ({
    path: [...path, index],
    before: oldItem ?? causedBy(before, undefined),
    after: newItem ?? causedBy(after, undefined),
  });
  const endsDiffer = () => differs(pairOf(newItems.length - 1, oldItems.at(-1), newItems.at(-1)));
  while (oldItems.length !== newItems.length && oldItems.length && newItems.length && !endsDiffer()) {
    oldItems.pop();
    newItems.pop();
  }
  const length = Math.max(oldItems.length, newItems.length);
  return Array.from({ length }, (_, index) => pairOf(index, oldItems[index], newItems[index]));
}
