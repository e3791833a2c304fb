/** Files that the user names on the command line. Unlike the repository's, they may lie anywhere. */
import { existsSync, mkdirSync, readFileSync, realpathSync, statSync, writeFileSync } from 'node:fs';
import { dirname, resolve } from 'node:path';
import { pathWithin, realPathOf } from './disk-tree.ts';
import { causeOf, UsageError } from './errors.ts';
import { gitRootOf } from './git.ts';

export interface Target {
  /** Absolute, without symbolic links. */
  readonly path: string;
  /** The path itself, or the directory that holds it. */
  readonly directory: string;
}

/** Runs a file operation, and turns its error into one line that names the file. */
export function onUserFile<T>(name: string, operation: () => T): T {
  try {
    return operation();
  } catch (error) {
    throw new UsageError(`${name}: ${causeOf(error)}`);
  }
}

export const readUserFile = (cwd: string, name: string): Buffer =>
  onUserFile(name, () => readFileSync(resolve(cwd, name)));

export function makeDirectoryFor(cwd: string, name: string): void {
  onUserFile(name, () => mkdirSync(dirname(resolve(cwd, name)), { recursive: true }));
}

/** Writes in place, since the file may be a device or a pipe. */
export function writeUserFile(cwd: string, name: string, text: string): void {
  makeDirectoryFor(cwd, name);
  onUserFile(name, () => writeFileSync(resolve(cwd, name), text));
}

export const userFileExists = (cwd: string, name: string): boolean => existsSync(resolve(cwd, name));

export function findTarget(cwd: string, name: string): Target {
  return onUserFile(name, () => {
    const path = realpathSync.native(resolve(cwd, name));
    return { path, directory: statSync(path).isDirectory() ? path : dirname(path) };
  });
}

/** The one name of a file, however an editor came to it. It need not exist. */
export const canonicalPathOf = (path: string): string =>
  existsSync(path) ? realpathSync.native(path) : realPathOf(path);

export function commonDirectory(targets: readonly Target[]): string | undefined {
  let common = targets[0]?.directory;
  const holdsAll = (directory: string) => targets.every(({ path }) => pathWithin(directory, path) !== undefined);
  while (common !== undefined && !holdsAll(common)) common = dirname(common) === common ? undefined : dirname(common);
  return common;
}

/** Git's root. Outside Git, `cwd` when it holds the targets, else the targets' own directory. */
export function repositoryRootOf(cwd: string, targets: readonly Target[]): string {
  const common = commonDirectory(targets) ?? cwd;
  const gitRoot = gitRootOf(common);
  if (gitRoot !== undefined) return gitRoot;
  const roots = new Set(targets.flatMap(({ directory }) => gitRootOf(directory) ?? []));
  if (roots.size) throw new UsageError('the paths lie in different repositories; lint one repository at a time');
  return pathWithin(cwd, common) === undefined ? common : cwd;
}
