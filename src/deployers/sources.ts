import { resolvePath } from '../base/path.ts';
import type { DeployContext } from './deployer.ts';

/** Where a path of some Git or OCI source lies in the file tree. `root` is that source's root. */
export type Located =
  /** The source is in view, so a missing path is a fault. `path` is `undefined` if it climbs out. */
  | { readonly is: 'certain'; readonly root: string; readonly path: string | undefined }
  /** It is only taken to be this repository, because the path exists here. */
  | { readonly is: 'assumed'; readonly root: string; readonly path: string }
  | { readonly is: 'elsewhere' };

export interface SourceRequest {
  readonly url: string | undefined;
  readonly path: string;
  /** It follows the branch that the repository deploys from. */
  readonly onDeployedBranch: boolean;
  /** It is this repository whatever its URL, as the source of a Flux entry point is. */
  readonly own?: boolean;
  /** Where an `own` source with another repository's URL starts, if this one holds a copy of it. */
  readonly copyRoot?: string | undefined;
}

export function locateSource(context: DeployContext, request: SourceRequest): Located {
  const { url, path, onDeployedBranch, own, copyRoot = '.' } = request;
  const inside = resolvePath('.', path);
  const checkout = context.repository.source(url ?? '');
  const under = (root: string): Located => ({ is: 'certain', root, path: inside && resolvePath(root, inside) });
  if (checkout !== undefined) return under(checkout);
  if (onDeployedBranch && context.repository.isOwnUrl(url)) return under('.');
  if (onDeployedBranch && own) return under(copyRoot);
  const exists = inside !== undefined && inside !== '.' && context.repository.kind(inside) !== undefined;
  return exists ? { is: 'assumed', root: '.', path: inside } : { is: 'elsewhere' };
}
