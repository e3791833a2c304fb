import type { Cache } from '../host/cache.ts';
import type { NetworkAccess } from '../host/network/access.ts';
import type { Scratch } from '../host/scratch.ts';
import type { GivenVersions } from '../model/version.ts';
import type { KeyedCache } from '../snapshot/keyed-cache.ts';
import type { Repository } from '../snapshot/repository.ts';

/** What a renderer may use. */
export interface RenderContext {
  readonly repository: Repository;
  /** Kept while the workspace is open. Unlike `repository`, it still serves a result after its query has ended. */
  readonly memory: KeyedCache;
  /** Kept on disk. */
  readonly cache: Cache;
  /** Where remote charts are kept. Unlike `cache`, it is read with `--no-cache` too. */
  readonly downloads: Cache;
  readonly scratch: Scratch;
  /** Absent unless the user allows downloads. */
  readonly network: NetworkAccess | undefined;
  /** `helm` renders every chart with that program, and not in process. */
  readonly renderer?: 'builtin' | 'helm' | undefined;
  readonly versions: GivenVersions;
  /** Whether anything at or under this path is reported. If this is absent, all is. */
  overlaps?(path: string): boolean;
  /** Runs a program or a download, which the progress line counts and a cancellation stops. */
  run<T>(work: (signal: AbortSignal) => Promise<T>): Promise<T>;
  /** As `run`, for a render in process. Only one is under way at a time, so only its provenance is in memory. */
  runInTurn<T>(work: () => Promise<T>): Promise<T>;
}
