import type { Field } from '../../model/field.ts';
import type { KubeObject } from '../../model/object.ts';
import type { Rendered } from '../../model/rendered.ts';
import type { RenderContext } from '../context.ts';
import { buildInProcess, editedKustomization, type KustomizeRequest } from './in-process.ts';
import { buildWithRealKustomize, unbuilt } from './real.ts';
import { isBefore, Unfollowed } from './versions.ts';

export type { KustomizeRequest } from './in-process.ts';
export { repeatedKeyFailure } from './keys.ts';
export {
  firstDocument,
  kustomizationFileIn,
  kustomizationFilesIn,
  lossesOf,
  readKustomization,
  strictKustomization,
} from './kustomization.ts';
export type { FileFilter } from './loader.ts';
export { repeatedObjectFailure } from './repeated-objects.ts';
export { resourceId } from './resource.ts';
export { targetMatches } from './selector.ts';
export { type OlderKustomize, olderKustomize } from './versions.ts';

/** Builds as `kustomize build` does. Bad input gives `failures`; it never rejects. */
export async function buildKustomization(context: RenderContext, request: KustomizeRequest): Promise<Rendered> {
  const { filter } = request;
  // Shared bases are built from all files. It is rare that one of them is withheld, and then the build is done anew.
  let result = await buildInProcess(context, { ...request, filter: undefined });
  if (filter && result.inputs.some((input) => filter.reasonFor(input, context.repository)))
    result = await buildInProcess(context, request);
  if (!result.declined) return result;
  const { declined } = result;
  let real =
    declined instanceof Unfollowed
      ? undefined
      : await buildWithRealKustomize(context, request.directory, editedKustomization(request), declined);
  // What the program on PATH refuses, the deployer's older one may take.
  if (!real || (real.failures.length && isBefore(request.version, '5.0')))
    real = unbuilt(declined, `pipe what kustomize ${request.version} prints to synclint -`);
  return { ...real, downloads: result.downloads ?? [], inputs: [...new Set([...result.inputs, ...real.inputs])] };
}

/** Applies the `patches` and `images` of `kustomization` to objects from elsewhere, as a post-renderer does. */
export async function kustomizeObjects(
  context: RenderContext,
  objects: readonly KubeObject[],
  kustomization: Field,
): Promise<Rendered> {
  const request = { directory: '.', at: kustomization.origin, kustomization, inflatesCharts: false };
  const result = await buildInProcess(context, request, objects);
  return result.declined ? unbuilt(result.declined) : result;
}
