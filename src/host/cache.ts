import { createHash } from 'node:crypto';
import { mkdirSync, readdirSync, readFileSync, rmSync, statSync } from 'node:fs';
import { homedir } from 'node:os';
import { join } from 'node:path';
import { writeAtomically } from './atomic-write.ts';

/** Results by the digest of all that made them. It only ever saves time: any trouble is a miss. */
export interface Cache {
  get(key: string): Buffer | undefined;
  set(key: string, value: Buffer | string): void;
}

const CHECKSUM_LENGTH = 64;
const ENTRY_NAME = /^[\da-f]{64}$/;
const DAY = 24 * 60 * 60 * 1000;

/** SHA-256 in hex. Parts are delimited, so `["ab"]` and `["a", "b"]` differ. */
export function digest(parts: Iterable<string | Buffer>): string {
  const hash = createHash('sha256');
  for (const part of parts) hash.update(`${Buffer.byteLength(part)}:`).update(part);
  return hash.digest('hex');
}

export const noCache: Cache = { get: () => undefined, set: () => {} };

export function cacheDirectory(): string {
  const { SYNCLINT_CACHE_DIR, XDG_CACHE_HOME, LOCALAPPDATA } = process.env;
  return SYNCLINT_CACHE_DIR || join(XDG_CACHE_HOME || LOCALAPPDATA || join(homedir(), '.cache'), 'synclint');
}

/**
 * Only the user can read it. Each entry starts with a checksum of its key and value, so a damaged one is a miss.
 * With `keptDays`, the first write removes older entries, so a run that only reads pays nothing for that.
 */
export function diskCache(directory: string, keptDays?: number): Cache {
  const pathOf = (key: string) => join(directory, digest([key]));
  let isSwept = false;
  return {
    get(key) {
      try {
        const entry = readFileSync(pathOf(key));
        const value = entry.subarray(CHECKSUM_LENGTH);
        return entry.toString('latin1', 0, CHECKSUM_LENGTH) === digest([key, value]) ? value : undefined;
      } catch {
        return undefined;
      }
    },
    set(key, value) {
      try {
        mkdirSync(directory, { recursive: true, mode: 0o700 });
        writeAtomically(pathOf(key), Buffer.concat([Buffer.from(digest([key, value])), Buffer.from(value)]), 0o600);
        if (keptDays === undefined || isSwept) return;
        isSwept = true;
        removeOlder(directory, Date.now() - keptDays * DAY);
      } catch {
        // A read-only or full disk costs only the next run's time.
      }
    },
  };
}

function removeOlder(directory: string, time: number): void {
  for (const name of readdirSync(directory).filter((each) => ENTRY_NAME.test(each))) {
    const path = join(directory, name);
    // Another run may be sweeping too.
    if ((statSync(path, { throwIfNoEntry: false })?.mtimeMs ?? time) < time) rmSync(path, { force: true });
  }
}
