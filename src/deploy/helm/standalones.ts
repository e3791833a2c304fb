import { groupBy } from '../../model/collections.ts';
import type { DeployContext, Standalone } from '../deployer.ts';
import { plansIn } from './command/plan.ts';
import type { PipelineFiles } from './pipelines/files.ts';
import { readPipelines } from './pipelines/index.ts';
import { type Plans, unitOf } from './plan.ts';

/** The releases that commands and helmfiles deploy, with one cluster for each file. */
export async function standalonesIn(context: DeployContext, files: PipelineFiles): Promise<Standalone[]> {
  const pipelines = await readPipelines(context.repository, files);
  const found = [...groupBy(pipelines, ({ file }) => file)].map(
    ([name, ofFile]): Plans => ({
      name,
      plans: ofFile.flatMap((pipeline) => plansIn(context, pipeline)),
      gaps: ofFile.flatMap(({ gaps = [] }) => gaps),
    }),
  );
  if (
    files.helmfiles.length ||
    pipelines.some(({ commands }) => commands.some(({ program }) => program === 'helmfile'))
  ) {
    const { helmfilePlans } = await import('./helmfile/index.ts');
    found.push(...helmfilePlans(context, files.helmfiles, pipelines));
  }
  return found
    .filter(({ plans, gaps }) => plans.length || gaps.length)
    .map(({ name, plans, gaps }) => ({
      name,
      build(site) {
        for (const gap of gaps) site.addGap(gap);
        return Promise.all(plans.map((plan) => unitOf(context, plan, site)));
      },
    }));
}
