import { randomUUID } from 'node:crypto';
import { chmodSync, chownSync, existsSync, realpathSync, renameSync, rmSync, statSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';

/** A reader sees the old content or the new, never a part. A file keeps its owner and mode, and a link stays a link. */
export function writeAtomically(path: string, content: string | Buffer, modeIfNew = 0o666): void {
  const exists = existsSync(path);
  const target = exists ? realpathSync(path) : path;
  const temporary = join(dirname(target), `.synclint-${randomUUID()}`);
  try {
    writeFileSync(temporary, content, { mode: exists ? 0o600 : modeIfNew });
    if (exists) copyOwnerAndMode(target, temporary);
    renameSync(temporary, target);
  } finally {
    rmSync(temporary, { force: true });
  }
}

function copyOwnerAndMode(from: string, to: string): void {
  const { uid, gid, mode } = statSync(from);
  try {
    chownSync(to, uid, gid);
  } catch {
    // Only root may give a file away, and some file systems have no owners.
  }
  chmodSync(to, mode);
}
