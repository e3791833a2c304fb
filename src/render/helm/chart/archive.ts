import { posix } from 'node:path';
import { gunzipSync } from 'node:zlib';
import { Parser } from 'tar';
import type { Origin } from '../../../model/origin.ts';
import { Failure } from '../../../model/rendered.ts';
import type { SizeBudget } from './size-budget.ts';

/**
 * The files of a packaged chart without its top directory, as Helm's `LoadArchiveFiles` gives them. Links are left out,
 * and nothing touches the disk.
 */
export function unpack(archive: Buffer, budget: SizeBudget, at: Origin): Map<string, Buffer> {
  const refusal = (cause: string) => new Failure('unreadable', `this packaged chart ${cause}`, at);
  const files = new Map<string, Buffer>();
  const tar = inflate(archive, budget, at);
  // The parser would inflate a second layer by itself, past the budget.
  if (!tar?.subarray(257, 262).equals(Buffer.from('ustar'))) throw refusal('is not a gzipped tar archive');
  if (tar[0] === 0x1f) throw refusal('is compressed twice');
  let fault: Failure | undefined;
  const parser = new Parser({ strict: true, brotli: false, zstd: false });
  parser.on('error', () => {
    fault ??= refusal('is damaged');
  });
  parser.on('entry', (entry) => {
    const chunks: Buffer[] = [];
    entry.on('end', () => {
      if (entry.type !== 'File' && entry.type !== 'OldFile') return;
      const name = innerPath(entry.path);
      if (name) files.set(name, Buffer.concat(chunks));
      else fault ??= refusal('holds a path that leads out of it');
    });
    entry.on('data', (chunk: Buffer) => chunks.push(chunk));
  });
  parser.end(tar);
  if (fault) throw fault;
  return files;
}

function inflate(archive: Buffer, budget: SizeBudget, at: Origin): Buffer | undefined {
  let tar: Buffer;
  try {
    tar = gunzipSync(archive, { maxOutputLength: budget.left + 1 });
  } catch (error) {
    if (error instanceof RangeError) throw budget.exceeded(at);
    return undefined;
  }
  budget.spend(tar.length, at);
  return tar;
}

function innerPath(path: string): string | undefined {
  const [top, ...rest] = path.split(/[\\/]/);
  const name = posix.normalize(rest.join('/'));
  return top === '' || top === '..' || /^(?:\.\.?(?:\/|$)|\/|[a-z]:)/i.test(name) ? undefined : name;
}
