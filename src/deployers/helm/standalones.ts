import { groupBy } from '../../base/collections.ts';
import type { PipelineFiles } from '../../scripts/files.ts';
import { readPipelines } from '../../scripts/index.ts';
import type { DeployContext, Standalone } from '../deployer.ts';
import { plansIn } from './command/plan.ts';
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
      build(placement) {
        for (const gap of gaps) placement.addGap(gap);
        return Promise.all(plans.map((plan) => unitOf(context, plan, placement)));
      },
    }));
}
