const wordsOf = (text: string): string =>
  `-${text.toLowerCase().replace(/[^a-z0-9]+/g, '-')}-`.replace(/-v(?=\d)/g, '-');

/** Whether the text has the version as whole words, with any punctuation: `migrate-1-4-2` holds `v1.4.2`. */
export const holdsVersion = (text: string, version: string): boolean => wordsOf(text).includes(wordsOf(version));
