/** Recognises a download that is this repository under another name: a mirror, or an artifact that is packed from it. */

import { getOrMake } from '../base/collections.ts';
import { ancestors, childPath } from '../base/path.ts';
import type { Repository } from '../snapshot/repository.ts';

/** The directory of the work tree that has most of a download's files. Only an artifact is made from a subdirectory. */
export const originalOf = (repository: Repository, download: string, isArtifact: boolean): string | undefined =>
  repository.query(`original of ${download} ${isArtifact}`, (read) => {
    const theirs = read.filesUnder(download);
    const isMost = (files: readonly string[]) => 2 * files.length >= theirs.length;
    if (isMost(theirs.filter((file) => read.kind(file) === 'file'))) return '.';
    if (!isArtifact) return undefined;
    const [root, shared = []] =
      [...sharedByDirectory(read, new Set(theirs))].sort(([, a], [, b]) => b.length - a.length)[0] ?? [];
    if (root === undefined || !isMost(shared)) return undefined;
    // Any directory may have a `kustomization.yaml` and a `deployment.yaml`, so bare names must also hold the same text.
    const isEqual = (file: string) => read.textOf(childPath(root, file)) === read.textOf(childPath(download, file));
    return isMost(shared.filter((file) => file.includes('/') || isEqual(file))) ? root : undefined;
  });

/** For each directory, those of `paths` that exist below it. */
function sharedByDirectory(repository: Repository, paths: ReadonlySet<string>): Map<string, string[]> {
  const shared = new Map<string, string[]>();
  for (const file of repository.files) {
    for (const directory of ancestors(file)) {
      const path = file.slice(directory.length + 1);
      if (directory !== '.' && paths.has(path)) getOrMake(shared, directory, (): string[] => []).push(path);
    }
  }
  return shared;
}
