/** Brings in the files that a schema refers to by URL, as the loader of Helm's `ValidateAgainstSingleSchema` does. */
import { shownUrl } from '../../../../base/url.ts';
import { Miss } from '../../../../host/network/miss.ts';
import type { Gap } from '../../../../model/rendered.ts';
import { type Downloader, remoteSchema } from '../../../remote-schema.ts';

const MAX_FILES = 100;

/** Why a file that a schema refers to cannot be had. */
export type Unfetched = Pick<Gap, 'reason' | 'remedy' | 'download'>;

/** Adds the file at each of `urls` to `files`, or says why not. */
export async function addReferred(
  context: Downloader,
  urls: readonly string[],
  files: Map<string, unknown>,
): Promise<Unfetched | undefined> {
  if (files.size + urls.length > MAX_FILES)
    return {
      reason: `the values are not checked against a schema that refers to more than the limit of ${MAX_FILES} files`,
      remedy: BUNDLE,
    };
  const answers = await Promise.all(urls.map(async (url) => [url, await remoteSchema(context, url)] as const));
  for (const [url, answer] of answers) {
    if (answer instanceof Miss && context.network) return unusable(url, `could not be downloaded: ${answer.cause}`);
    if (answer instanceof Miss || !answer)
      return { reason: reasonFor(url), remedy: 'run with --fetch', download: 'needed' };
    files.set(url, answer);
  }
  return undefined;
}

export const BUNDLE = 'bundle what it refers to into values.schema.json';

/** Helm would fail too if it got the same answer, but it may get another, so this is never the repository's fault. */
export const unusable = (url: string, clause: string): Unfetched => ({
  reason: `${reasonFor(url)}, which ${clause}`,
  remedy: `check that address, or ${BUNDLE}`,
  download: 'failed',
});

const reasonFor = (url: string): string =>
  `the values are not checked against a schema that refers to ${shownUrl(url)}`;
