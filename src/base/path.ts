/** Paths in a repository are relative to its root, which is `.`, and use `/` on every system. */
import { posix } from 'node:path';

export const { basename, dirname } = posix;

/** What comes from outside the repository lies in its file tree under a top-level name that starts with one of these. */
export const [OUTSIDE_MOUNT, DOWNLOAD_MOUNT] = ['@outside-', '@download-'];
const MOUNT = new RegExp(`^(?:${OUTSIDE_MOUNT}|${DOWNLOAD_MOUNT})[\\da-f]+(?=/|$)`);
export const MOUNTED_PATHS = new RegExp(`(?:${OUTSIDE_MOUNT}|${DOWNLOAD_MOUNT})[\\da-f]+(?:/[\\w./-]*\\w)?`, 'g');

export const mountOf = (path: string): string | undefined => (path[0] === '@' ? MOUNT.exec(path)?.[0] : undefined);

export const isDownloadedPath = (path: string): boolean => path.startsWith(DOWNLOAD_MOUNT);

/** It is relative, and has no empty step, no `.` and no `..`. Most paths are, and normalising is slow. */
export const isNormalPath = (path: string): boolean => !/(?:^|\/)\.{0,2}(?:\/|$)/.test(path);

/** Joins and normalises. The result is `undefined` when it leaves the repository, or the mount that it starts in. */
export function resolvePath(directory: string, ...parts: string[]): string | undefined {
  const joined = directory === '.' && parts.length === 1 ? (parts[0] as string) : [directory, ...parts].join('/');
  const path = isNormalPath(joined) ? joined : posix.join(directory, ...parts).replace(/(.)\/$/, '$1');
  const isOutside = path === '..' || path.startsWith('../') || path.startsWith('/');
  return isOutside || !isUnder(path, mountOf(directory) ?? '.') ? undefined : path;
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

export const isMakefile = (file: string): boolean => /^(GNUmakefile|[Mm]akefile)$|\.mk$/.test(basename(file));
