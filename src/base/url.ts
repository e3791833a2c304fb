/** A Git URL without scheme, user, port, case or `.git`, and with `/` after the host. */
export const normalizeUrl = (url: string): string =>
  url
    .trim()
    .toLowerCase()
    .replace(/^[a-z+]+:\/\//, '')
    .replace(/^[^/@]+@/, '')
    .replace(/^([^/:]+):(\d+\/)?\/?/, '$1/')
    .replace(/(\.git)?\/*$/, '');

export const withoutLogin = (url: string): string => url.replace(/\/\/[^/@]*@/, '//');
