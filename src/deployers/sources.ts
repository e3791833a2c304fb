import { childPath, isDownloadedPath, resolvePath } from '../base/path.ts';
import { type Address, gapOfDownload, type Undownloaded } from '../model/address.ts';
import type { Field } from '../model/field.ts';
import { anything, type Gap, type Rendered } from '../model/rendered.ts';
import type { Repository } from '../snapshot/repository.ts';
import type { DeployContext } from './deployer.ts';
import { originalOf } from './original.ts';

/** Where a path of some Git or OCI source lies in the file tree. `root` is that source's root. */
export type Located =
  /** The source is in view, so a missing path is a fault. `path` is `undefined` if it climbs out. */
  | { readonly is: 'certain'; readonly root: string; readonly path: string | undefined }
  /** It is only taken to be this repository, because the path exists here. */
  | { readonly is: 'assumed'; readonly root: string; readonly path: string }
  /** The server has no such revision. */
  | { readonly is: 'absent'; readonly cause: string }
  /** Without `download`, `--fetch` cannot bring it into view. */
  | { readonly is: 'elsewhere'; readonly download?: Undownloaded };

export interface SourceRequest {
  readonly url: string | undefined;
  readonly address: Address | undefined;
  readonly path: string;
  /** It follows the branch that the repository deploys from. */
  readonly onDeployedBranch: boolean;
  /** It is this repository whatever its URL, as the source of a Flux entry point is. */
  readonly own?: boolean;
  /** Where an `own` source with another repository's URL starts, if this one holds a copy of it. */
  readonly copyRoot?: string | undefined;
  /** It is known to be another repository, even if this one has the path too. */
  isNamesake?(path: string): boolean;
}

export function locateSource({ repository }: DeployContext, request: SourceRequest): Located {
  const { url, address, onDeployedBranch, own, copyRoot = '.' } = request;
  const inside = resolvePath('.', request.path);
  const checkout = repository.source(url ?? '');
  if (checkout !== undefined) return certain(checkout, inside);
  if (onDeployedBranch && repository.isOwnUrl(url)) return certain('.', inside);
  if (onDeployedBranch && own) return certain(copyRoot, inside);
  const assumed = inside === '.' ? undefined : assumedIn(repository, '.', request);
  // What is being edited matters more than what this repository held at some other revision.
  if (assumed && (own || repository.isOwnUrl(url))) return assumed;
  return address ? locateInDownload(repository, address, request, assumed) : (assumed ?? { is: 'elsewhere' });
}

/** `assumed` stands until the download shows that the source is another repository. */
function locateInDownload(
  repository: Repository,
  address: Address,
  request: SourceRequest,
  assumed?: Located,
): Located {
  const inside = resolvePath('.', request.path);
  const download = repository.download(address);
  const isArtifact = address.kind === 'artifact';
  // An artifact of this repository gets its new tag only after the commit.
  if (download.is === 'absent') return (isArtifact && assumed) || download;
  if (download.is !== 'here') return assumed ?? { is: 'elsewhere', download };
  const original = originalOf(repository, download.path, isArtifact);
  const isInSubmodule = repository.emptySubmoduleOf(childPath(download.path, inside ?? '.'));
  const downloaded = isInSubmodule ? ({ is: 'elsewhere' } as const) : certain(download.path, inside);
  return (original && assumedIn(repository, original, request)) || downloaded;
}

const certain = (root: string, inside: string | undefined): Located => ({
  is: 'certain',
  root,
  path: inside && resolvePath(root, inside),
});

/** The source is taken to start at `root` of the work tree, if its path exists there. */
function assumedIn(repository: Repository, root: string, request: SourceRequest): Located | undefined {
  const inside = resolvePath('.', request.path);
  const path = inside && resolvePath(root, inside);
  return path && repository.kind(path) && !request.isNamesake?.(path) ? { is: 'assumed', root, path } : undefined;
}

/** `otherwise` tells how to bring the source into view without a download. */
export function gapElsewhere(
  download: Undownloaded | undefined,
  reason: string,
  otherwise: string,
  { origin: at }: Field,
): Gap {
  return {
    hides: anything,
    ...(download ? gapOfDownload(download, reason, otherwise, at) : { reason, remedy: otherwise, at }),
  };
}

/** Records that `at` brings a directory in, if that was downloaded. */
export const noteDownload = <Built extends Rendered>(built: Built, path: string, at: Field): Built =>
  isDownloadedPath(path) ? { ...built, downloads: [{ path, at: at.origin }, ...(built.downloads ?? [])] } : built;
