/**
 * A value that only the cluster or the pipeline knows is carried as a word of lower-case letters and digits. Such a
 * word is valid in a name and passes through kustomize, Helm and templates, so whatever it reaches is unknown too.
 */
const PREFIX = 'unkn0wn';
const WORD = /unkn0wn([0-9a-f]*)z?/gi;

/** `shownAs` is what a message prints in its place, such as `${DOMAIN}`. `tag`, in hexadecimal, tells apart values that are shown alike. */
export const unknownValue = (shownAs: string, tag?: string): string =>
  `${PREFIX}${Buffer.from(shownAs).toString('hex')}${tag ? `00${tag}` : ''}z`;

export const isUnknown = (value: unknown): boolean => typeof value === 'string' && /unkn0wn/i.test(value);

/** Nothing at all is known of it: it could be empty, or a list. */
export const isOpaque = (value: unknown): value is string =>
  typeof value === 'string' && /^unkn0wn[0-9a-f]*z$/i.test(value);

/** `undefined` for a text that is empty or unknown. */
export const ifKnown = (text: string | undefined): string | undefined => (text && !isUnknown(text) ? text : undefined);

export const firstUnknownIn = (text: string): string | undefined => text.match(WORD)?.[0];

export const replaceUnknowns = (text: string, by: string): string => text.replace(WORD, by);

/** Whether two values could be equal in the cluster. */
export const mayEqual = (a: string | undefined, b: string | undefined): boolean =>
  a === b || isUnknown(a) || isUnknown(b);

export const showUnknowns = (text: string): string =>
  text.replace(WORD, (word, hex: string) =>
    /z$/i.test(word) ? Buffer.from(hex, 'hex').toString().replace(/\0.*/s, '') : '…',
  );

/** A copy of plain data for a user to keep. As in JSON, it has no entry that is `undefined`. */
export function withUnknownsShown<Data>(data: Data): Data {
  if (typeof data === 'string') return showUnknowns(data) as Data;
  if (Array.isArray(data)) return data.map(withUnknownsShown) as Data;
  if (typeof data !== 'object' || data === null) return data;
  const entries = Object.entries(data).filter(([, value]) => value !== undefined);
  return Object.fromEntries(entries.map(([key, value]) => [showUnknowns(key), withUnknownsShown(value)])) as Data;
}
