import { cpSync, mkdirSync, mkdtempSync, readdirSync, readFileSync, rmSync } from 'node:fs';
import { basename, join } from 'node:path';
import { writeAtomically } from './atomic-write.ts';
import { digest } from './cache.ts';

/** A downloaded repository, artifact or file, as a directory on disk. */
export interface StoredSource {
  readonly directory: string;
  /** Its commit or digest. */
  readonly id: string;
  /** Its address names the same content for ever, which a branch or a range does not. */
  readonly isPinned: boolean;
}

/** A tag or path with a whole version or a commit in it is taken never to change. One such as `latest` or `v1` moves. */
export const looksPinned = (text: string): boolean => /\d+\.\d+\.\d+|[\da-f]{40}/.test(text);

interface Entry extends StoredSource {
  /** A directory that has lost files would look like a repository that lacks them, so they are counted. */
  readonly size: number;
}

export const ENTRY_FILE = 'entry.json';

/** Keeps the last download of each address. Like a `Cache`, it takes any trouble for a miss. */
export class SourceStore {
  readonly #root: string;

  constructor(root: string) {
    this.#root = root;
  }

  get(key: string): StoredSource | undefined {
    try {
      const home = join(this.#root, digest([key]));
      const entry: Entry = JSON.parse(readFileSync(join(home, ENTRY_FILE), 'utf8'));
      const directory = join(home, basename(entry.directory));
      return sizeOf(directory) === entry.size ? { ...entry, directory } : undefined;
    } catch {
      return undefined;
    }
  }

  set(key: string, source: StoredSource): void {
    const previous = this.get(key);
    if (previous?.id === source.id) return;
    const home = join(this.#root, digest([key]));
    try {
      mkdirSync(home, { recursive: true, mode: 0o700 });
      // The previous one stays, since another run may be reading it.
      const kept = [ENTRY_FILE, previous && basename(previous.directory)];
      for (const name of readdirSync(home)) if (!kept.includes(name)) rmSync(join(home, name), { recursive: true });
      const directory = mkdtempSync(join(home, 'files-'));
      cpSync(source.directory, directory, { recursive: true, verbatimSymlinks: true });
      const entry: Entry = { ...source, directory: basename(directory), size: sizeOf(source.directory) };
      writeAtomically(join(home, ENTRY_FILE), JSON.stringify(entry), 0o600);
    } catch {
      // A read-only or full disk costs only the next run's download.
    }
  }
}

/** Node's own recursive listing follows links, which a stranger's repository may point anywhere. */
const sizeOf = (directory: string): number =>
  readdirSync(directory, { withFileTypes: true }).reduce(
    (sum, entry) => sum + 1 + (entry.isDirectory() ? sizeOf(join(directory, entry.name)) : 0),
    0,
  );
