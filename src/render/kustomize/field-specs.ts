import { type Field, isMapping, typeName } from '../../model/field.ts';
import { buildFailure } from '../../model/rendered.ts';
import { causedBy, listOf, withEntries } from '../../model/write.ts';
import { checkDepth } from './limits.ts';
import type { Resource } from './resource.ts';

/** Selects objects by group, version and kind. A part that is empty matches every object. */
export interface TypeFilter {
  readonly group: string;
  readonly version: string;
  readonly kind: string;
}

/** A field that a transformer changes. */
export interface FieldSpec extends TypeFilter {
  /** `a/b[]/c`. Lists on the way are entered, and one that is marked with `[]` is never created. */
  readonly path: string;
  readonly segments: readonly string[];
  readonly create: boolean;
}

/** Gives the field itself or what to put in its place. */
export type Change = (field: Field) => Field;

export const selects = (filter: TypeFilter, { group, version, kind }: TypeFilter): boolean =>
  (!filter.kind || filter.kind === kind) &&
  (!filter.group || filter.group === group) &&
  (!filter.version || filter.version === version);

/** Splits at each separator that has no backslash before it. Follows kyaml's `PathSplitter`. */
export const splitPath = (path: string, separator: '/' | '.'): string[] =>
  path
    .split(separator === '/' ? /(?<!\\)\// : /(?<!\\)\./)
    .filter((segment, index) => segment || index)
    .map((segment) => segment.replaceAll(`\\${separator}`, separator));

export const fieldSpec = (type: TypeFilter, path: string, create = false): FieldSpec => ({
  ...type,
  path,
  segments: splitPath(path, '/'),
  create,
});

export const typeFilterIn = (field: Field): TypeFilter => ({
  group: field.at('group').text() ?? '',
  version: field.at('version').text() ?? '',
  kind: field.at('kind').text() ?? '',
});

export const fieldSpecsIn = (list: Field): FieldSpec[] =>
  list.items().map((item) => {
    const spec = fieldSpec(typeFilterIn(item), item.at('path').text() ?? '', item.at('create').boolean());
    checkDepth(spec.segments, item.at('path'));
    return spec;
  });

/**
 * `specs`, and those of `more` that are new. Follows kustomize's `FsSlice.MergeAll`, which takes a spec for a repeat if
 * a narrower one has the same path.
 */
export function mergeSpecs(specs: readonly FieldSpec[], more: readonly FieldSpec[], at: Field): FieldSpec[] {
  const merged = [...specs];
  for (const spec of more) {
    const known = merged.find((other) => other.path === spec.path && selects(spec, other));
    if (!known) merged.push(spec);
    else if (known.create !== spec.create) throw buildFailure(`two field specs for ${spec.path} differ in create`, at);
  }
  return merged;
}

/**
 * Applies `change` to each field that `specs` name, as kustomize's `fieldspec.Filter` does. It sees an absent field
 * only where a spec creates it.
 */
export function changeFields(resource: Resource, specs: readonly FieldSpec[], change: Change): Resource {
  let content: Field = resource.object;
  for (const spec of specs) if (selects(spec, resource.object)) content = changeAlong(content, spec, change);
  return resource.with(content);
}

export function changeAlong(field: Field, spec: FieldSpec, change: Change, depth = 0): Field {
  const segment = spec.segments[depth];
  if (segment === undefined) return change(field);
  if (Array.isArray(field.value)) return mapItems(field, (item) => changeAlong(item, spec, change, depth));
  if (field.present && !isMapping(field.value)) {
    throw buildFailure(`kustomize looks for ${spec.path} here, and finds ${typeName(field.value)} on the way`, field);
  }
  const isList = segment.endsWith('[]');
  const key = isList ? segment.slice(0, -2) : segment;
  const child = field.at(key);
  if (child.value === null && isList) return withEntries(field, [[key, causedBy(child, [])]]);
  const creates = spec.create && !isList;
  if (!creates && (child.value === undefined || (child.value === null && depth < spec.segments.length - 1)))
    return field;
  const changed = changeAlong(child, spec, change, depth + 1);
  if (changed === child) return field;
  // A mapping that is created to hold the new value gets the origin of that value.
  return withEntries(field.present ? field : causedBy(changed, {}), [[key, changed]]);
}

export function mapItems(list: Field, change: Change): Field {
  const items = list.items();
  const changed = items.map((item) => (item.present ? change(item) : item));
  return changed.every((item, index) => item === items[index]) ? list : listOf(changed, list);
}
