import { noCache } from '../../src/host/cache.ts';
import { Memory } from '../../src/snapshot/memory.ts';

/** What the renderers need, offline and without a cache. */
export const renderContext = (repository, scratch) => ({
  repository,
  cache: noCache,
  downloads: noCache,
  scratch,
  fetch: false,
  versions: {},
  memory: new Memory(),
  run: (work) => work(new AbortController().signal),
});
