/** Works out which field an unknown one was meant to be. */

import { editDistance, nearest } from '../../base/spelling.ts';
import { OBJECT_META } from '../../kube/schema/bundled.ts';
import { checkValue } from '../../kube/schema/check.ts';
import type { LocatedValue } from '../../kube/schema/faults.ts';
import type { Schema } from '../../kube/schema/schema.ts';
import { type Field, isMapping } from '../../model/field.ts';
import type { Path } from '../../model/origin.ts';

export interface Meant {
  readonly path: Path;
  /**
   * How the field was found. Only a `slip` is sure enough for a safe fix, and a `likeness` does not even show that the
   * field is wrong.
   */
  readonly by: 'slip' | 'spelling' | 'place' | 'words' | 'likeness';
}

/** A mapping of the object, whether or not it is written. */
interface Holder {
  readonly path: Path;
  readonly schema: Schema;
  readonly field: Field;
}

/** In steps up and down the object. `env` on a Deployment's `spec` is three from its container. */
const MAX_DISTANCE = 3;

/**
 * The field that an unknown one was meant to be. It is given the unknown field's path and value, and the schema of the
 * mapping that holds it.
 */
export function meantBy(object: Field, root: Schema, { path, value, schema }: LocatedValue): Meant | undefined {
  const key = String(path.at(-1));
  const holder = { path: path.slice(0, -1), schema, field: object.at(...path.slice(0, -1)) };
  const sibling = (name: string | undefined, by: Meant['by']) =>
    name ? { path: [...holder.path, name], by } : undefined;
  const fitting = schema.names.filter((name) => fits(value, schema.property(name)));
  const free = fitting.filter((name) => !holder.field.at(name).present);
  const slips = fitting.filter((name) => key.length > 3 && editDistance(bare(name), bare(key)) === 1);
  const home = homeOf(key, value, ancestorsOf(object, root, holder));
  const placeIn = (found: Holder | undefined): Meant | undefined =>
    found && { path: [...found.path, key], by: 'place' };
  return (
    sibling(
      schema.names.find((name) => bare(name) === bare(key)),
      'slip',
    ) ??
    placeIn(home?.field.present ? home : undefined) ??
    sibling(only(slips), 'slip') ??
    sibling(nearest(key, fitting, key.length > 5 ? 2 : 1), 'spelling') ??
    sibling(
      free.find((name) => differsByWords(key, name, schema)),
      'words',
    ) ??
    placeIn(home) ??
    sibling(only(free.filter((name) => wordsOf(name).some((word) => wordsOf(key).includes(word)))), 'likeness')
  );
}

const only = (names: readonly string[]): string | undefined => (names.length === 1 ? names[0] : undefined);
const bare = (name: string): string => name.replace(/[-_ ]/g, '').toLowerCase();
const wordsOf = (name: string): string[] => name.split(/(?<=[a-z])(?=[A-Z])|[-_]/).map(bare);

/**
 * Whether `key` is part of `name`, as `name` is of `secretName`. A longer key may be a new field that the schema lacks,
 * so it counts only if `name` is needed.
 */
function differsByWords(key: string, name: string, holder: Schema): boolean {
  const isPartOf = (part: string, whole: string) => wordsOf(part).every((word) => wordsOf(whole).includes(word));
  return isPartOf(key, name) || (isPartOf(name, key) && (name === 'name' || holder.required.includes(name)));
}

/** It has the right type, and if it is a mapping, at least one of the right fields. */
function fits(value: unknown, schema: Schema | undefined): boolean {
  if (!schema) return false;
  const { faults } = checkValue(value, schema);
  const strangers = faults.filter(({ is, path }) => is === 'unknown' && path.length === 1).length;
  const isAlien = isMapping(value) && strangers > 0 && strangers === Object.keys(value).length;
  return !isAlien && !faults.some(({ is, path }) => is === 'type' && path.every((key) => typeof key === 'number'));
}

/** The holder and the mappings around it, innermost first. */
function ancestorsOf(object: Field, root: Schema, holder: Holder): Holder[] {
  const outer = holder.path.flatMap((_, length) => {
    const path = holder.path.slice(0, length);
    const schema = root.at(...path);
    return schema?.names.length || !length ? [{ path, schema: schema ?? root, field: object.at(...path) }] : [];
  });
  return [holder, ...outer.reverse()];
}

/** The nearest mapping that has such a field. Among equals, one that is written comes first. */
function homeOf(key: string, value: unknown, ancestors: readonly Holder[]): Holder | undefined {
  // A list or mapping can be merged with one that is there already.
  const takes = ({ schema, field }: Holder) =>
    fits(value, schema.property(key)) &&
    (typeof value === 'object' || !field.at(key).present || field.at(key).value === value);
  // A pod and its containers each have a `securityContext`, with different fields.
  const isNamesake = ({ path }: Holder) => path.at(-1) === ancestors[0]?.path.at(-1);
  let ring = ancestors.slice(0, 1);
  for (let distance = 1; distance <= MAX_DISTANCE; distance++) {
    ring = [...ring.flatMap(childrenOf), ...ancestors.slice(distance, distance + 1)];
    const homes = ring.filter(takes);
    const home =
      homes.find(({ field }) => field.present) ?? homes.find((each) => distance < MAX_DISTANCE || isNamesake(each));
    if (home) return home;
  }
  return undefined;
}

/** The mappings one step down from one that is written. A list leads to its first item. */
function childrenOf({ path, schema, field }: Holder): Holder[] {
  if (!field.present) return [];
  const metadata = path.length ? [] : [{ path: ['metadata'], schema: OBJECT_META, field: field.at('metadata') }];
  const children = schema.names.flatMap((name) => {
    const steps = field.at(name).items().length ? [name, 0] : [name];
    const child = schema.at(...steps);
    return child?.names.length ? [{ path: [...path, ...steps], schema: child, field: field.at(...steps) }] : [];
  });
  return [...metadata, ...children];
}
