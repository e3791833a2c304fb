/** Copy-on-write changes to fields. Every transformer writes through these, and so cannot lose an origin. */
import { Field, isMapping, writtenOrigins } from './field.ts';
import type { Key, Origin, Path } from './origin.ts';

/** A computed value that is blamed on `cause`. */
export const causedBy = (cause: Field | Origin, value: unknown): Field =>
  cause instanceof Field ? cause.withValue(value) : new Field(value, cause);

export function listOf(items: readonly Field[], at: Field | Origin): Field {
  const list = items.map((item) => item.value);
  const base = at instanceof Field && Array.isArray(at.value) ? at : undefined;
  const isInPlace = base && items.every((item, index) => item.standsAt(base, index));
  const origins = isInPlace
    ? writtenOrigins.get(base.value as object)
    : new Map(items.map((item, index) => [index, item.origin]));
  if (origins) writtenOrigins.set(list, origins);
  return causedBy(at, list);
}

export function mappingOf(entries: Iterable<readonly [string, Field]>, at: Field | Origin): Field {
  return withEntries(causedBy(at, {}), entries);
}

/** `mapping` with these entries set. An entry whose value is `undefined` is removed. */
export function withEntries(mapping: Field, entries: Iterable<readonly [string, Field]>): Field {
  const before = isMapping(mapping.value) ? mapping.value : {};
  const copy: Record<string, unknown> = { ...before };
  const inherited = writtenOrigins.get(before);
  let moved: Map<Key, Origin> | undefined;
  for (const [key, field] of entries) {
    if (!field.standsAt(mapping, key)) {
      moved ??= new Map(inherited);
      moved.set(key, field.origin);
    }
    if (field.value === undefined) delete copy[key];
    else if (key === '__proto__')
      Object.defineProperty(copy, key, { value: field.value, enumerable: true, configurable: true });
    else copy[key] = field.value;
  }
  const origins = moved ?? inherited;
  if (origins) writtenOrigins.set(copy, origins);
  return causedBy(mapping, copy);
}

/** `root` with `field` at `path`. Missing mappings on the way are made. */
export function setIn(root: Field, path: Path, field: Field): Field {
  const key = path[0];
  if (key === undefined) return field;
  const child = setIn(root.at(key), path.slice(1), field);
  if (typeof key === 'string') return withEntries(root, [[key, child]]);
  return listOf(root.items().toSpliced(key, 1, ...(child.value === undefined ? [] : [child])), root);
}

export function removeIn(root: Field, path: Path): Field {
  const old = root.at(...path);
  return old.value === undefined ? root : setIn(root, path, causedBy(old, undefined));
}

/** `root` with each string replaced by what `change` gives for it, if anything. Unchanged parts are shared. */
export function mapStrings(root: Field, change: (text: string, field: Field) => Field | undefined): Field {
  if (typeof root.value === 'string') return change(root.value, root) ?? root;
  if (Array.isArray(root.value)) {
    const items = root.items();
    const mapped = items.map((item) => mapStrings(item, change));
    return mapped.every((item, index) => item === items[index]) ? root : listOf(mapped, root);
  }
  const changed = root.entries().flatMap(([key, child]) => {
    const mapped = mapStrings(child, change);
    return mapped === child ? [] : [[key, mapped] as const];
  });
  return changed.length ? withEntries(root, changed) : root;
}

/** RFC 7386: mappings merge, null deletes, and anything else replaces. */
export function mergePatch(base: Field, patch: Field): Field {
  if (!isMapping(patch.value)) return patch;
  const merged = patch.entries().map(([key, field]) => {
    return [key, field.value === null ? causedBy(field, undefined) : mergePatch(base.at(key), field)] as const;
  });
  return withEntries(isMapping(base.value) ? base : causedBy(patch, {}), merged);
}
