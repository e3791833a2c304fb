/** What `synclint init` finds and does. */
import type { Remote } from '../base/remote.ts';
import type { Tool } from './version.ts';

export interface FoundVersion {
  readonly tool: Tool;
  readonly number: string;
  /** The file that shows or gives it. With none, it is assumed. */
  readonly file: string | undefined;
}

/** A unit that a new file would disturb. */
export interface Reader {
  readonly label: string;
  readonly isFlux: boolean;
}

/** What a repository deploys. */
export interface Survey {
  readonly units: Readonly<Record<'kustomizations' | 'helmReleases' | 'applications' | 'releases' | 'other', number>>;
  /** The directory or file at which each starts. */
  readonly fluxClusters: readonly string[];
  /** The names or servers that Applications deploy to. */
  readonly argoClusters: readonly string[];
  /** The directories of the repository's own charts. */
  readonly ownCharts: readonly string[];
  /** How many units name a chart in a chart repository or a registry. */
  readonly remoteChartUses: number;
  readonly versions: readonly FoundVersion[];
  /** The file that is read, or would be. There is none if the configuration switches baselines off. */
  readonly baseline: string | undefined;
  /** By the file of `init` that each would read. */
  readonly readers: ReadonlyMap<string, Reader>;
  /** The root holds plain manifests, which a deployer that is declared elsewhere may sync. */
  readonly mayBeSyncedWhole: boolean;
}

/** Where a hook or a CI job can get synclint. */
export interface Source extends Remote {
  readonly revision: string;
}

export type CiSystem = 'github' | 'gitlab' | 'none';

/** What became of one file. Its name starts at Git's root. */
export type FileOutcome = { readonly file: string } & (
  | { readonly is: 'written' | 'extended'; readonly purpose: string }
  /** A file is `withheld` if it would break a sync. */
  | { readonly is: 'kept' | 'withheld'; readonly reason: string }
  /** It could not be changed safely, so the user is asked to add `text`. */
  | { readonly is: 'left'; readonly reason: string; readonly place: string; readonly text: string }
);

export interface Adoption {
  readonly files: readonly FileOutcome[];
  /** Sentences about what only the user can do. */
  readonly tasks: readonly string[];
  /** Today's findings were written to a baseline. */
  readonly hasRecorded?: boolean;
}
