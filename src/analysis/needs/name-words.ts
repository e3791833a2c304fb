/** Names as lists of words. */

export const wordsOf = (name: string): string[] => name.toLowerCase().match(/[a-z0-9]+/g) ?? [];

const padded = (name: string): string => `-${wordsOf(name).join('-')}-`;

/** Whether the words of `part` stand together in `name`. */
export const holdsWords = (name: string, part: string): boolean => padded(name).includes(padded(part));

/** One name has a word or a number more than the other, or they have the same words in another order. */
export function differByWord(a: string, b: string): boolean {
  const [shorter = [], longer = []] = [wordsOf(a), wordsOf(b)].sort((x, y) => x.length - y.length);
  if (longer.length > shorter.length)
    return longer.some((_, index) => longer.toSpliced(index, 1).join() === shorter.join()) || isRunTogether(a, b);
  const [bareA, bareB] = [a, b].map((name) => name.replace(/\d+$/, ''));
  return shorter.toSorted().join() === longer.toSorted().join() || bareA === b || bareB === a;
}

const isRunTogether = (a: string, b: string): boolean => wordsOf(a).join('') === wordsOf(b).join('');

/** The names are equal once each of `words` is left out of at most one of them. */
export function differInWords(a: string, b: string, words: readonly string[]): boolean {
  const [word, ...rest] = words;
  if (word === undefined) return a === b;
  return (
    differInWords(a, b, rest) ||
    without(a, word).some((shorter) => differInWords(shorter, b, rest)) ||
    without(b, word).some((shorter) => differInWords(a, shorter, rest))
  );
}

/** `name` without each one of the places where `word` stands between dashes. */
function without(name: string, word: string): string[] {
  const [whole, wanted] = [`-${name}-`, `-${word}-`];
  const names: string[] = [];
  for (let at = whole.indexOf(wanted); at >= 0; at = whole.indexOf(wanted, at + 1)) {
    names.push((whole.slice(0, at) + whole.slice(at + wanted.length - 1)).slice(1, -1));
  }
  return names;
}
