import { noCache } from '../../src/host/cache.ts';

/** What the renderers need, offline and without a cache. */
export const renderContext = (repository, scratch) => ({
  repository,
  cache: noCache,
  downloads: noCache,
  scratch,
  fetch: false,
  versions: {},
  track: (work) => work,
});
