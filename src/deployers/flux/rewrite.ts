import { type Field, isMapping } from '../../model/field.ts';
import type { Key, Path } from '../../model/origin.ts';
import { causedBy, listOf, withEntries } from '../../model/write.ts';

/** The entries of a container that hold the needle, in their key or somewhere in their value. */
type Trail = ReadonlyMap<Key, Trail | undefined>;

/** What a string becomes. For a mapping's key, `field` holds the key and the result must be a string. */
export type Change = (text: string, field: Field, path: Path) => unknown;

const LEAF: Trail = new Map();

/**
 * Makes a function that rewrites the strings and keys that hold `needle`, keeping their origins. Most objects hold
 * none, and many are shared between clusters, so the search is over plain values and is remembered.
 */
export function rewriterOf(needle: string): (root: Field, change: Change) => Field {
  const trails = new WeakMap<object, Trail | undefined>();

  function trailOf(value: unknown, depth: number): Trail | undefined {
    if (typeof value === 'string') return value.includes(needle) ? LEAF : undefined;
    if (typeof value !== 'object' || value === null) return undefined;
    if (depth > 1) return search(value, depth);
    if (!trails.has(value)) trails.set(value, search(value, depth));
    return trails.get(value);
  }

  function search(container: object, depth: number): Trail | undefined {
    let trail: Map<Key, Trail | undefined> | undefined;
    const visit = (key: Key, child: unknown) => {
      const below = trailOf(child, depth + 1);
      if (below || (typeof key === 'string' && key.includes(needle))) trail = (trail ?? new Map()).set(key, below);
    };
    if (isMapping(container)) for (const key in container) visit(key, container[key]);
    else if (Array.isArray(container)) for (const [index, item] of container.entries()) visit(index, item);
    return trail;
  }

  function follow(field: Field, trail: Trail | undefined, path: Path, change: Change): Field {
    if (!trail) return field;
    if (typeof field.value === 'string') {
      const value = change(field.value, field, path);
      return value === field.value ? field : causedBy(field, value);
    }
    if (Array.isArray(field.value)) {
      const items = field.items();
      const changed = items.map((item, index) => follow(item, trail.get(index), [...path, index], change));
      return changed.every((item, index) => item === items[index]) ? field : listOf(changed, field);
    }
    const entries = [...trail].flatMap(([key, below]): [string, Field][] => {
      const [name, child, childPath] = [String(key), field.at(key), [...path, key]];
      const renamed = name.includes(needle) ? String(change(name, causedBy(child.keyOrigin, name), childPath)) : name;
      const changed = follow(child, below, childPath, change);
      if (renamed === name) return changed === child ? [] : [[name, changed]];
      return [
        [name, causedBy(child, undefined)],
        [renamed, changed],
      ];
    });
    return entries.length ? withEntries(field, entries) : field;
  }

  return (root, change) => follow(root, trailOf(root.value, 0), [], change);
}
