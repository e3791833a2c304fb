import { groupBy } from '../base/collections.ts';
import type { DiffSummary, ObjectChange } from './diff.ts';

/** How many differences of each kind are folded away. */
export function noiseIn(objects: readonly ObjectChange[]): DiffSummary['folded'] {
  const kinds = objects.flatMap(({ fields }) => fields.flatMap(({ folded }) => folded ?? []));
  return Object.fromEntries([...groupBy(kinds, String)].map(([noise, { length }]) => [noise, length]));
}
