import { childPath, isDownloadedPath, resolvePath } from '../base/path.ts';
import { type Address, gapOfDownload, type Undownloaded } from '../model/address.ts';
import type { Field } from '../model/field.ts';
import { anything, type Gap, type Rendered } from '../model/rendered.ts';
import type { Repository } from '../snapshot/repository.ts';
import type { DeployContext } from './deployer.ts';

/** Where a path of some Git or OCI source lies in the file tree. `root` is that source's root. */
export type Located =
  /** The source is in view, so a missing path is a fault. `path` is `undefined` if it climbs out. */
  | { readonly is: 'certain'; readonly root: string; readonly path: string | undefined }
  /** It is only taken to be this repository, because the path exists here. */
  | { readonly is: 'assumed'; readonly root: string; readonly path: string }
  /** The server has no such revision. */
  | { readonly is: 'absent'; readonly cause: string }
  | Elsewhere;

/** Without `download`, `--fetch` cannot bring it into view. */
export interface Elsewhere {
  readonly is: 'elsewhere';
  readonly download?: Undownloaded;
}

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
  const { url, address, path, onDeployedBranch, own, copyRoot = '.' } = request;
  const inside = resolvePath('.', path);
  const checkout = repository.source(url ?? '');
  const under = (root: string): Located => ({ is: 'certain', root, path: inside && resolvePath(root, inside) });
  if (checkout !== undefined) return under(checkout);
  if (onDeployedBranch && repository.isOwnUrl(url)) return under('.');
  if (onDeployedBranch && own) return under(copyRoot);
  const isHere = inside !== undefined && inside !== '.' && repository.kind(inside) && !request.isNamesake?.(inside);
  const assumed = isHere ? ({ is: 'assumed', root: '.', path: inside } as const) : undefined;
  // What is being edited matters more than what this repository held at some other revision.
  if (assumed && (own || repository.isOwnUrl(url))) return assumed;
  const download = address && repository.download(address);
  if (assumed && (download?.is !== 'here' || isCopyOfThis(repository, download.path))) return assumed;
  if (download?.is === 'absent') return download;
  if (download?.is !== 'here') return { is: 'elsewhere', ...(download && { download }) };
  const isInSubmodule = inside && repository.emptySubmoduleOf(childPath(download.path, inside));
  return isInSubmodule ? { is: 'elsewhere' } : under(download.path);
}

/** Whether a download is this repository under another name, such as a mirror, or an artifact that is made from it. */
const isCopyOfThis = (repository: Repository, root: string): boolean =>
  repository.query(`is copy ${root}`, (read) => {
    const theirs = read.filesUnder(root);
    return 2 * theirs.filter((file) => read.kind(file) === 'file').length >= theirs.length;
  });

/** `otherwise` tells how to bring the source into view without a download. */
export function gapElsewhere({ download }: Elsewhere, reason: string, otherwise: string, { origin: at }: Field): Gap {
  return {
    ...(download ? gapOfDownload(download, reason, otherwise, at) : { reason, remedy: otherwise, at }),
    hides: anything,
  };
}

/** Records that `at` brings a directory in, if that was downloaded. */
export const noteDownload = <Built extends Rendered>(built: Built, path: string, at: Field): Built =>
  isDownloadedPath(path) ? { ...built, downloads: [{ path, at: at.origin }, ...(built.downloads ?? [])] } : built;
