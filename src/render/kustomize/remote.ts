/** Reads the URL of a remote base or file, as kustomize's `NewRepoSpecFromURL` and `FileLoader` do. */

import { isUnder, resolvePath } from '../../base/path.ts';
import { withoutLogin } from '../../base/url.ts';
import { type Download, type GitAddress, gapOfDownload } from '../../model/address.ts';
import type { Field } from '../../model/field.ts';
import { buildFailure, type Gap } from '../../model/rendered.ts';
import { isUnknown } from '../../model/unknown.ts';
import type { Repository } from '../../snapshot/repository.ts';
import { isCloned, type RemoteGap } from '../../tools/flux/remote-bases.ts';
import { gitAddress, isFullCommit, refsNamed } from '../../tools/git/address.ts';
import type { Declined } from './declined.ts';

/** A remote base or file in the file tree. The path inside a clone need not exist. */
export interface Downloaded {
  readonly path: string;
  readonly isCloned: boolean;
}

interface Base {
  readonly address: GitAddress;
  readonly ref: string;
  readonly directory: string;
}

const HOST = /^(?:(?:https?|ssh):\/\/[^/]+\/|(?:[\w-]+@)?[\w.-]+[:/])/i;
const VENDOR = 'copy it into the repository';

/** Without its login, and without the parameters that are not kustomize's own, which may be a token. */
export const shownRemote = (url: string): string =>
  withoutLogin(url).replace(/(?<=[?&])(?!(?:ref|version|timeout|submodules)=)[^&]+/g, '…');

/** Throws a `Failure` if the server has no such ref or file. `chain` holds the kustomizations that led to `entry`. */
export function downloadOf(
  repository: Repository,
  written: string,
  entry: Field,
  chain: readonly string[],
): Downloaded | RemoteGap {
  const url = shownRemote(written);
  const unseen = (gap: Gap): RemoteGap => ({ ...gap, url });
  const base = /\.(?:ya?ml|json)(?:\?|$)/.test(url) && !isCloned(url) ? undefined : baseOf(written);
  const local = base && checkedOut(repository, base);
  // A clone may hold the overlay that names it, which in the work tree would be a cycle.
  if (local && !chain.some((outer) => isUnder(outer, local))) return { path: local, isCloned: true };
  const isFile = !isCloned(url) && !isUnknown(written) && URL.canParse(written);
  const file = isFile ? repository.download({ kind: 'file', url: written }) : undefined;
  const clone = base && repository.download(base.address);
  if (file?.is === 'here') return { path: file.path, isCloned: false };
  const path = clone?.is === 'here' && base && resolvePath(clone.path, base.directory);
  if (path) return { path, isCloned: true };
  const download: Download | undefined = clone ?? file;
  if (download?.is === 'absent') throw buildFailure(`${url} does not exist: ${download.cause}`, entry);
  const reason = `${url} is remote`;
  if (!download || download.is === 'here') return unseen({ reason, remedy: VENDOR, at: entry.origin });
  return unseen(gapOfDownload(download, reason, VENDOR, entry.origin));
}

export function declinedBase(entry: Field, { message }: Declined): RemoteGap {
  const url = shownRemote(entry.text() ?? '');
  return { reason: `synclint does not implement ${message}, which ${url} uses`, remedy: VENDOR, at: entry.origin, url };
}

/** A base in a checkout, or on the deployed branch of this repository, is read as it is about to be committed. */
function checkedOut(repository: Repository, { address, ref, directory }: Base): string | undefined {
  const root = repository.source(address.url) ?? (repository.isOwnUrl(address.url) ? '.' : undefined);
  return root && (root !== '.' || repository.isDeployedBranch(ref)) ? resolvePath(root, directory) : undefined;
}

function baseOf(written: string): Base | undefined {
  const [location = '', query] = written.replace(/^git::/i, '').split('?');
  const host = HOST.exec(location)?.[0] ?? '';
  const [, path, directory = ''] = splitPath(location.slice(host.length)) ?? [];
  const parameters = new URLSearchParams(query);
  const ref = parameters.get('ref') || parameters.get('version') || 'HEAD';
  const revision = isFullCommit(ref) ? { commit: ref } : { refs: refsNamed(ref) };
  const start = /^github\.com[:/]/i.test(host) ? 'https://github.com/' : host;
  const address = path ? gitAddress(start + path, { revision: `ref ${ref}`, ...revision }) : undefined;
  return address && { address, ref, directory: `./${directory}` };
}

/** The repository ends at a marker, or else after its owner and name. */
const splitPath = (path: string) =>
  /^(.*?_git\/[^/]*)(.*)/.exec(path) ??
  /^(.*?)\/\/(.*)/.exec(path) ??
  /^(.*?\.git)(.*)/.exec(path) ??
  /^([^/]+\/[^/]+)(.*)/.exec(path);
