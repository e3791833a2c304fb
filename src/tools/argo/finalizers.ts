import type { ArgoUnit } from '../../model/world.ts';

const RESOURCES_FINALIZER = 'resources-finalizer.argocd.argoproj.io';

/** An ApplicationSet adds the finalizer to an Application that has none, unless it is told to preserve resources. */
export function cascades({ declaration, set }: ArgoUnit): boolean {
  const finalizers = declaration?.at('metadata', 'finalizers').items() ?? [];
  if (finalizers.length) return finalizers.some((finalizer) => finalizer.text()?.startsWith(RESOURCES_FINALIZER));
  return set !== undefined && set.at('spec', 'syncPolicy', 'preserveResourcesOnDeletion').value !== true;
}
