import { touches } from '../../../model/field-path.ts';
import { nameOf } from '../run/documents.ts';
import type { Rendering } from '../run/rendering.ts';
import type { Instability } from './derivations.ts';

const NAME = ['metadata', 'name'];

/** Each name that holds a stand-in for the clock or chance, with that part spelt as `<time>` or `<random>`. */
export function shownNames({ output }: Rendering, { flipped, blame }: Instability): [string, string][] {
  return output.documents.flatMap((document, index): [string, string][] => {
    const [name, other] = [nameOf(document), nameOf(flipped?.counterparts[index])];
    if (!name || !other || name === other) return [];
    const causes = blame.filter(({ changes }) => changes[index]?.some((path) => touches(path, NAME)));
    const isClock = causes.length > 0 && causes.every(({ call }) => call.source === 'clock');
    return [[name, withDifferenceAs(name, other, isClock ? '<time>' : '<random>')]];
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
