import { Field } from '../../model/field.ts';
import type { KubeObject } from '../../model/object.ts';
import type { Origin } from '../../model/origin.ts';
import { type DownloadUse, Failure, type Rendered, rendered } from '../../model/rendered.ts';
import type { RenderContext } from '../context.ts';
import { renderChart } from '../helm/index.ts';
import { accumulate, type KustomizationContext, loadKustomization } from './accumulate.ts';
import { Build } from './build.ts';
import type { Inflating } from './charts.ts';
import { Declined } from './declined.ts';
import { finish } from './finish.ts';
import { conformKustomization } from './kustomization.ts';
import { type FileFilter, Loader } from './loader.ts';
import { Resource } from './resource.ts';
import type { OlderKustomize } from './versions.ts';

export interface KustomizeRequest {
  readonly directory: string;
  /** What asks for the build. */
  readonly at: Origin;
  /** Used in place of the directory's own file: a deployer's edited copy of it, or one that it generates. */
  readonly kustomization?: Field | undefined;
  /** Whether `helmCharts` are rendered. If not, they fail the build, as under Flux. */
  readonly inflatesCharts: boolean;
  readonly filter?: FileFilter | undefined;
  /** Patches and generator inputs that SOPS encrypted are decrypted first, so their values are unknown. */
  readonly decrypts?: boolean | undefined;
  readonly version?: OlderKustomize;
  /** kustomize's default: a kustomization may read no file outside its own directory. */
  readonly isRootOnly?: boolean | undefined;
}

export const editedKustomization = ({ kustomization }: KustomizeRequest): Field | undefined =>
  kustomization && conformKustomization(kustomization, 'lenient');

export async function buildInProcess(
  context: RenderContext,
  request: KustomizeRequest,
  /** Objects that are in the build without being listed. */
  objects?: readonly KubeObject[],
): Promise<Rendered & { readonly declined?: Declined }> {
  const { repository } = context;
  const { directory, filter, decrypts = false, inflatesCharts, version, isRootOnly } = request;
  const inputs = new Set<string>();
  const downloads = new Set<DownloadUse>();
  const read = () => ({ inputs: [...inputs], downloads: [...downloads] });
  const view = { repository, filter, decrypts, version, isRootOnly, inputs, downloads };
  const loader = new Loader(view, repository.tree.realPath(directory));
  const top: KustomizationContext = {
    build: new Build(),
    loader,
    run: { inflatesCharts, directories: [], visits: 0, charts: 0 },
  };
  const at = new Field(directory, request.at);
  try {
    if (!objects) loader.kustomizationFile();
    top.build.resources.add(objects?.map((object) => new Resource(object)) ?? [], at);
    await withCharts(context, accumulate(top, editedKustomization(request) ?? loadKustomization(loader, at)));
    const { gaps, charts, selections } = top.build;
    return rendered({
      objects: finish(top),
      ...read(),
      gaps: [...gaps],
      charts,
      selections: [...selections],
    });
  } catch (error) {
    if (error instanceof Failure) return rendered({ ...read(), failures: [error] });
    if (error instanceof Declined) return { ...rendered(read()), declined: error };
    throw error;
  }
}

async function withCharts(context: RenderContext, work: Inflating): Promise<void> {
  let pause = work.next();
  while (!pause.done) pause = work.next(await renderChart(context, pause.value));
}
