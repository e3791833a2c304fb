import { groupBy } from '../../../base/collections.ts';
import { isMapping } from '../../../model/field.ts';
import type { Path } from '../../../model/origin.ts';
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

/** The paths at which two values differ, as deep as both go. */
export function differences(a: unknown, b: unknown): Path[] {
  if (a === b) return [];
  const areLists = Array.isArray(a) && Array.isArray(b);
  if (!areLists && !(isMapping(a) && isMapping(b))) return [[]];
  const found: Path[] = [];
  for (const key of Object.keys(a).concat(Object.keys(b).filter((other) => !Object.hasOwn(a, other)))) {
    for (const path of differences(Reflect.get(a, key), Reflect.get(b, key)))
      found.push([areLists ? Number(key) : key, ...path]);
  }
  return found;
}
