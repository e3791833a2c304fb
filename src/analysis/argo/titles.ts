import type { KubeObject } from '../../model/object.ts';

const MOST_NAMED = 3;

/** The titles of the first few objects, and a count of the rest. */
export function someTitles(objects: readonly KubeObject[]): string[] {
  const titles = objects.map(({ shortTitle }) => shortTitle);
  const rest = titles.length - MOST_NAMED;
  return rest > 1 ? [...titles.slice(0, MOST_NAMED), `${rest} more`] : titles;
}
