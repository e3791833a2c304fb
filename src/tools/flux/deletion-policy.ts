import type { FluxUnit } from '../../model/world.ts';

/** Whether a Kustomization that is not suspended takes its objects with it. Follows `finalizerShouldDeleteResources`. */
export function deletesOnRemoval({ spec, prune }: FluxUnit): boolean {
  const policy = spec.at('deletionPolicy').text() ?? 'MirrorPrune';
  return policy === 'Delete' || policy === 'WaitForTermination' || (policy === 'MirrorPrune' && prune.value);
}
