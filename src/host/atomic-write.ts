import { writeFileSync } from 'node:fs';
import writeFileAtomic from 'write-file-atomic';

/**
 * A reader sees the old content or the new, never a part. A file keeps its owner, and its mode unless one is given.
 * A link stays a link.
 */
export function writeAtomically(path: string, content: string | Buffer, mode?: number): void {
  // The library's own write ignores a short count, so on a full disk it would put a truncated file in place.
  const tmpfileCreated = (temporary: string) => writeFileSync(temporary, content);
  writeFileAtomic.sync(path, '', { mode, fsync: false, tmpfileCreated });
}
