/** The files that `init` adds to a repository. Names start at its root, and no symbolic link is followed. */
import { appendFileSync, lstatSync, mkdirSync, readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { writeAtomically } from './atomic-write.ts';
import { causeOf } from './errors.ts';

const MAX_BYTES = 2 ** 20;

export type Occupant =
  | { readonly is: 'absent' }
  | { readonly is: 'file'; readonly bytes: Buffer }
  /** `reason` is a clause that says why the file can be neither made nor changed. */
  | { readonly is: 'blocked'; readonly reason: string };

export function occupantOf(root: string, file: string): Occupant {
  const blocked = (reason: string) => ({ is: 'blocked', reason }) as const;
  const parts = file.split('/');
  try {
    for (const path of parts.map((_, index) => parts.slice(0, index + 1).join('/'))) {
      const stats = lstatSync(join(root, path), { throwIfNoEntry: false });
      const name = path === file ? 'it' : path;
      if (!stats) return { is: 'absent' };
      if (stats.isSymbolicLink()) return blocked(`${name} is a symbolic link`);
      if (path !== file && !stats.isDirectory()) return blocked(`${name} is not a directory`);
      if (path === file && !stats.isFile()) return blocked('it is not a file');
      if (path === file && stats.size > MAX_BYTES) return blocked('it is larger than the limit of 1 MiB');
    }
    return { is: 'file', bytes: readFileSync(join(root, file)) };
  } catch (error) {
    return blocked(`it cannot be read (${causeOf(error)})`);
  }
}

export function namesIn(root: string, directory: string): string[] {
  try {
    return readdirSync(join(root, directory)).sort();
  } catch {
    return [];
  }
}

/** Throws if anything has that name, even a link that leads nowhere. */
export function createFile(root: string, file: string, text: string): void {
  mkdirSync(dirname(join(root, file)), { recursive: true });
  writeFileSync(join(root, file), text, { flag: 'wx' });
}

export function replaceFile(root: string, file: string, bytes: Buffer): void {
  // Replacing a file needs no permission to write to it, so that is tried first.
  appendFileSync(join(root, file), '');
  writeAtomically(join(root, file), bytes);
}
