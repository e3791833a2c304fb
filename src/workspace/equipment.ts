import { join } from 'node:path';
import type { DeployContext } from '../deployers/deployer.ts';
import type { LintOptions } from '../engine/options.ts';
import { cacheDirectory, diskCache, noCache } from '../host/cache.ts';
import { networkAccess } from '../host/network/access.ts';
import { Scratch } from '../host/scratch.ts';
import { SourceStore } from '../host/source-store.ts';
import { WorkspaceDownloads } from './downloads.ts';
import { Jobs } from './jobs.ts';

/** Each edit of a large file of CRDs adds an entry. Downloads are kept for good, since a run without `--fetch` cannot replace one. */
const CACHE_KEPT_DAYS = 30;

export type Services = Pick<
  DeployContext,
  'cache' | 'downloads' | 'scratch' | 'network' | 'renderer' | 'run' | 'runInTurn'
>;

/** What a workspace has apart from the project's files. */
export interface Equipment {
  readonly jobs: Jobs;
  readonly services: Services;
  readonly downloads: WorkspaceDownloads;
}

/** The directories in which downloads are kept. */
export const downloadPlaces = () => ({
  charts: join(cacheDirectory(), 'charts'),
  sources: join(cacheDirectory(), 'sources'),
});

export function equip(options: LintOptions): Equipment {
  const jobs = new Jobs(options.onProgress);
  const places = downloadPlaces();
  const scratch = new Scratch();
  const network = networkAccess(options, process.env);
  return {
    jobs,
    services: {
      cache: options.cache === false ? noCache : diskCache(join(cacheDirectory(), 'renders'), CACHE_KEPT_DAYS),
      downloads: diskCache(places.charts),
      scratch,
      network,
      renderer: options.renderer,
      run: (work) => jobs.runSlow(work),
      runInTurn: (work) => jobs.runInTurn(work),
    },
    downloads: new WorkspaceDownloads(
      new SourceStore(places.sources),
      network &&
        (async (address) => {
          const { downloadSource } = await import('../host/network/sources.ts');
          return jobs.runSlow((signal) => downloadSource(network, address, scratch, signal));
        }),
    ),
  };
}
