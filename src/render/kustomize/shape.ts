import { nearest } from '../../base/spelling.ts';
import { type Field, isMapping, typeName } from '../../model/field.ts';
import { buildFailure } from '../../model/rendered.ts';
import { causedBy, listOf, withEntries } from '../../model/write.ts';

/** The Go type that some YAML is decoded into. `strings` is a mapping of strings, and `[shape]` a list. */
export type Shape = 'string' | 'number' | 'boolean' | 'strings' | 'any' | readonly [Shape] | Struct;
export interface Struct {
  readonly [field: string]: Shape;
}

/** `strict` refuses unknown fields, and numbers and booleans as strings. `lenient` drops the one and converts the other. */
export type Strictness = 'strict' | 'lenient';

/** `field` as Go decodes it, with field names in their usual case. Throws a `Failure` where Go would refuse it. */
export function conform(field: Field, shape: Shape, strictness: Strictness, name: string): Field {
  if (!field.present || shape === 'any') return field;
  if (shape === 'string' || shape === 'number' || shape === 'boolean') {
    return conformScalar(field, shape, strictness, name);
  }
  if (isList(shape)) {
    if (!Array.isArray(field.value)) throw mismatch(field, name, 'a list');
    const items = field.items().map((item) => conform(item, shape[0], strictness, `an entry of ${name}`));
    return field.value.every((value, index) => value === items[index]?.value) ? field : listOf(items, field);
  }
  if (!isMapping(field.value)) throw mismatch(field, name, 'a mapping');
  const changes = field.entries().flatMap(([key, child]) => conformEntry(key, child, shape, strictness));
  return changes.length ? withEntries(field, changes) : field;
}

function conformEntry(key: string, child: Field, shape: Struct | 'strings', strictness: Strictness): [string, Field][] {
  const usual = shape === 'strings' ? key : usualName(key, shape);
  const removal: [string, Field] = [key, causedBy(child, undefined)];
  if (usual === undefined) {
    if (strictness === 'lenient') return [removal];
    const meant = nearest(key, Object.keys(shape));
    throw buildFailure(`kustomize knows no field ${key}${meant ? `; did you mean ${meant}?` : ''}`, child.keyOrigin);
  }
  const conformed = conform(child, shape === 'strings' ? 'string' : (shape[usual] ?? 'any'), strictness, usual);
  if (usual !== key) return [removal, [usual, conformed]];
  return conformed === child ? [] : [[key, conformed]];
}

function conformScalar(field: Field, type: string, strictness: Strictness, name: string): Field {
  if (typeof field.value === type) return field;
  const text = type === 'string' ? field.text() : undefined;
  if (text === undefined) throw mismatch(field, name, `a ${type}`);
  if (strictness === 'lenient') return causedBy(field, text);
  throw buildFailure(`${name} must be a string, but YAML reads this as ${typeName(field.value)}; quote it`, field);
}

export const usualName = (key: string, struct: Struct): string | undefined =>
  Object.hasOwn(struct, key) ? key : Object.keys(struct).find((name) => name.toLowerCase() === key.toLowerCase());

export const isList = (shape: Shape): shape is readonly [Shape] => Array.isArray(shape);

const mismatch = (field: Field, name: string, wanted: string) =>
  buildFailure(`${name} must be ${wanted}, not ${typeName(field.value)}`, field);
