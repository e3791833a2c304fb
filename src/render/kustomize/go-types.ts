/**
 * Decodes YAML as kustomize decodes it into Go structs. Unlike a check against a schema, that changes the value: field
 * names match in any case, and a lenient read drops unknown fields and turns numbers and booleans into strings.
 */
import { nearest, onlySlipOf } from '../../base/spelling.ts';
import { type Field, isMapping, typeName } from '../../model/field.ts';
import { buildFailure } from '../../model/rendered.ts';
import { causedBy, listOf, withEntries } from '../../model/write.ts';

/** The Go type that some YAML is decoded into. `strings` is a mapping of strings, and `[T]` a list of `T`. */
export type GoType = 'string' | 'number' | 'boolean' | 'strings' | 'any' | readonly [GoType] | Struct;
export interface Struct {
  readonly [field: string]: GoType;
}

/**
 * `strict` refuses an unknown field, and a number or boolean where a string belongs. `lenient` drops the field and
 * converts the scalar. With `spell` it is lenient too, and that may give the scalar's text.
 */
export type Strictness = 'strict' | 'lenient' | { spell(scalar: Field): string | undefined };

/** `field` as Go decodes it, with field names in their usual case. Throws a `Failure` where Go would refuse it. */
export function conform(field: Field, goType: GoType, strictness: Strictness, name: string): Field {
  if (!field.present || goType === 'any') return field;
  if (goType === 'string' || goType === 'number' || goType === 'boolean') {
    return conformScalar(field, goType, strictness, name);
  }
  if (isList(goType)) {
    if (!Array.isArray(field.value)) throw mismatch(field, name, 'a list');
    const items = field.items().map((item) => conform(item, goType[0], strictness, `an entry of ${name}`));
    return field.value.every((value, index) => value === items[index]?.value) ? field : listOf(items, field);
  }
  if (!isMapping(field.value)) throw mismatch(field, name, 'a mapping');
  const changes = field.entries().flatMap(([key, child]) => conformEntry(key, child, goType, strictness));
  return changes.length ? withEntries(field, changes) : field;
}

function conformEntry(
  key: string,
  child: Field,
  goType: Struct | 'strings',
  strictness: Strictness,
): [string, Field][] {
  const usual = goType === 'strings' ? key : usualName(key, goType);
  const removal: [string, Field] = [key, causedBy(child, undefined)];
  if (usual === undefined) {
    if (strictness !== 'strict') return [removal];
    const meant = nearest(key, Object.keys(goType));
    const typo = { written: key, meant: onlySlipOf(key, Object.keys(goType)), mayDelete: /^patch/.test(meant ?? '') };
    throw buildFailure(
      `kustomize knows no field ${key}${meant ? `; did you mean ${meant}?` : ''}`,
      child.keyOrigin,
      typo,
    );
  }
  const conformed = conform(child, goType === 'strings' ? 'string' : (goType[usual] ?? 'any'), strictness, usual);
  if (usual !== key) return [removal, [usual, conformed]];
  return conformed === child ? [] : [[key, conformed]];
}

function conformScalar(field: Field, type: string, strictness: Strictness, name: string): Field {
  if (typeof field.value === type) return field;
  const text = type === 'string' ? field.text() : undefined;
  if (text === undefined) throw mismatch(field, name, `a ${type}`);
  if (strictness === 'lenient') return causedBy(field, text);
  if (strictness !== 'strict') return causedBy(field, strictness.spell(field) ?? text);
  throw buildFailure(`${name} must be a string, but YAML reads this as ${typeName(field.value)}; quote it`, field);
}

export const usualName = (key: string, struct: Struct): string | undefined =>
  Object.hasOwn(struct, key) ? key : Object.keys(struct).find((name) => name.toLowerCase() === key.toLowerCase());

export const isList = (goType: GoType): goType is readonly [GoType] => Array.isArray(goType);

const mismatch = (field: Field, name: string, wanted: string) =>
  buildFailure(`${name} must be ${wanted}, not ${typeName(field.value)}`, field);
