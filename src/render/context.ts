import type { Cache } from '../host/cache.ts';
import type { Scratch } from '../host/scratch.ts';
import type { GivenVersions } from '../model/version.ts';
import type { Repository } from '../snapshot/repository.ts';

/** What a renderer may use. There is one for each revision, so it can key what is worked out once. */
export interface RenderContext {
  readonly repository: Repository;
  readonly cache: Cache;
  /** Where remote charts are kept. Unlike `cache`, it is read with `--no-cache` too. */
  readonly downloads: Cache;
  readonly scratch: Scratch;
  /** Whether remote charts may be downloaded. */
  readonly fetch: boolean;
  readonly versions: GivenVersions;
  /** Counts slow work for the progress line. */
  track<T>(work: Promise<T>): Promise<T>;
}
