import { touches } from '../../../model/field-path.ts';
import { nameOf } from '../release/documents.ts';
import type { Rendering } from '../release/rendering.ts';
import { describe, type Instability } from './derivations.ts';

const NAME = ['metadata', 'name'];

/** Each name that holds a stand-in for the clock or chance, with that part spelt as `<time>` or `<random>`. */
export function shownNames({ documents }: Rendering, { flipped, fields }: Instability): [string, string][] {
  return documents.flatMap((document, index): [string, string][] => {
    const [name, other] = [nameOf(document), nameOf(flipped?.counterparts[index])];
    if (!name || !other || name === other) return [];
    const { source } = describe(fields[index]?.filter(({ path }) => touches(path, NAME)) ?? []);
    return [[name, withDifferenceAs(name, other, source === 'clock' ? '<time>' : '<random>')]];
  });
}

/**
 * `name` with a placeholder for the part that differs from `other`. Digits next to that part belong to it: two years
 * differ, though both start with 20.
 */
function withDifferenceAs(name: string, other: string, placeholder: string): string {
  const shortest = Math.min(name.length, other.length);
  let [start, end] = [0, 0];
  while (start < shortest && name[start] === other[start]) start++;
  while (start + end < shortest && name.at(-1 - end) === other.at(-1 - end)) end++;
  while (/\d/.test(name.charAt(start - 1))) start--;
  return name.slice(0, start) + placeholder + name.slice(name.length - end).replace(/^\d+/, '');
}
