import { UsageError } from './errors.ts';
import { runGit } from './git.ts';
import { MAX_FILE_BYTES, tooLarge } from './tree.ts';

/** Larger files are rarely manifests, so each is read only if it is asked for. */
const BATCHED_BYTES = 1024 * 1024;

/** Reads any of the blobs `ids`. The first call reads all the small ones, since a process for each would be slow. */
export function blobReader(
  directory: string,
  revision: string,
  ids: readonly string[],
): (id: string, file: string) => Buffer {
  let batch: { sizes: Map<string, number>; blobs: Map<string, Buffer> } | undefined;
  const readSmall = () => {
    const sizes = readSizes(directory, ids);
    const small = [...sizes].filter(([, size]) => size <= BATCHED_BYTES).map(([id]) => id);
    return { sizes, blobs: readBlobs(directory, small) };
  };
  return (id, file) => {
    batch ??= readSmall();
    if ((batch.sizes.get(id) ?? 0) > MAX_FILE_BYTES) throw tooLarge(file);
    const blob = batch.blobs.get(id) ?? readBlobs(directory, [id]).get(id);
    if (blob) return blob;
    throw new UsageError(
      `this clone lacks the content of ${file} at revision ${revision}; ` +
        `clone without --filter, or download it with: git diff ${revision} >/dev/null`,
    );
  };
}

function readSizes(directory: string, ids: readonly string[]): Map<string, number> {
  const { stdout } = runGit(directory, ['cat-file', '--batch-check', '--buffer'], lines(ids));
  const headers = stdout.toString().matchAll(/^(\w+) blob (\d+)$/gm);
  return new Map([...headers].map(([, id = '', size]) => [id, Number(size)]));
}

function readBlobs(directory: string, ids: readonly string[]): Map<string, Buffer> {
  const { stdout } = runGit(directory, ['cat-file', '--batch', '--buffer'], lines(ids));
  const blobs = new Map<string, Buffer>();
  for (let start = 0, end = stdout.indexOf('\n'); end >= 0; end = stdout.indexOf('\n', start)) {
    const [id = '', , size] = stdout.toString('latin1', start, end).split(' ');
    start = end + 1;
    if (size === undefined) continue;
    blobs.set(id, stdout.subarray(start, start + Number(size)));
    start += Number(size) + 1;
  }
  return blobs;
}

const lines = (ids: readonly string[]): string => ids.map((id) => `${id}\n`).join('');
