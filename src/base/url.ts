import { memoizeText } from './collections.ts';

/**
 * A Git URL without scheme, user, port, case or `.git`, and with `/` after the host, so that two spellings of one
 * repository are equal. URL parsers do not fit: the text may lack a scheme or hold a variable, and must never be refused.
 */
export const normalizeUrl = memoizeText((url) =>
  url
    .trim()
    .toLowerCase()
    .replace(/^[a-z+]+:\/\//, '')
    .replace(/^[^/@]+@/, '')
    .replace(/^([^/:]+):(\d+\/)?\/?/, '$1/')
    .replace(/(?<!\/)\/+$/, '')
    .replace(/\.git$/, ''),
);

/** A URL that is safe to show, because its user name and password are gone. */
export const withoutLogin = (url: string): string => url.replace(/\/\/[^/]*@/, '//');

/** The same without its query, which may be a token. */
export const shownUrl = (url: string): string => withoutLogin(url).replace(/\?.*/s, '');
