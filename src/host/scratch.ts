import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import { pathWithin } from './disk-tree.ts';

const inUse = new Set<Scratch>();

/** The temporary files of one workspace, in a directory that only the user can read. It is made on first use. */
export class Scratch {
  #root: string | undefined;
  #isRemoved = false;

  /** Writes `files` into a new directory and gives its absolute path. */
  write(files: Iterable<readonly [string, string | Buffer]> = []): string {
    // Work that was cancelled may still get this far, and nothing would remove what it wrote.
    if (this.#isRemoved) throw new Error('the temporary files have been removed');
    this.#root ??= mkdtempSync(join(tmpdir(), 'synclint-'));
    inUse.add(this);
    const directory = mkdtempSync(join(this.#root, 'd'));
    for (const [name, content] of files) {
      const path = join(directory, name);
      if (pathWithin(directory, path) === undefined) throw new Error(`${name} lies outside its directory`);
      mkdirSync(dirname(path), { recursive: true });
      writeFileSync(path, content);
    }
    return directory;
  }

  /** As `write`, but gives nothing if the disk is full or there is no temporary directory. */
  tryWrite(files?: Iterable<readonly [string, string | Buffer]>): string | undefined {
    try {
      return this.write(files);
    } catch {
      return undefined;
    }
  }

  /** Removes one directory that `write` gave. */
  discard(directory: string): void {
    rmSync(directory, { recursive: true, force: true, maxRetries: 3 });
  }

  remove(): void {
    if (this.#root) this.discard(this.#root);
    this.#isRemoved = true;
    inUse.delete(this);
  }
}

export function removeAllScratch(): void {
  for (const scratch of inUse) scratch.remove();
}
