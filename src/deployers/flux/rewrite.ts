import type { Field, Mapping } from '../../model/field.ts';
import type { Key, Path } from '../../model/origin.ts';
import { causedBy, listOf, withEntries } from '../../model/write.ts';

/** An entry of a container that holds the needle, in its key or somewhere `below`. */
interface Match {
  readonly key: Key;
  readonly below: Matches | undefined;
}

type Matches = readonly Match[];

/** What a string becomes. For a mapping's key, `field` holds the key and the result must be a string. */
export type Change = (text: string, field: Field, path: Path, isKey: boolean) => unknown;

const LEAF: Matches = [];

/**
 * Makes a function that rewrites the strings and keys that match `needle`, keeping their origins. Most objects hold
 * none, and many are shared between clusters, so the search is over plain values and is remembered.
 */
export function rewriterOf(needle: RegExp): (root: Field, change: Change) => Field {
  const remembered = new WeakMap<object, Matches | undefined>();

  function matchesIn(value: unknown, depth: number): Matches | undefined {
    if (typeof value === 'string') return needle.test(value) ? LEAF : undefined;
    if (typeof value !== 'object' || value === null) return undefined;
    if (depth > 1) return search(value, depth);
    if (!remembered.has(value)) remembered.set(value, search(value, depth));
    return remembered.get(value);
  }

  function search(container: object, depth: number): Matches | undefined {
    let matches: Match[] | undefined;
    const isList = Array.isArray(container);
    for (const key in container) {
      const below = matchesIn((container as Mapping)[key], depth + 1);
      if (!below && !needle.test(key)) continue;
      matches ??= [];
      matches.push({ key: isList ? Number(key) : key, below });
    }
    return matches;
  }

  function rewrite(field: Field, matches: Matches | undefined, path: Path, change: Change): Field {
    if (!matches) return field;
    if (typeof field.value === 'string') {
      const value = change(field.value, field, path, false);
      return value === field.value ? field : causedBy(field, value);
    }
    return (Array.isArray(field.value) ? rewriteList : rewriteMapping)(field, matches, path, change);
  }

  function rewriteList(list: Field, matches: Matches, path: Path, change: Change): Field {
    let items: Field[] | undefined;
    for (const { key, below } of matches) {
      const item = list.at(key);
      const changed = rewrite(item, below, [...path, key], change);
      if (changed === item) continue;
      items ??= list.items();
      items[Number(key)] = changed;
    }
    return items ? listOf(items, list) : list;
  }

  function rewriteMapping(mapping: Field, matches: Matches, path: Path, change: Change): Field {
    const entries: [string, Field][] = [];
    for (const { key, below } of matches) {
      const name = String(key);
      const child = mapping.at(key);
      const childPath = [...path, key];
      const renamed = needle.test(name) ? String(change(name, causedBy(child.keyOrigin, name), childPath, true)) : name;
      const changed = rewrite(child, below, childPath, change);
      if (renamed !== name) entries.push([name, causedBy(child, undefined)], [renamed, changed]);
      else if (changed !== child) entries.push([name, changed]);
    }
    return entries.length ? withEntries(mapping, entries) : mapping;
  }

  return (root, change) => rewrite(root, matchesIn(root.value, 0), [], change);
}
