import { join } from 'node:path';
import type { DeployContext } from '../deployers/deployer.ts';
import { cacheDirectory, diskCache, noCache } from '../host/cache.ts';
import { Scratch } from '../host/scratch.ts';
import type { World } from '../model/world.ts';
import { Repository } from '../snapshot/repository.ts';
import { buildWorld } from '../world/index.ts';
import type { LintOptions } from './options.ts';
import { openProject, type Project } from './project.ts';

/** Each edit of a chart adds renders. Downloads are kept for good, since a run without `--fetch` cannot replace one. */
const RENDERS_KEPT_DAYS = 30;

/** One revision, and all that is deployed from it. */
export interface Revision {
  readonly repository: Repository;
  readonly world: World;
}

/** What one run shares between the revisions that it builds. */
export interface Session {
  readonly project: Project;
  readonly options: LintOptions;
  /** The work tree. */
  readonly repository: Repository;
  build(repository: Repository): Promise<Revision>;
}

/** Opens the project, does the work, and removes the temporary files however that ends. */
export async function withSession<T>(options: LintOptions, work: (session: Session) => Promise<T>): Promise<T> {
  const project = await openProject(options);
  const { schemas } = project;
  const findGivenSchema = schemas.length ? (await import('./given-schemas.ts')).openGivenSchemas(schemas) : undefined;
  const scratch = new Scratch();
  const shared = {
    cache: options.cache === false ? noCache : diskCache(join(cacheDirectory(), 'renders'), RENDERS_KEPT_DAYS),
    downloads: diskCache(join(cacheDirectory(), 'charts')),
    scratch,
    fetch: options.fetch ?? false,
    versions: project.versions,
    sources: project.sources,
    findGivenSchema,
    variables: project.config.variables,
    overlaps: project.overlaps,
    isAimedAt: project.isAimedAt,
    track: progressTracker(options.onProgress),
  } satisfies Omit<DeployContext, 'repository'>;
  const build = async (repository: Repository) => ({
    repository,
    world: await buildWorld({ ...shared, repository }, project.worldRequest),
  });
  try {
    return await work({ project, options, repository: new Repository(project.checkout), build });
  } finally {
    scratch.remove();
  }
}

function progressTracker(onProgress: LintOptions['onProgress']): DeployContext['track'] {
  let [done, total] = [0, 0];
  return (work) => {
    onProgress?.(done, ++total);
    return work.finally(() => onProgress?.(++done, total));
  };
}
