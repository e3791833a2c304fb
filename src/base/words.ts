export const wordsOf = (name: string): string[] => name.toLowerCase().match(/[a-z\d]+/g) ?? [];

/** Whether the words of `part` stand together in `name`, as `ledger` does in `ledger-db`. */
export const containsWords = (name: string, part: string): boolean =>
  wordsOf(part).length > 0 && `-${wordsOf(name).join('-')}-`.includes(`-${wordsOf(part).join('-')}-`);

/**
 * Whether one name is the other with one more word, anywhere in it. A number does not count as a word, because `db` and
 * `db-2` are meant to be different.
 */
export function differByOneWord(a: string, b: string): boolean {
  const [shorter = [], longer = []] = [wordsOf(a), wordsOf(b)].sort((x, y) => x.length - y.length);
  return longer.some((word, index) => !/^v?\d+$/.test(word) && longer.toSpliced(index, 1).join() === shorter.join());
}
