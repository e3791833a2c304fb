import { globMatcher, isGlob, SHELL_GLOB } from '../../base/glob.ts';
import { resolvePath } from '../../base/path.ts';
import { isUnknown, unknownValue } from '../../model/unknown.ts';
import type { Repository } from '../../snapshot/repository.ts';

/** Stands for the directory of the checkout. Its text is unknown, but a path that starts with it can be resolved. */
const CHECKOUT = unknownValue('$PWD');

/** A path of the repository as a script sees it. */
export const absolute = (path: string): string => (path === '.' ? CHECKOUT : `${CHECKOUT}/${path}`);

/** What a path that a script writes could be in the repository, when it runs in one of `directories`. */
export function pathsFor(written: string, directories: readonly string[]): string[] {
  const isAbsolute = written === CHECKOUT || written.startsWith(`${CHECKOUT}/`);
  const path = isAbsolute ? `.${written.slice(CHECKOUT.length)}` : written;
  if (isUnknown(path) || /^[/~]/.test(path)) return [];
  return [...new Set((isAbsolute ? ['.'] : directories).flatMap((directory) => resolvePath(directory, path) ?? []))];
}

/** The files that a path or a glob names. */
export function filesNamed(repository: Repository, written: string, directory: string): string[] {
  const [path] = pathsFor(written, [directory]);
  if (path && isGlob(path)) return repository.files.filter(globMatcher(path, SHELL_GLOB));
  return path && repository.kind(path) === 'file' ? [path] : [];
}
