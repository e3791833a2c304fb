import { posix } from 'node:path';
import { gunzipSync } from 'node:zlib';
import { Parser } from 'tar';
import { getOrMake } from '../../../base/collections.ts';
import type { Origin } from '../../../model/origin.ts';
import { Failure } from '../../../model/rendered.ts';
import type { SizeBudget } from './size-budget.ts';

type Files = ReadonlyMap<string, Buffer>;

/** All the releases of a downloaded chart have the same archive. */
const unpacked = new WeakMap<Buffer, { readonly files: Files; readonly size: number }>();

/**
 * The files of a packaged chart without its top directory, as Helm's `LoadArchiveFiles` gives them. Links are left out,
 * and nothing touches the disk.
 */
export function unpack(archive: Buffer, budget: SizeBudget, at: Origin): Files {
  const { files, size } = getOrMake(unpacked, archive, () => read(archive, budget, at));
  budget.spend(size, at);
  return files;
}

function read(archive: Buffer, budget: SizeBudget, at: Origin) {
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
  return { files, size: tar.length };
}

function inflate(archive: Buffer, budget: SizeBudget, at: Origin): Buffer | undefined {
  try {
    return gunzipSync(archive, { maxOutputLength: budget.left + 1 });
  } catch (error) {
    if (error instanceof RangeError) throw budget.exceeded(at);
    return undefined;
  }
}

function innerPath(path: string): string | undefined {
  const [top, ...rest] = path.split(/[\\/]/);
  const name = posix.normalize(rest.join('/'));
  return top === '' || top === '..' || /^(?:\.\.?(?:\/|$)|\/|[a-z]:)/i.test(name) ? undefined : name;
}
