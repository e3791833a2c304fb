import { groupBy } from '../../../base/collections.ts';
import { differences } from '../../../model/differences.ts';
import { Field, isMapping } from '../../../model/field.ts';
import { type Path, startOf } from '../../../model/origin.ts';
import type { Document } from './output.ts';

export const kindOf = ({ value }: Document): unknown => (isMapping(value) ? value.kind : undefined);

export const nameOf = (document: Document | undefined): string | undefined => {
  const name = valueAt(document?.value, ['metadata', 'name']);
  return typeof name === 'string' ? name : undefined;
};

export function valueAt(value: unknown, path: Path): unknown {
  return path.reduce(
    (parent, key) => (typeof parent === 'object' && parent ? Reflect.get(parent, key) : undefined),
    value,
  );
}

/** For each of `documents`, the same one among `others`: of one template and kind, by name and then by order. */
export function counterparts<D extends Document>(
  documents: readonly Document[],
  others: readonly D[],
): (D | undefined)[] {
  const groupOf = (document: Document) => `${document.source}\0${kindOf(document)}`;
  const idOf = (document: Document) => `${groupOf(document)}\0${nameOf(document)}`;
  const byName = groupBy(others, idOf);
  const namesakes = documents.map((document) => byName.get(idOf(document))?.shift());
  const taken = new Set(namesakes);
  const left = groupBy(
    others.filter((other) => !taken.has(other)),
    groupOf,
  );
  return documents.map((document, index) => namesakes[index] ?? left.get(groupOf(document))?.shift());
}

/** Only paths are asked of a comparison here, so the values need no real origin. */
const NOWHERE = startOf('.');

/** The paths at which `other` differs from `value`, as deep as both go, in the order of the keys of `value`. */
export const differingPaths = (value: unknown, other: unknown): Path[] =>
  differences({ path: [], before: new Field(other, NOWHERE), after: new Field(value, NOWHERE) }).map(
    ({ path }) => path,
  );
