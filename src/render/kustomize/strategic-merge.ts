import { Field, isMapping, typeName } from '../../model/field.ts';
import { startOf } from '../../model/origin.ts';
import { buildFailure } from '../../model/rendered.ts';
import { causedBy, listOf, removeIn, withEntries } from '../../model/write.ts';
import type { AsWritten } from './as-written.ts';
import { mergeItems } from './merge-items.ts';
import type { MergeSchema } from './schema.ts';

const DIRECTIVE = '$patch';
/** The side of a merge that has no such field. Its origin reaches no result. */
const NOTHING = new Field(undefined, startOf('.'));

/**
 * kustomize's strategic merge, which is kyaml's `merge2.Merge`, with its quirks. The result has the value `undefined`
 * if the patch deletes it.
 */
export function strategicMerge(base: Field, patch: Field, schema: MergeSchema | undefined, written: AsWritten): Field {
  if (patch.value === null) return absent(patch);
  // Any patch removes the keys that have no value from the whole object, but keeps those that are written as `null`.
  if (!patch.present && base.value === null) return written.text(base) ? base : absent(base);
  if (base.present && patch.present && nodeKindOf(base.value) !== nodeKindOf(patch.value)) {
    throw buildFailure(`the patch has ${typeName(patch.value)} where the object has ${typeName(base.value)}`, patch);
  }
  const value = patch.value ?? base.value;
  if (isMapping(value)) return mergeMappings(base, patch, schema, written);
  if (Array.isArray(value))
    return schema?.keys ? mergeLists(base, patch, schema, written) : (patch.ifPresent() ?? base);
  if (!patch.present) return base;
  // A new scalar takes over the quotes of the old one, which makes it a string.
  const quoted = typeof patch.value !== 'string' && typeof base.value === 'string' && written.isQuoted(base);
  return quoted ? causedBy(patch, written.text(patch)) : patch;
}

function mergeMappings(base: Field, patch: Field, schema: MergeSchema | undefined, written: AsWritten): Field {
  const directive = directiveOf(patch);
  if (directive === 'delete') return absent(patch);
  const changes = directive ? removeIn(patch, [DIRECTIVE]) : patch;
  const isNew = directive === 'replace' || !base.present;
  const start = isNew ? changes : base;
  const entries: [string, Field][] = [];
  for (const key of keysToVisit(start.value, changes.value, schema)) {
    const before = start.at(key);
    const inner = schema?.fields && Object.hasOwn(schema.fields, key) ? schema.fields[key] : undefined;
    const after = strategicMerge(isNew ? NOTHING : before, isNew ? before : changes.at(key), inner, written);
    if (after !== before) entries.push([key, after]);
  }
  return entries.length ? withEntries(start, entries) : start;
}

/** The keys of the patch, and those of the base that a merge changes even without one: merged lists, and nulls. */
function keysToVisit(base: unknown, patch: unknown, schema: MergeSchema | undefined): string[] {
  const patched = isMapping(patch) ? patch : {};
  const keys = Object.keys(patched);
  if (!isMapping(base)) return keys;
  for (const key in base) {
    if (!Object.hasOwn(patched, key) && (schema?.fields?.[key] || holdsNull(base[key]))) keys.push(key);
  }
  return keys;
}

function mergeLists(base: Field, patch: Field, { keys = [], fields }: MergeSchema, written: AsWritten): Field {
  const marker = patch.items().find((item) => item.at(DIRECTIVE).present && item.entries().length === 1);
  const directive = marker && base.present ? directiveOf(marker) : undefined;
  if (directive === 'delete') return absent(patch);
  const changes = patch.items().filter((item) => !directive || item.value !== marker?.value);
  const replaced = directive === 'replace' || !base.present;
  const before = replaced ? changes : base.items();
  const after = mergeItems(before, changes, keys, (item, change) =>
    strategicMerge(item ?? NOTHING, change ?? NOTHING, { fields }, written),
  );
  if (replaced) return listOf(after, patch);
  return after.length === before.length && after.every((item, at) => item === before[at]) ? base : listOf(after, base);
}

export function directiveOf(patch: Field): string | undefined {
  const directive = patch.at(DIRECTIVE);
  if (directive.value === undefined) return undefined;
  const name = directive.text() ?? '';
  if (['delete', 'replace', 'merge'].includes(name)) return name;
  throw buildFailure('$patch must be delete, replace or merge', directive);
}

const absent = (at: Field): Field => causedBy(at, undefined);

const nodeKindOf = (value: unknown): string => (typeof value === 'object' ? typeName(value) : 'a scalar');

function holdsNull(value: unknown): boolean {
  if (!isMapping(value)) return value === null;
  for (const key in value) if (holdsNull(value[key])) return true;
  return false;
}
