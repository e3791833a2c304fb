import { compareText, getOrMake } from '../base/collections.ts';
import { basename, childPath, dirname, resolvePath } from '../base/path.ts';
import { UsageError } from './errors.ts';
import { firstLine, runGit } from './git.ts';
import { blobReader } from './git-blobs.ts';
import { assertUnborn, objectId } from './git-range.ts';
import { type EntryKind, type FileTree, memoryTree, unreadable } from './tree.ts';

const MAX_LINK_HOPS = 40;

interface Entry {
  readonly type: 'file' | 'link' | 'submodule';
  readonly id: string;
}

const TYPE_OF_MODE: Readonly<Record<string, Entry['type']>> = { '120000': 'link', '160000': 'submodule' };

/**
 * `directory` as it was at a revision, read from Git's objects. A file or submodule that has not changed since is read
 * from `workTree`, which is faster and has the same line ends, unless it has been edited by the time that it is read.
 */
export function openRevision(
  directory: string,
  revision: string,
  workTree: FileTree,
  isEditedLater: (file: string) => boolean = () => false,
): { tree: FileTree; files: string[] } {
  const treeId = resolveRevision(directory, revision);
  if (treeId === undefined) return { tree: memoryTree(new Map()), files: [] };
  const entries = readEntries(directory, treeId, revision);
  const isCurrent = unchangedSince(directory, treeId, workTree);
  const stored = [...entries].filter(([path, { type }]) => type === 'link' || (type === 'file' && !isCurrent(path)));
  const readBlob = blobReader(
    directory,
    revision,
    stored.map(([, { id }]) => id),
  );
  const tree = revisionTree(entries, {
    isCurrent: (path) => isCurrent(path) && !isEditedLater(path),
    readBlob,
    workTree,
  });
  const files = [...entries].filter(([path, { type }]) => type === 'file' || tree.kind(path) === 'file');
  return { tree, files: files.map(([path]) => path).sort(compareText) };
}

/** The id of the revision's tree. `HEAD` before the first commit has none. */
function resolveRevision(directory: string, revision: string): string | undefined {
  const treeId = objectId(directory, `${revision}^{tree}`);
  if (treeId === undefined) assertUnborn(directory, '--base', revision);
  return treeId;
}

function readEntries(directory: string, treeId: string, revision: string): Map<string, Entry> {
  const { ok, stdout, stderr } = runGit(directory, ['ls-tree', '-r', '-z', treeId]);
  if (!ok)
    throw new UsageError(
      `Git cannot list the files of revision ${revision} (${firstLine(stderr)}); clone without --filter`,
    );
  const records = stdout.toString().matchAll(/(\d+) \w+ (\w+)\t([^\0]+)\0/g);
  return new Map(
    [...records].map(([, mode = '', id = '', path = '']) => [path, { type: TYPE_OF_MODE[mode] ?? 'file', id }]),
  );
}

/**
 * Tests whether a file is the same in the work tree. `diff-index` is used because, unlike `diff`, it never writes the
 * index. It also calls a file unchanged that a sparse checkout lacks, so the file must be there too.
 */
function unchangedSince(directory: string, treeId: string, workTree: FileTree): (path: string) => boolean {
  const options = ['--name-only', '-z', '--relative', '--no-renames', '--ignore-submodules=dirty'];
  const { ok, stdout } = runGit(directory, ['diff-index', ...options, treeId, '--']);
  const changed = new Set(stdout.toString().split('\0'));
  return (path) => ok && !changed.has(path) && workTree.kind(path) !== undefined;
}

interface Contents {
  readonly workTree: FileTree;
  isCurrent(path: string): boolean;
  readBlob(id: string, file: string): Buffer;
}

function revisionTree(entries: ReadonlyMap<string, Entry>, { workTree, isCurrent, readBlob }: Contents): FileTree {
  const directories = directoriesOf(entries.keys());
  const submodules = [...entries]
    .filter(([path, { type }]) => type === 'submodule' && isCurrent(path))
    .map(([path]) => `${path}/`);
  const isInSubmodule = (real: string) => submodules.some((prefix) => `${real}/`.startsWith(prefix));

  function kindOf(real: string | undefined): EntryKind | undefined {
    if (real === undefined) return undefined;
    if (isInSubmodule(real)) return workTree.kind(real);
    return directories.has(real) ? 'directory' : entries.get(real)?.type === 'file' ? 'file' : undefined;
  }

  const targetOf = (path: string) => {
    const entry = entries.get(path);
    return entry?.type === 'link' ? readBlob(entry.id, path).toString() : undefined;
  };
  const resolve = (path: string) =>
    directories.has(path) || entries.get(path)?.type === 'file' ? path : followLinks(path, targetOf);

  return {
    kind: (path) => kindOf(resolve(path)),
    realPath: (path) => resolve(path) ?? path,
    list(directory) {
      const real = resolve(directory);
      if (real === undefined) return [];
      if (isInSubmodule(real)) return workTree.list(real);
      return (directories.get(real) ?? []).filter((name) => kindOf(resolve(childPath(real, name)))).sort(compareText);
    },
    bytes(file) {
      const real = resolve(file);
      if (real === undefined || kindOf(real) !== 'file')
        throw unreadable(file, 'there is no such file in the repository');
      const entry = entries.get(real);
      return entry && !isCurrent(real) ? readBlob(entry.id, file) : workTree.bytes(real);
    },
  };
}

/** The path without links, or `undefined` if it leaves the tree or loops. */
function followLinks(path: string, targetOf: (path: string) => string | undefined): string | undefined {
  const pending = path.split('/');
  let real = '.';
  let hops = 0;
  for (let name = pending.shift(); name !== undefined; name = pending.shift()) {
    const next = resolvePath(real, name);
    if (next === undefined) return undefined;
    const target = targetOf(next);
    if (target === undefined) real = next;
    else if (target.startsWith('/') || ++hops > MAX_LINK_HOPS) return undefined;
    else pending.unshift(...target.split('/'));
  }
  return real;
}

/** The names in each directory. */
function directoriesOf(paths: Iterable<string>): Map<string, string[]> {
  const directories = new Map<string, string[]>([['.', []]]);
  const add = (path: string): void => {
    const parent = dirname(path);
    if (!directories.has(parent)) add(parent);
    getOrMake(directories, parent, () => []).push(basename(path));
  };
  for (const path of paths) add(path);
  return directories;
}
