import {
  closeSync,
  type Dirent,
  existsSync,
  fstatSync,
  lstatSync,
  openSync,
  readdirSync,
  readFileSync,
  readlinkSync,
  realpathSync,
  statSync,
} from 'node:fs';
import { basename, dirname, isAbsolute, join, relative, sep } from 'node:path';
import { compareText, getOrMake } from '../base/collections.ts';
import { childPath } from '../base/path.ts';
import { Failure } from '../model/rendered.ts';
import { causeOf } from './errors.ts';
import { type EntryKind, type FileTree, followLinks, MAX_FILE_BYTES, tooLarge, unreadable } from './tree.ts';

interface Entry {
  readonly kind: EntryKind;
  readonly real: string;
}

const ROOT: Entry = { kind: 'directory', real: '.' };

/** `path` relative to `root` with forward slashes, or `undefined` if it lies outside. Both are absolute. */
export function pathWithin(root: string, path: string): string | undefined {
  const inside = relative(root, path);
  if (inside === '..' || inside.startsWith(`..${sep}`) || isAbsolute(inside)) return undefined;
  return inside.split(sep).join('/') || '.';
}

/** An absolute path without links in its directories. It need not exist, and may itself be a link. */
export function realPathOf(path: string): string {
  const parent = dirname(path);
  if (parent === path) return path;
  return join(existsSync(parent) ? realpathSync(parent) : realPathOf(parent), basename(path));
}

export const isRegularFile = (path: string): boolean => existsSync(path) && lstatSync(path).isFile();

/**
 * A directory on disk. Entries come from directory listings, so names are matched in exact case on every system, as
 * they are where the deployers run.
 */
export function diskTree(directory: string): FileTree {
  const root = realpathSync(directory);
  const listings = new Map<string, Map<string, Entry>>();
  /** The names of the links that were not followed, for each directory that has any. */
  const unfollowed = new Map<string, string[]>();
  const byPath = new Map([['.', ROOT]]);

  function follow(link: string): Entry | undefined {
    try {
      const target = realpathSync(join(root, link));
      const real = pathWithin(root, target);
      if (real === undefined || real.split('/').includes('.git')) return undefined;
      const kind = kindOf(statSync(target));
      return kind && { kind, real };
    } catch {
      return undefined;
    }
  }

  function listing(real: string): Map<string, Entry> {
    return getOrMake(listings, real, () => {
      const entries = new Map<string, Entry>();
      for (const child of readDirectory(join(root, real))) {
        const path = childPath(real, child.name);
        const kind = kindOf(child);
        const entry = child.isSymbolicLink() ? follow(path) : kind && { kind, real: path };
        if (!entry && child.isSymbolicLink()) getOrMake(unfollowed, real, () => []).push(child.name);
        if (!entry || child.name === '.git') continue;
        entries.set(child.name, entry);
        byPath.set(path, entry);
      }
      return entries;
    });
  }

  function lookUp(path: string): Entry | undefined {
    const known = byPath.get(path);
    if (known) return known;
    const slash = path.lastIndexOf('/');
    const parent = slash < 0 ? '.' : path.slice(0, slash);
    const siblings = listings.get(parent) ?? childrenOf(lookUp(parent));
    return siblings?.get(path.slice(slash + 1));
  }

  const childrenOf = (entry: Entry | undefined) => (entry?.kind === 'directory' ? listing(entry.real) : undefined);

  return {
    kind: (path) => lookUp(path)?.kind,
    list: (path) => [...(childrenOf(lookUp(path))?.keys() ?? [])],
    realPath: (path) => lookUp(path)?.real ?? path,
    deadLinks(directory) {
      const entry = lookUp(directory);
      if (!entry || !childrenOf(entry)) return [];
      return (unfollowed.get(entry.real) ?? []).flatMap((name) => {
        const target = followLinks(childPath(entry.real, name), (path) => targetOf(join(root, path)));
        return target === undefined || existsSync(join(root, target)) ? [] : { name, target };
      });
    },
    bytes(file) {
      const entry = lookUp(file);
      if (entry?.kind !== 'file') throw unreadable(file, 'there is no such file in the repository');
      return readLimited(join(root, entry.real), file);
    },
  };
}

/** Pipes, sockets and devices are no entries: reading one could hang. */
const kindOf = (entry: Pick<Dirent, 'isFile' | 'isDirectory'>): EntryKind | undefined =>
  entry.isFile() ? 'file' : entry.isDirectory() ? 'directory' : undefined;

function targetOf(link: string): string | undefined {
  try {
    return readlinkSync(link).split(sep).join('/');
  } catch {
    return undefined;
  }
}

function readDirectory(path: string): Dirent[] {
  try {
    return readdirSync(path, { withFileTypes: true }).sort((a, b) => compareText(a.name, b.name));
  } catch {
    return [];
  }
}

function readLimited(path: string, file: string): Buffer {
  let descriptor: number | undefined;
  try {
    descriptor = openSync(path, 'r');
    if (fstatSync(descriptor).size > MAX_FILE_BYTES) throw tooLarge(file);
    return readFileSync(descriptor);
  } catch (error) {
    throw error instanceof Failure ? error : unreadable(file, causeOf(error));
  } finally {
    if (descriptor !== undefined) closeSync(descriptor);
  }
}
