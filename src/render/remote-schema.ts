/** JSON schemas that have an address: those of `--schemas`, and those that a chart's schema refers to. */
import { decode } from '../host/encoding.ts';
import { failed, Miss } from '../host/network/miss.ts';
import { isMapping, type Mapping } from '../model/field.ts';
import type { RenderContext } from './context.ts';

export type Downloader = Pick<RenderContext, 'memory' | 'downloads' | 'network' | 'run'>;

/** `undefined` if it was never downloaded, and the network is off. */
export type SchemaAnswer = Mapping | Miss | undefined;

/** The definitions of all of Kubernetes take about 2 MiB. */
const MAX_BYTES = 16 * 2 ** 20;
/** What the cache holds for a 404. */
const ABSENT = '';

/**
 * An address may name a branch, so with the network on it is asked again, once in a run. The last answer serves when
 * there is no new one. `isSchema` tells a schema from other JSON, such as a server's apology.
 */
export const remoteSchema = (
  context: Downloader,
  url: string,
  isSchema: (document: Mapping) => boolean = () => true,
): Promise<SchemaAnswer> => {
  const key = `schema ${url}`;
  const read = (bytes: Buffer) => {
    const document = jsonIn(bytes);
    return isMapping(document) && isSchema(document) ? document : failed('what it sent is no JSON schema');
  };
  return context.memory.get(key, async () => {
    const bytes = await request(context, url);
    const fresh = Buffer.isBuffer(bytes) ? read(bytes) : bytes;
    if (fresh && !(fresh instanceof Miss && fresh.is === 'failed')) {
      context.downloads.set(key, Buffer.isBuffer(bytes) ? bytes : ABSENT);
      return fresh;
    }
    const kept = context.downloads.get(key);
    if (kept?.length) return read(kept);
    return kept ? new Miss('absent', 'there was no such file when it was last asked for') : fresh;
  });
};

async function request({ network, run }: Downloader, url: string): Promise<Buffer | Miss | undefined> {
  if (!network) return undefined;
  const { download } = await import('../host/network/http.ts');
  return run((signal) => download(network, url, { signal, isText: true, maxBytes: MAX_BYTES }));
}

function jsonIn(bytes: Buffer): unknown {
  try {
    return JSON.parse(decode(bytes));
  } catch {
    return undefined;
  }
}
