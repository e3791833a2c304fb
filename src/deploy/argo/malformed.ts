import { APPLICATION_SPEC, type Shape, sourcesIn } from '../../kube/argo-application.ts';
import { type Field, isMapping } from '../../model/field.ts';
import { dotted } from '../../model/field-path.ts';
import type { Key } from '../../model/origin.ts';
import { buildFailure, type Failure } from '../../model/rendered.ts';

const EXPECTED = {
  string: 'a string',
  boolean: 'true or false',
  number: 'a number',
  list: 'a list',
  struct: 'a mapping',
  map: 'a mapping',
};

/** Why the API server would refuse an Application with this `spec`. */
export function malformed(spec: Field): Failure[] {
  const failures: Failure[] = [];
  checkTypes(spec, APPLICATION_SPEC, ['spec'], failures);
  if (failures.length) return failures;
  const lacks = (holder: Field, key: string, what: string) =>
    holder.at(key).present ? [] : [buildFailure(`${what} has no ${key}`, holder.keyOrigin)];
  return [
    ...lacks(spec, 'destination', 'the Application'),
    ...sourcesIn(spec).flatMap((source) => lacks(source, 'repoURL', 'this source')),
  ];
}

/** Adds the fields at or below `field` that have the wrong type. */
function checkTypes(field: Field, shape: Shape, path: Key[], failures: Failure[]): void {
  if (!field.present || shape.type === 'any') return;
  if (typeOf(field) !== (shape.type === 'map' ? 'struct' : shape.type)) {
    if (!field.unknown) failures.push(mistyped(field, shape.type, path));
  } else if (shape.item) {
    for (const [index, item] of field.items().entries()) checkTypes(item, shape.item, [...path, index], failures);
  } else if (shape.fields) {
    for (const [key, child] of field.entries()) {
      const inner = shape.fields.get(key);
      if (inner) checkTypes(child, inner, [...path, key], failures);
    }
  }
}

const typeOf = ({ value }: Field): string =>
  Array.isArray(value) ? 'list' : isMapping(value) ? 'struct' : typeof value;

function mistyped(field: Field, expected: keyof typeof EXPECTED, path: Key[]): Failure {
  const hint = expected === 'string' && field.text() !== undefined ? '; quote it' : '';
  return buildFailure(`the Application's ${dotted(path)} must be ${EXPECTED[expected]}${hint}`, field);
}
