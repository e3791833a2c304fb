import { groupBy } from '../../base/collections.ts';
import type { PipelineFiles } from '../../scripts/files.ts';
import { readPipelines } from '../../scripts/index.ts';
import type { DeployContext, Standalone } from '../deployer.ts';
import { releaseSpecsIn } from './command/release-specs.ts';
import { type ReleaseFile, unitOf } from './release-spec.ts';

/** The releases that commands, helmfiles and Terraform deploy, with one cluster for each file or root module. */
export async function standalonesIn(
  context: DeployContext,
  files: PipelineFiles,
  terraform: readonly string[],
): Promise<Standalone[]> {
  const pipelines = await readPipelines(context.repository, files);
  const found = [...groupBy(pipelines, ({ file }) => file)].map(
    ([name, ofFile]): ReleaseFile => ({
      name,
      specs: ofFile.flatMap((pipeline) => releaseSpecsIn(context, pipeline)),
      gaps: ofFile.flatMap(({ gaps = [] }) => gaps),
    }),
  );
  if (
    files.helmfiles.length ||
    pipelines.some(({ commands }) => commands.some(({ program }) => program === 'helmfile'))
  ) {
    const { readHelmfiles } = await import('./helmfile/index.ts');
    found.push(...readHelmfiles(context, files.helmfiles, pipelines));
  }
  if (terraform.length) {
    const { readTerraform } = await import('./terraform/index.ts');
    found.push(...(await readTerraform(context, terraform)));
  }
  return found
    .filter(({ specs, gaps }) => specs.length || gaps.length)
    .map(({ name, specs, gaps }) => ({
      name,
      build(placement) {
        for (const gap of gaps) placement.addGap(gap);
        return Promise.all(specs.map((spec) => unitOf(context, spec, placement)));
      },
    }));
}
