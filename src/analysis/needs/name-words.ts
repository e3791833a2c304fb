/** Names that differ in whole words. */
import { wordsOf } from '../../base/words.ts';

/** One name has a word or a number more than the other, or they have the same words in another order. */
export function areWordVariants(a: string, b: string): boolean {
  const [shorter, longer] = a.length < b.length ? [a, b] : [b, a];
  if (shorter.length < longer.length && longer.replace(/\d+$/, '') === shorter) return true;
  const [few, many] = [wordsOf(shorter), wordsOf(longer)];
  if (few.join('') === many.join('')) return true;
  if (many.length === few.length + 1) return many.some((_, index) => many.toSpliced(index, 1).join() === few.join());
  return a.length === b.length && few.toSorted().join() === many.toSorted().join();
}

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
