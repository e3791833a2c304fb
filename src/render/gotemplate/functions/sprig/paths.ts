/** Go's `path`, and URLs. The `os` functions are as on Linux and macOS. */
import { posix } from 'node:path';
import { CallError } from '../../errors.ts';
import { type Call, fn } from '../../function.ts';
import { dictOf, type GoFunction, type GoMap } from '../../values.ts';
import { slow } from '../charges.ts';
import { hostnameOf, parseUrl, showUrl } from '../go/url.ts';

function cleanPath(path: string): string {
  const isRooted = path.startsWith('/');
  const names: string[] = [];
  for (const name of path.split('/')) {
    if (name === '' || name === '.') continue;
    if (name === '..' && names.length && names.at(-1) !== '..') names.pop();
    else if (name !== '..' || !isRooted) names.push(name);
  }
  return (isRooted ? '/' : '') + names.join('/') || '.';
}

const base = fn(['string'], (path) => (path ? posix.basename(path) || '/' : '.'));
const clean = slow(fn(['string'], cleanPath));
const dir = slow(fn(['string'], (path) => cleanPath(path.slice(0, path.lastIndexOf('/') + 1))));
const ext = fn(['string'], (path) =>
  path.lastIndexOf('.') > path.lastIndexOf('/') ? path.slice(path.lastIndexOf('.')) : '',
);
const isAbs = fn(['string'], (path) => path.startsWith('/'));

function urlParse(text: string): GoMap {
  const url = parseUrl(text);
  return dictOf({ ...url, hostname: hostnameOf(url.host) });
}

function urlJoin({ entries }: GoMap, call: Call): string {
  const part = (key: string) => {
    const value = entries.has(key) ? entries.get(key) : '';
    if (typeof value !== 'string') throw new CallError(`the ${key} is not a string`);
    call.spend(value.length);
    return value;
  };
  const [scheme, host, path] = [part('scheme'), part('host'), part('path')];
  const [query, opaque, fragment, user] = [part('query'), part('opaque'), part('fragment'), part('userinfo')];
  // Sprig reads the user as part of a URL, in which a `/`, `?` or `#` ends the authority early.
  const { userinfo } = parseUrl(`proto://${user}@host`);
  const hasUser = user !== '' && /^[^/?#]*@/.test(`${user}@`);
  return showUrl({ scheme, host, path, query, opaque, fragment, userinfo }, hasUser);
}

export const PATHS: Readonly<Record<string, GoFunction>> = {
  base,
  clean,
  dir,
  ext,
  isAbs,
  osBase: base,
  osClean: clean,
  osDir: dir,
  osExt: ext,
  osIsAbs: isAbs,
  urlParse: slow(fn(['string'], urlParse)),
  urlJoin: fn(['dict'], urlJoin),
};
