import { atMost } from '../../base/text.ts';
import type { KubeObject } from '../../model/object.ts';

const MAX_NAMED = 4;

/** The titles of the first few objects, and a count of the rest. */
export function someTitles(objects: readonly KubeObject[]): readonly string[] {
  const titles = objects.map(({ shortTitle }) => shortTitle);
  return atMost(titles, MAX_NAMED);
}
