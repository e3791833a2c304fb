import { posix } from 'node:path';
import { compareText } from '../base/collections.ts';
import { ancestors, basename, childPath, dirname, mountOf, resolvePath } from '../base/path.ts';
import { startOf } from '../model/origin.ts';
import { attempt, Failure } from '../model/rendered.ts';

export const MAX_FILE_BYTES = 64 * 1024 * 1024;

export type EntryKind = 'file' | 'directory';

/**
 * The files of a repository, wherever they are kept. Nothing else reads a repository, so containment and the size
 * limit hold for all of it. A symbolic link is followed if it stays inside, and is absent otherwise.
 */
export interface FileTree {
  kind(path: string): EntryKind | undefined;
  /** The names in a directory, sorted. */
  list(directory: string): readonly string[];
  /** Throws a `Failure` that says why, if it cannot. */
  bytes(file: string): Buffer;
  /** The path without symbolic links. */
  realPath(path: string): string;
  /** The links of a directory that lead to nothing, and so are not listed. One that leaves the tree is not among them. */
  deadLinks(directory: string): readonly DeadLink[];
}

export interface DeadLink {
  readonly name: string;
  /** The path that is not there. */
  readonly target: string;
}

export const unreadable = (file: string, cause: string): Failure => new Failure('unreadable', cause, startOf(file));

export const tooLarge = (file: string): Failure => unreadable(file, 'the file is larger than the limit of 64 MiB');

const MAX_LINK_HOPS = 40;

/** The path without links, or `undefined` if it leaves the tree or loops. */
export function followLinks(path: string, targetOf: (path: string) => string | undefined): string | undefined {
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

/** Links that fan out can lead to one directory in more ways than could ever be listed. */
const MAX_VISITS = 32;

/** Every file below `directory`, in order. A link back to a directory on the way is not followed. */
export function walk(tree: FileTree, directory: string, enters = (_: string) => true): Generator<string> {
  const visits = new Map<string, number>();
  function* below(parent: string, visiting: readonly string[]): Generator<string> {
    const real = tree.realPath(parent);
    const count = visits.get(real) ?? 0;
    if (visiting.includes(real) || count >= MAX_VISITS) return;
    visits.set(real, count + 1);
    for (const name of tree.list(parent)) {
      const path = childPath(parent, name);
      const kind = tree.kind(path);
      if (kind === 'file') yield path;
      else if (kind === 'directory' && enters(path)) yield* below(path, [...visiting, real]);
    }
  }
  return below(directory, []);
}

const EMPTY: FileTree = {
  kind: (path) => (path === '.' ? 'directory' : undefined),
  list: () => [],
  bytes: (file) => {
    throw unreadable(file, 'there is no such file');
  },
  realPath: (path) => path,
  deadLinks: () => [],
};

/** `files` in memory, laid over `below`. */
export function memoryTree(files: ReadonlyMap<string, Buffer>, below: FileTree = EMPTY): FileTree {
  const directories = new Map<string, Set<string>>();
  for (const file of files.keys()) {
    for (const path of [file, ...ancestors(file)].slice(0, -1)) {
      directories.set(dirname(path), (directories.get(dirname(path)) ?? new Set<string>()).add(basename(path)));
    }
  }
  return {
    kind: (path) => (files.has(path) ? 'file' : directories.has(path) ? 'directory' : below.kind(path)),
    list: (directory) =>
      [...new Set([...below.list(directory), ...(directories.get(directory) ?? [])])].sort(compareText),
    bytes(file) {
      const bytes = files.get(file) ?? files.get(below.realPath(file)) ?? below.bytes(file);
      if (bytes.length > MAX_FILE_BYTES) throw tooLarge(file);
      return bytes;
    },
    realPath: (path) => below.realPath(path),
    deadLinks: (directory) => below.deadLinks(directory),
  };
}

/** `tree` with other trees at top-level names that its listing does not show. */
export function mountedTree(tree: FileTree, mountNamed: (name: string) => FileTree | undefined): FileTree {
  const route = (path: string) => {
    const name = mountOf(path);
    const mount = name && mountNamed(name);
    return name && mount ? { name, mount, inner: path.slice(name.length + 1) || '.' } : undefined;
  };
  return {
    kind(path) {
      const to = route(path);
      return to ? to.mount.kind(to.inner) : tree.kind(path);
    },
    list(directory) {
      const to = route(directory);
      return to ? to.mount.list(to.inner) : tree.list(directory);
    },
    bytes(file) {
      const to = route(file);
      if (!to) return tree.bytes(file);
      const bytes = attempt(() => to.mount.bytes(to.inner));
      if (bytes instanceof Failure) throw unreadable(file, bytes.message);
      return bytes;
    },
    realPath(path) {
      const to = route(path);
      return to ? posix.join(to.name, to.mount.realPath(to.inner)) : tree.realPath(path);
    },
    deadLinks(directory) {
      const to = route(directory);
      if (!to) return tree.deadLinks(directory);
      return to.mount.deadLinks(to.inner).map(({ name, target }) => ({ name, target: posix.join(to.name, target) }));
    },
  };
}
