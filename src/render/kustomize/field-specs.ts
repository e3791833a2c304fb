import { type Field, isMapping, typeName } from '../../model/field.ts';
import { buildFailure } from '../../model/rendered.ts';
import { causedBy, listOf, withEntries } from '../../model/write.ts';
import { checkDepth } from './limits.ts';
import type { Resource } from './resource.ts';

/** An empty part matches any. */
export interface TypeFilter {
  readonly group: string;
  readonly version: string;
  readonly kind: string;
}

/** A field that a transformer changes. */
export interface FieldSpec extends TypeFilter {
  /** `a/b[]/c`. Lists on the way are entered, and one that is marked with `[]` is never created. */
  readonly path: string;
  readonly steps: readonly string[];
  readonly create: boolean;
}

/** Gives the field itself or what to put in its place. */
export type Change = (field: Field) => Field;

export const selects = (filter: TypeFilter, { group, version, kind }: TypeFilter): boolean =>
  (!filter.kind || filter.kind === kind) &&
  (!filter.group || filter.group === group) &&
  (!filter.version || filter.version === version);

/** Splits at each separator that has no backslash before it. */
export const splitPath = (path: string, separator: '/' | '.'): string[] =>
  path
    .split(separator === '/' ? /(?<!\\)\// : /(?<!\\)\./)
    .filter((step, index) => step || index)
    .map((step) => step.replaceAll(`\\${separator}`, separator));

export const fieldSpec = (type: TypeFilter, path: string, create = false): FieldSpec => ({
  ...type,
  path,
  steps: splitPath(path, '/'),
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
    checkDepth(spec.steps, item.at('path'));
    return spec;
  });

/** `specs` and those of `more` that are new. kustomize takes a spec for a repeat of any narrower one with its path. */
export function mergeSpecs(specs: readonly FieldSpec[], more: readonly FieldSpec[], at: Field): FieldSpec[] {
  const merged = [...specs];
  for (const spec of more) {
    const known = merged.find((other) => other.path === spec.path && selects(spec, other));
    if (!known) merged.push(spec);
    else if (known.create !== spec.create) throw buildFailure(`two field specs for ${spec.path} differ in create`, at);
  }
  return merged;
}

/** Applies `change` to each field that `specs` name. It sees an absent field only where a spec creates it. */
export function changeFields(resource: Resource, specs: readonly FieldSpec[], change: Change): Resource {
  let content: Field = resource.object;
  for (const spec of specs) if (selects(spec, resource.object)) content = changeAlong(content, spec, change);
  return resource.with(content);
}

export function changeAlong(field: Field, spec: FieldSpec, change: Change, depth = 0): Field {
  const step = spec.steps[depth];
  if (step === undefined) return change(field);
  if (Array.isArray(field.value)) return mapItems(field, (item) => changeAlong(item, spec, change, depth));
  if (field.present && !isMapping(field.value)) {
    throw buildFailure(`kustomize looks for ${spec.path} here, and finds ${typeName(field.value)} on the way`, field);
  }
  const isList = step.endsWith('[]');
  const key = isList ? step.slice(0, -2) : step;
  const child = field.at(key);
  if (child.value === null && isList) return withEntries(field, [[key, causedBy(child, [])]]);
  const creates = spec.create && !isList;
  if (!creates && (child.value === undefined || (child.value === null && depth < spec.steps.length - 1))) return field;
  const changed = changeAlong(child, spec, change, depth + 1);
  if (changed === child) return field;
  // What is made on the way is blamed on what it is made for.
  return withEntries(field.present ? field : causedBy(changed, {}), [[key, changed]]);
}

export function mapItems(list: Field, change: Change): Field {
  const items = list.items();
  const changed = items.map((item) => (item.present ? change(item) : item));
  return changed.every((item, index) => item === items[index]) ? list : listOf(changed, list);
}
