import { DOUBLESTAR, globMatcher, isGlob } from '../../base/glob.ts';
import { basename, childPath } from '../../base/path.ts';
import { walk } from '../../host/tree.ts';
import type { Repository } from '../../snapshot/repository.ts';
import { isIgnored } from './directory.ts';

/**
 * The files and directories below `root` that a pattern matches, in the order of doublestar's `FilepathGlob`. It expands
 * one segment at a time, so a directory's own files come before those of its subdirectories.
 */
export function expandGlob(repository: Repository, root: string, pattern: string): string[] {
  const { tree } = repository;
  // Alternatives are sorted as whole paths, and may hold slashes.
  if (/\{[^}]*\/|\{.*\*\*/.test(pattern)) {
    const matches = globMatcher(pattern, DOUBLESTAR);
    return repository
      .filesUnder(root)
      .filter(matches)
      .map((file) => childPath(root, file));
  }
  const expand = (directory: string, segment: string): string[] => {
    if (tree.kind(directory) !== 'directory') return [];
    if (segment === '**') return directoriesFrom(repository, directory);
    const names =
      isGlob(segment) || segment.includes('{')
        ? tree.list(directory).filter(globMatcher(segment, DOUBLESTAR))
        : [segment];
    return names.map((name) => childPath(directory, name));
  };
  return pattern
    .split('/')
    .reduce((paths, segment) => [...new Set(paths.flatMap((path) => expand(path, segment)))], [root])
    .filter((path) => root !== '.' || tree.kind(path) !== 'file' || !isIgnored(repository, path));
}

/** A directory and all below it, parents first. */
function directoriesFrom({ tree }: Repository, top: string): string[] {
  const directories = [top];
  const enters = (path: string) => basename(path) !== '.git' && directories.push(path) > 0;
  Array.from(walk(tree, top, enters));
  return directories;
}
