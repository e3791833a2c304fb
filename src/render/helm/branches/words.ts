/** The words that stand in made-up values. They tell what is ours in a template's output. */
import type { Path } from '../../../model/origin.ts';

const WORD = /\bmy-[a-z0-9]+-[12]\b/g;

export const isMadeUp = (text: unknown): boolean => typeof text === 'string' && text.search(WORD) >= 0;

export const wordsIn = (value: unknown): string[] => JSON.stringify(value).replaceAll('\\n', ' ').match(WORD) ?? [];

function wordOf(path: Path, keys: number, number: number): string {
  const named = path.filter((key) => typeof key === 'string' && !isMadeUp(key)).slice(-keys);
  return `my-${
    named
      .join('')
      .toLowerCase()
      .replace(/[^a-z0-9]/g, '')
      .slice(-40) || 'value'
  }-${number}`;
}

export const isSecond = (path: Path): boolean =>
  path.some((key) => key === 1 || (isMadeUp(key) && String(key).endsWith('2')));

export const wordFor = (path: Path): string => wordOf(path, 1, isSecond(path) ? 2 : 1);

/** They tell more of the path, since two values that are printed into one map must not share a key. */
export const keysFor = (path: Path): [string, string] => [wordOf(path, 2, 1), wordOf(path, 2, 2)];

/** The same place in the other entry of a made-up list or map. */
export function twinOf(path: Path): Path | undefined {
  const at = path.findLastIndex((key) => key === 0 || (isMadeUp(key) && String(key).endsWith('1')));
  return at < 0 ? undefined : path.with(at, path[at] === 0 ? 1 : String(path[at]).replace(/1$/, '2'));
}
