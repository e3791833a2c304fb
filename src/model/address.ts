/** What `--fetch` can bring in besides charts, and what came of asking for it. */

import { normalizeUrl } from '../base/url.ts';
import type { Origin } from './origin.ts';
import type { Gap } from './rendered.ts';

/** A revision of a Git repository. The first of `range`, `refs` and `commit` that leads to a commit counts. */
export interface GitAddress {
  readonly kind: 'git';
  /** `http` or `https`. */
  readonly url: string;
  /** As it is written, such as "tag v1.2.0". */
  readonly revision: string;
  /** The highest tag in it. */
  readonly range?: string | undefined;
  /** Full names, of which the first that exists is taken. */
  readonly refs?: readonly string[] | undefined;
  /** It may be cut short. */
  readonly commit?: string | undefined;
}

/** An OCI artifact, at `oci://host/path`. `digest` beats `semver`, which beats `tag`. */
export interface ArtifactAddress {
  readonly kind: 'artifact';
  readonly url: string;
  readonly tag?: string | undefined;
  readonly semver?: string | undefined;
  readonly semverFilter?: string | undefined;
  readonly digest?: string | undefined;
  readonly plainHttp?: boolean | undefined;
  /** Of the layer to take. */
  readonly mediaType?: string | undefined;
  /** A packaged chart loses its top directory, as under Argo CD. */
  readonly isChartUnwrapped?: boolean;
}

export interface FileAddress {
  readonly kind: 'file';
  readonly url: string;
}

export type Address = GitAddress | ArtifactAddress | FileAddress;

export type Download =
  /** `path` is where it lies in the file tree: a directory, or the file of a `FileAddress`. */
  | { readonly is: 'here'; readonly path: string }
  /** The server answered, and has no such revision or file. */
  | { readonly is: 'absent'; readonly cause: string }
  | Undownloaded;

export type Undownloaded = { readonly is: 'needed' } | { readonly is: 'failed'; readonly cause: string };

/** `github.com/acme/apps`. It has no revision, so that findings keep their fingerprints when that changes. */
export const nameOfAddress = ({ url }: Address): string => normalizeUrl(url.replace(/[?#].*/, ''));

/** The name under which a single file is kept. Its extension tells how it is read. */
export const fileNameOf = (address: FileAddress): string =>
  `file${/\.(?:ya?ml|json)$/.exec(nameOfAddress(address))?.[0] ?? '.yaml'}`;

/** `reason` says what is remote, and `otherwise` how to do without a download. */
export function gapOfDownload(download: Undownloaded, reason: string, otherwise: string, at: Origin): Gap {
  return download.is === 'needed'
    ? { reason, remedy: `run with --fetch, or ${otherwise}`, at, download: 'needed' }
    : {
        reason: `${reason}, and could not be downloaded: ${download.cause}`,
        remedy: `check its address and your login, or ${otherwise}`,
        at,
        download: 'failed',
      };
}
