/** Downloads what has an `Address` into a temporary directory. */

import { extract } from 'tar';
import { type Address, type ArtifactAddress, type FileAddress, fileNameOf } from '../../model/address.ts';
import { digest } from '../cache.ts';
import { causeOf } from '../errors.ts';
import type { Scratch } from '../scratch.ts';
import { looksPinned, type StoredSource } from '../source-store.ts';
import type { NetworkAccess } from './access.ts';
import { MAX_SOURCE_BYTES, MAX_SOURCE_FILES, tooLargeSource } from './git-program.ts';
import { downloadRevision } from './git-source.ts';
import { download } from './http.ts';
import { failed, Miss } from './miss.ts';
import { pullArtifact } from './registry.ts';

export async function downloadSource(
  network: NetworkAccess,
  address: Address,
  scratch: Scratch,
  signal: AbortSignal,
): Promise<StoredSource | Miss> {
  try {
    if (address.kind === 'git') return await downloadRevision(network, address, scratch, signal);
    if (address.kind === 'artifact') return await downloadArtifact(network, address, scratch, signal);
    return await downloadFile(network, address, scratch, signal);
  } catch (error) {
    if (!(error instanceof Error && 'syscall' in error)) throw error;
    return failed(`it cannot be written to this machine's disk: ${causeOf(error)}`);
  }
}

async function downloadFile(network: NetworkAccess, address: FileAddress, scratch: Scratch, signal: AbortSignal) {
  const bytes = await download(network, new URL(address.url), { signal });
  if (bytes instanceof Miss) return bytes;
  // A proxy or a forge may answer with a page that asks for a login.
  if (/^\s*<(?:!doctype|html|head)/i.test(bytes.toString('utf8', 0, 1000))) return failed('the server sent a web page');
  const isPinned = looksPinned(new URL(address.url).pathname);
  return { directory: scratch.write([[fileNameOf(address), bytes]]), id: digest([bytes]), isPinned };
}

async function downloadArtifact(
  network: NetworkAccess,
  address: ArtifactAddress,
  scratch: Scratch,
  signal: AbortSignal,
) {
  const artifact = await pullArtifact(network, address, signal);
  if (artifact instanceof Miss) return artifact;
  const directory = scratch.write();
  const strip = address.isChartUnwrapped && artifact.isChart ? 1 : 0;
  const isPinned = Boolean(address.digest) || looksPinned(address.tag ?? '');
  return (await unpack(artifact.layer, directory, strip)) ?? { directory, id: artifact.digest, isPinned };
}

/** Only files are written. The library refuses a path that leads out of the directory. */
async function unpack(archive: Buffer, directory: string, strip: number): Promise<Miss | undefined> {
  let [files, bytes] = [0, 0];
  const isTooLarge = () => files > MAX_SOURCE_FILES || bytes > MAX_SOURCE_BYTES;
  const unpacker = extract({
    cwd: directory,
    strip,
    strict: true,
    preserveOwner: false,
    filter(_, entry) {
      files++;
      bytes += entry.size;
      return !isTooLarge() && 'type' in entry && ['File', 'OldFile'].includes(entry.type);
    },
  });
  try {
    // It may report many errors, and one that nothing listens to would end the process.
    await new Promise((resolve, reject) =>
      unpacker
        .on('close', () => resolve(undefined))
        .on('error', reject)
        .end(archive),
    );
    return isTooLarge() ? tooLargeSource() : undefined;
  } catch (error) {
    return failed(`its layer cannot be unpacked: ${causeOf(error)}`);
  }
}
