import { join } from 'node:path';
import { compareText, getOrMake } from '../base/collections.ts';
import { basename, childPath, dirname } from '../base/path.ts';
import { UsageError } from './errors.ts';
import { firstLine, runGit } from './git.ts';
import { blobReader } from './git-blobs.ts';
import { assertUnborn, objectId } from './git-range.ts';
import { hasCommit } from './git-submodules.ts';
import { type EntryKind, type FileTree, followLinks, memoryTree, unreadable } from './tree.ts';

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
  const own = readCheckout(directory, '.', treeId, revision, workTree);
  const checkouts = withSubmodules(own, workTree);
  const entries = new Map(checkouts.flatMap((checkout) => [...checkout.entries]));
  // A submodule comes after its parent.
  const holderOf = (path: string) => checkouts.findLast((checkout) => checkout.entries.has(path)) ?? own;
  const tree = revisionTree(entries, {
    isCurrent: (path) => holderOf(path).isCurrent(path) && !isEditedLater(path),
    readBlob: (id, file) => holderOf(file).readBlob(id, file),
    workTree,
  });
  // As in the work tree, the files of a submodule are read only if something names them.
  const files = [...own.entries].filter(([path, { type }]) => type === 'file' || tree.kind(path) === 'file');
  return { tree, files: files.map(([path]) => path).sort(compareText) };
}

/** One commit of the repository or of a submodule. Its paths start at `root`, as those of the work tree do. */
interface Checkout extends Omit<Contents, 'workTree'> {
  readonly root: string;
  readonly entries: ReadonlyMap<string, Entry>;
}

function readCheckout(root: string, place: string, treeId: string, revision: string, workTree: FileTree): Checkout {
  const directory = join(root, place);
  const entries = new Map(
    [...readEntries(directory, treeId, revision)].map(([path, entry]) => [childPath(place, path), entry]),
  );
  const isCurrent = unchangedSince(directory, place, treeId, workTree);
  const stored = [...entries].filter(([path, { type }]) => type === 'link' || (type === 'file' && !isCurrent(path)));
  const ids = stored.map(([, { id }]) => id);
  return { root, entries, isCurrent, readBlob: blobReader(directory, revision, ids) };
}

/** A submodule that has changed since is read from its own objects, if the clone has them. */
function withSubmodules(checkout: Checkout, workTree: FileTree): Checkout[] {
  const { root, entries, isCurrent } = checkout;
  const changed = [...entries].filter(
    ([path, { type, id }]) => type === 'submodule' && !isCurrent(path) && hasCommit(join(root, path), id),
  );
  return [
    checkout,
    ...changed.flatMap(([path, { id }]) => withSubmodules(readCheckout(root, path, id, id, workTree), workTree)),
  ];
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
function unchangedSince(
  directory: string,
  place: string,
  treeId: string,
  workTree: FileTree,
): (path: string) => boolean {
  const options = ['--name-only', '-z', '--relative', '--no-renames', '--ignore-submodules=none'];
  const { ok, stdout } = runGit(directory, ['diff-index', ...options, treeId, '--']);
  const changed = new Set(
    stdout
      .toString()
      .split('\0')
      .map((path) => childPath(place, path)),
  );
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
    deadLinks(directory) {
      const real = resolve(directory);
      if (real === undefined) return [];
      if (isInSubmodule(real)) return workTree.deadLinks(real);
      return (directories.get(real) ?? []).flatMap((name) => {
        const path = childPath(real, name);
        const target = entries.get(path)?.type === 'link' ? resolve(path) : undefined;
        return target === undefined || kindOf(target) ? [] : { name, target };
      });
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
