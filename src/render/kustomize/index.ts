import { memoize } from '../../base/collections.ts';
import type { Field } from '../../model/field.ts';
import type { KubeObject } from '../../model/object.ts';
import type { Rendered } from '../../model/rendered.ts';
import type { RenderContext } from '../context.ts';
import type { SharedBase } from './accumulate.ts';
import { buildInProcess, editedKustomization, type KustomizeRequest } from './in-process.ts';
import { buildWithRealKustomize, unbuilt } from './real.ts';
import { reusing } from './reuse.ts';

export type { KustomizeRequest } from './in-process.ts';
export { repeatedKeyFailure } from './keys.ts';
export { kustomizationFileIn, lossesOf, readKustomization } from './kustomization.ts';
export { targetMatches } from './selector.ts';

const sharedBases = memoize((_: RenderContext) => ({
  plain: new Map<string, SharedBase>(),
  decrypted: new Map<string, SharedBase>(),
}));

/** Builds as `kustomize build` does without load restrictions. Bad input gives `failures`; it never rejects. */
export async function buildKustomization(context: RenderContext, request: KustomizeRequest): Promise<Rendered> {
  const { withheld, decrypts } = request;
  const bases = sharedBases(context)[decrypts ? 'decrypted' : 'plain'];
  // Shared bases are built from all files. It is rare that one of them is withheld, and then the build is done anew.
  let result = await reusing(context, request, () =>
    buildInProcess(context, { ...request, withheld: undefined }, { bases }),
  );
  if (withheld && result.inputs.some((input) => withheld(input))) result = await buildInProcess(context, request);
  if (!result.declined) return result;
  const real = await buildWithRealKustomize(context, request.directory, editedKustomization(request), result.declined);
  return { ...real, inputs: [...new Set([...result.inputs, ...real.inputs])] };
}

/** Applies the `patches` and `images` of `kustomization` to objects from elsewhere, as a post-renderer does. */
export async function kustomizeObjects(
  context: RenderContext,
  objects: readonly KubeObject[],
  kustomization: Field,
): Promise<Rendered> {
  const request = { directory: '.', at: kustomization.origin, kustomization, inflatesCharts: false };
  const result = await buildInProcess(context, request, { objects });
  return result.declined ? unbuilt(result.declined) : result;
}
