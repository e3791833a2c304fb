import { noCache } from '../../src/host/cache.ts';
import { KeyedCache } from '../../src/snapshot/keyed-cache.ts';

/** What the renderers need, offline and without a cache. */
export const renderContext = (repository, scratch) => ({
  repository,
  cache: noCache,
  downloads: noCache,
  scratch,
  network: undefined,
  versions: {},
  memory: new KeyedCache(),
  run: (work) => work(new AbortController().signal),
  runInTurn: (work) => work(),
});
