/** Finds a field of one version of an object, or of a patch, in another version. */
import type { Field } from '../../model/field.ts';
import { isSamePlace, type Key, type Path } from '../../model/origin.ts';
import type { MergeSchema } from '../../render/kustomize/schema.ts';

/** The field, or else the deepest of its ancestors that is there. */
export interface Followed {
  readonly field: Field;
  readonly path: Path;
  readonly isFound: boolean;
  /** It tells the items of a merged list apart, as a container's `name` does. */
  readonly isMergeKey: boolean;
}

export function follow(from: Field, path: Path, to: Field, schema: MergeSchema | undefined): Followed {
  let [source, field, lists] = [from, to, schema];
  const way: Key[] = [];
  let isMergeKey = false;
  for (const step of path) {
    source = source.at(step);
    const key = typeof step === 'number' ? indexOf(source, field.items(), lists?.keys) : step;
    if (field.at(key).value === undefined) return { field, path: way, isFound: false, isMergeKey: false };
    isMergeKey = typeof step === 'string' && lists?.keys?.includes(step) === true;
    if (typeof step === 'string') lists = lists?.fields?.[step];
    field = field.at(key);
    way.push(key);
  }
  return { field, path: way, isFound: true, isMergeKey };
}

/** A merge reorders items and a patch may insert some, so an item is known by where it is written, or by its keys. */
function indexOf(item: Field, items: readonly Field[], keys: readonly string[] | undefined): number {
  const same = items.findIndex(({ origin }) => isSamePlace(origin, item.origin));
  if (same >= 0 || !keys) return same;
  const idOf = (each: Field, count: number) =>
    JSON.stringify(keys.length ? keys.slice(0, count).map((key) => each.at(key).text()) : each.text());
  const withKeys = (count: number) => items.flatMap((each, at) => (idOf(each, count) === idOf(item, count) ? at : []));
  // A port may leave out its protocol, which is the second key.
  const [second] = keys.slice(1);
  const loose = withKeys(1).filter((at) => !second || !item.at(second).present || !items[at]?.at(second).present);
  return withKeys(2)[0] ?? loose[0] ?? -1;
}
