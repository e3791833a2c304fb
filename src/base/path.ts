/** Paths in a repository are relative to its root, which is `.`, and use `/` on every system. */
import { posix } from 'node:path';

export const { basename, dirname } = posix;

/** Joins and normalises. The result is `undefined` when it leaves the repository. */
export function resolvePath(directory: string, ...parts: string[]): string | undefined {
  const path = posix.join(directory, ...parts).replace(/(.)\/$/, '$1');
  return path === '..' || path.startsWith('../') || path.startsWith('/') ? undefined : path;
}

export const childPath = (directory: string, name: string): string =>
  directory === '.' ? name : `${directory}/${name}`;

/** Whether `path` is `directory` or lies below it. */
export const isUnder = (path: string, directory: string): boolean =>
  directory === '.' || path === directory || (path.startsWith(directory) && path[directory.length] === '/');

export const relativePath = (from: string, to: string): string => posix.relative(`/${from}`, `/${to}`) || '.';

/** The directories that hold `path`, innermost first, ending with the root. */
export function* ancestors(path: string): Generator<string> {
  for (let directory = path; directory !== '.' && directory !== '/'; ) {
    directory = dirname(directory);
    yield directory;
  }
}

/** Every directory that holds one of `files`, at any depth. */
export function directoriesAbove(files: readonly string[]): string[] {
  const parents = new Set(files.map(dirname));
  return [...new Set([...parents].flatMap((directory) => [directory, ...ancestors(directory)]))];
}

export const isYamlFile = (path: string): boolean => path.endsWith('.yaml') || path.endsWith('.yml');
