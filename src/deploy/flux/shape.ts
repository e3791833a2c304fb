/** Checks the fields of a Flux object that synclint reads, as the API server would. It is not a whole schema. */

import { type Field, isMapping } from '../../model/field.ts';
import { buildFailure, type Failure } from '../../model/rendered.ts';

/** Adds to `failures` what is wrong with a field that is present. `name` is its path, for messages. */
export type Shape = (field: Field, name: string, failures: Failure[]) => void;

export function malformed(field: Field, name: string, shape: Shape): Failure[] {
  const failures: Failure[] = [];
  visit(field, name, shape, failures);
  return failures;
}

function visit(field: Field, name: string, shape: Shape, failures: Failure[]): void {
  if (field.present && !field.unknown) shape(field, name, failures);
}

const expecting =
  (wanted: string, accepts: (value: unknown) => boolean): Shape =>
  (field, name, failures) => {
    if (!accepts(field.value)) failures.push(buildFailure(`${name} must be ${wanted}, not ${describe(field)}`, field));
  };

function describe({ value }: Field): string {
  if (typeof value === 'object') return Array.isArray(value) ? 'a list' : 'a mapping';
  return typeof value === 'string' ? JSON.stringify(value.slice(0, 40)) : `the ${typeof value} ${value}`;
}

export const text = expecting('a string', (value) => typeof value === 'string');
export const flag = expecting('true or false', (value) => typeof value === 'boolean');
export const mapping = expecting('a mapping', isMapping);
const list = expecting('a list', Array.isArray);

export const duration = expecting(
  'a duration such as 10m or 1h30m',
  (value) => typeof value === 'string' && /^(\d+(\.\d+)?(ms|s|m|h))+$/.test(value),
);

export const oneOf = (...words: string[]): Shape =>
  expecting(`one of ${words.join(', ')}`, (value) => words.some((word) => word === value));

export const each =
  (item: Shape): Shape =>
  (field, name, failures) => {
    list(field, name, failures);
    for (const [index, child] of field.items().entries()) visit(child, `${name}[${index}]`, item, failures);
  };

export const strings: Shape = (field, name, failures) => {
  mapping(field, name, failures);
  for (const [key, child] of field.entries()) visit(child, `${name}.${key}`, text, failures);
};

export function fields(shapes: Readonly<Record<string, Shape>>, ...required: string[]): Shape {
  const entries = Object.entries(shapes);
  return (field, name, failures) => {
    const { value } = field;
    if (!isMapping(value)) return mapping(field, name, failures);
    for (const key of required) {
      if (!field.at(key).present) failures.push(buildFailure(`${name} has no ${key}`, field.at(key)));
    }
    for (const [key, shape] of entries) {
      if (value[key] !== undefined) visit(field.at(key), `${name}.${key}`, shape, failures);
    }
  };
}
