export const fromBase64 = (text: string): string => Buffer.from(text, 'base64').toString();

export const toBase64 = (text: string): string => Buffer.from(text).toString('base64');

export const cutAt = (text: string, length: number): string =>
  text.length > length ? `${text.slice(0, length)}…` : text;

/** A list of no more than `limit` entries. If it is cut short, the last one counts the rest: `3 more`. */
export const atMost = (names: readonly string[], limit: number): readonly string[] =>
  names.length > limit ? [...names.slice(0, limit - 1), `${names.length - limit + 1} more`] : names;

/** What Go's `Atoi` accepts. */
export const isInteger = (text: string): boolean => /^[-+]?\d{1,18}$/.test(text);

/** A character as JSON spells it out: `\u003c`. */
export const unicodeEscape = (character: string): string =>
  `\\u${character.charCodeAt(0).toString(16).padStart(4, '0')}`;

/** What a sticky pattern matches at `offset`, or the empty string. */
export function matchAt(sticky: RegExp, text: string, offset: number): string {
  sticky.lastIndex = offset;
  return sticky.exec(text)?.[0] ?? '';
}

export function isJson(text: string): boolean {
  try {
    JSON.parse(text);
    return true;
  } catch {
    return false;
  }
}
