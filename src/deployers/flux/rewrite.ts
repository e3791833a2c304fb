import { type Field, isMapping } from '../../model/field.ts';
import type { Key, Path } from '../../model/origin.ts';
import { causedBy, listOf, withEntries } from '../../model/write.ts';

/** The entries of a container that hold the needle, in their key or somewhere in their value. */
type Matches = ReadonlyMap<Key, Matches | undefined>;

/** What a string becomes. For a mapping's key, `field` holds the key and the result must be a string. */
export type Change = (text: string, field: Field, path: Path, isKey: boolean) => unknown;

const LEAF: Matches = new Map();

/**
 * Makes a function that rewrites the strings and keys that hold `needle`, keeping their origins. Most objects hold
 * none, and many are shared between clusters, so the search is over plain values and is remembered.
 */
export function rewriterOf(needle: string): (root: Field, change: Change) => Field {
  const remembered = new WeakMap<object, Matches | undefined>();

  function matchesIn(value: unknown, depth: number): Matches | undefined {
    if (typeof value === 'string') return value.includes(needle) ? LEAF : undefined;
    if (typeof value !== 'object' || value === null) return undefined;
    if (depth > 1) return search(value, depth);
    if (!remembered.has(value)) remembered.set(value, search(value, depth));
    return remembered.get(value);
  }

  function search(container: object, depth: number): Matches | undefined {
    let matches: Map<Key, Matches | undefined> | undefined;
    const visit = (key: Key, child: unknown) => {
      const below = matchesIn(child, depth + 1);
      if (below || (typeof key === 'string' && key.includes(needle))) matches = (matches ?? new Map()).set(key, below);
    };
    if (isMapping(container)) for (const key in container) visit(key, container[key]);
    else if (Array.isArray(container)) for (const [index, item] of container.entries()) visit(index, item);
    return matches;
  }

  function rewrite(field: Field, matches: Matches | undefined, path: Path, change: Change): Field {
    if (!matches) return field;
    if (typeof field.value === 'string') {
      const value = change(field.value, field, path, false);
      return value === field.value ? field : causedBy(field, value);
    }
    if (Array.isArray(field.value)) {
      const items = field.items();
      const changed = items.map((item, index) => rewrite(item, matches.get(index), [...path, index], change));
      return changed.every((item, index) => item === items[index]) ? field : listOf(changed, field);
    }
    const entries = [...matches].flatMap(([key, below]): [string, Field][] => {
      const [name, child, childPath] = [String(key), field.at(key), [...path, key]];
      const renamed = name.includes(needle)
        ? String(change(name, causedBy(child.keyOrigin, name), childPath, true))
        : name;
      const changed = rewrite(child, below, childPath, change);
      if (renamed === name) return changed === child ? [] : [[name, changed]];
      return [
        [name, causedBy(child, undefined)],
        [renamed, changed],
      ];
    });
    return entries.length ? withEntries(field, entries) : field;
  }

  return (root, change) => rewrite(root, matchesIn(root.value, 0), [], change);
}
