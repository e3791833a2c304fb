/** Go's `net/url`. */
import { CallError, Declined } from '../../errors.ts';
import { fromLatin1, toLatin1 } from './unicode.ts';

export interface Url {
  scheme: string;
  opaque: string;
  /** Escaped, unlike the others. */
  userinfo: string;
  host: string;
  path: string;
  query: string;
  fragment: string;
}

/** The bytes that each part of a URL escapes. */
const ESCAPED = {
  query: /[^\w.~-]/g,
  user: /[^\w.~$&+,;=-]/g,
  host: /[^\w.~!$&'()*+,;=:[\]<>"-]/g,
  path: /[^\w.~$&+,/:;=@-]/g,
  fragment: /[^\w.~$&+,/:;=?@!()*-]/g,
};

const invalid = (part: string): CallError => new CallError(`the ${part} of the URL is not valid`);

const escapePart = (text: string, part: keyof typeof ESCAPED): string =>
  toLatin1(text).replace(ESCAPED[part], (byte) => `%${byte.charCodeAt(0).toString(16).toUpperCase().padStart(2, '0')}`);

export const queryEscape = (text: string): string => escapePart(text, 'query').replaceAll('%20', '+');

function unescapePart(text: string, part: string): string {
  if (/%(?![\da-f]{2})/i.test(text)) throw invalid(part);
  return fromLatin1(toLatin1(text).replace(/%(..)/g, (_, hex) => String.fromCharCode(Number.parseInt(hex, 16))));
}

/** The text before the first `separator`, and that after it if there is one. */
function cut(text: string, separator: string): [string, string?] {
  const at = text.indexOf(separator);
  return at < 0 ? [text] : [text.slice(0, at), text.slice(at + 1)];
}

/** Follows `Parse`. */
export function parseUrl(text: string): Url {
  const [address, fragment = ''] = cut(text, '#');
  if (/[^ -~\x80-\uffff]/.test(address)) throw new CallError('the URL holds a control character');
  const [prefix = '', written = ''] = /^([a-z][a-z\d+.-]*):/i.exec(address) ?? [];
  const [rest, query = ''] = cut(address.slice(prefix.length), '?');
  const scheme = written.toLowerCase();
  const url = {
    scheme,
    opaque: '',
    userinfo: '',
    host: '',
    path: '',
    query,
    fragment: unescapePart(fragment, 'fragment'),
  };
  if (scheme && !rest.startsWith('/')) return { ...url, opaque: rest };
  if (cut(rest, '/')[0].includes(':')) throw invalid('scheme');
  if (!rest.startsWith('//') || (!scheme && rest.startsWith('///')))
    return { ...url, path: unescapePart(rest, 'path') };
  const [authority] = cut(rest.slice(2), '/');
  const at = authority.lastIndexOf('@');
  return {
    ...url,
    userinfo: at < 0 ? '' : parseUserinfo(authority.slice(0, at)),
    path: unescapePart(rest.slice(2 + authority.length), 'path'),
    host: parseHost(authority.slice(at + 1), scheme),
  };
}

function parseUserinfo(text: string): string {
  if (/[^\w.:~!$&'()*+,;=%@-]/.test(text)) throw invalid('user');
  return cut(text, ':')
    .map((part = '') => escapePart(unescapePart(part, 'user'), 'user'))
    .join(':');
}

function parseHost(host: string, scheme: string): string {
  const [, literal] = /^\[([^%]*)\](?::\d*)?$/.exec(host) ?? [];
  if (literal && /^[\da-f:.]+$/i.test(literal) && URL.canParse(`http://[${literal}]`)) return host;
  // Go 1.26 refuses most of these, and earlier releases do not.
  if (host.includes('[')) throw new Declined('a URL with brackets in its host that hold no plain IPv6 address');
  if (host.includes(':') && !/^\d*$/.test(host.slice(host.lastIndexOf(':') + 1))) throw invalid('port');
  if (/[^\w.~!$&'()*+,;=:\]<>"%\x80-\uffff-]|%(?!25)[0-7]/.test(host)) throw invalid('host');
  if (/^https?$/.test(scheme) && host.indexOf(':') !== host.lastIndexOf(':'))
    throw new Declined('a URL with several colons in its host');
  return unescapePart(host, 'host');
}

/** Follows `Hostname`. */
export const hostnameOf = (host: string): string => host.replace(/:\d*$/, '').replace(/^\[(.*)\]$/s, '$1');

/** Follows `String`. */
export function showUrl({ scheme, opaque, userinfo, host, path, query, fragment }: Url, hasUser: boolean): string {
  let text = scheme && `${scheme}:`;
  if (opaque) text += opaque;
  else {
    if (host || hasUser || (scheme && path)) text += `//${hasUser ? `${userinfo}@` : ''}${escapePart(host, 'host')}`;
    const escaped = path === '*' ? path : escapePart(path, 'path');
    if (host && path && !path.startsWith('/')) text += '/';
    if (!text && cut(escaped, '/')[0].includes(':')) text = './';
    text += escaped;
  }
  return text + (query && `?${query}`) + (fragment && `#${escapePart(fragment, 'fragment')}`);
}
