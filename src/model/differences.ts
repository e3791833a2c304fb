/** The one walk that compares two values. A caller says what counts as the same, and which children belong together. */
import { compareText } from '../base/collections.ts';
import { type Field, isMapping, type Mapping } from './field.ts';
import type { Key, Path } from './origin.ts';

/** Two versions of one field. Either may be absent. */
export interface FieldPair {
  readonly path: Path;
  readonly before: Field;
  readonly after: Field;
}

export interface Comparison<Pair extends FieldPair = FieldPair> {
  /** Whether two values that are not identical still count as the same. */
  isSame?(pair: Pair): boolean;
  /** The pairs to compare in place of this one, or `undefined` if it differs as a whole. */
  childrenOf(pair: Pair): readonly Pair[] | undefined;
}

/** The innermost pairs that differ, at or below `pair`. */
export function differences(pair: FieldPair): FieldPair[];
export function differences<Pair extends FieldPair>(pair: Pair, comparison: Comparison<Pair>): Pair[];
export function differences(pair: FieldPair, comparison: Comparison = { childrenOf: childrenByKey }): FieldPair[] {
  if (pair.before.value === pair.after.value || comparison.isSame?.(pair)) return [];
  return comparison.childrenOf(pair)?.flatMap((child) => differences(child, comparison)) ?? [pair];
}

export const areLists = ({ before, after }: FieldPair): boolean =>
  Array.isArray(before.value) && Array.isArray(after.value);

/** Pairs the entries of two mappings by key and the items of two lists by index, in the order of `after`. */
export function childrenByKey(pair: FieldPair): FieldPair[] | undefined {
  const { path, before, after } = pair;
  const isList = areLists(pair);
  if (!isList && !(isMapping(before.value) && isMapping(after.value))) return undefined;
  const [old, now] = [before.value as Mapping, after.value as Mapping];
  const removed = Object.keys(old).filter((name) => !Object.hasOwn(now, name));
  // Most children are equal scalars, and are passed over before any field is made for them.
  return [...Object.keys(now), ...removed]
    .filter((name) => old[name] !== now[name])
    .map((name) => {
      const key: Key = isList ? Number(name) : name;
      return { path: [...path, key], before: before.at(key), after: after.at(key) };
    });
}

/** Equal for equal values, whatever the order of their keys. */
export const contentOf = ({ value }: Field): string =>
  JSON.stringify(value, (_, entry) =>
    isMapping(entry) ? Object.fromEntries(Object.entries(entry).sort(([a], [b]) => compareText(a, b))) : entry,
  );
