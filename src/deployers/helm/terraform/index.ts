import { hclGrammar } from '../../../host/grammar.ts';
import { Modules } from '../../../scripts/terraform/modules.ts';
import { HclParser } from '../../../scripts/terraform/parser.ts';
import { readResources } from '../../../scripts/terraform/resources.ts';
import type { DeployContext } from '../../deployer.ts';
import type { ReleaseFile } from '../release-spec.ts';
import { releaseSpecOf } from './release-spec.ts';

/** The `helm_release` resources of each root module. `files` are those that declare one. */
export async function readTerraform(context: DeployContext, files: readonly string[]): Promise<ReleaseFile[]> {
  const modules = new Modules(context.repository, await HclParser.load(hclGrammar));
  const roots = readResources(modules, files, 'helm_release', (resource) => releaseSpecOf(context, resource));
  return [
    ...roots.map(({ directory, resources, gaps }) => ({ name: `terraform ${directory}`, specs: resources, gaps })),
    { name: 'terraform', specs: [], gaps: modules.gaps },
  ];
}
