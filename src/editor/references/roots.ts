/** Where in the work tree the paths of a Flux source or an Argo CD repository start. */
import { getOrMake, memoize } from '../../base/collections.ts';
import { sourceReference } from '../../deployers/flux/source.ts';
import type { Field } from '../../model/field.ts';
import { type KubeObject, namespacesMatch, referenceId } from '../../model/object.ts';
import type { Unit, World } from '../../model/world.ts';
import { artifactPath } from '../../tools/flux/artifact-path.ts';
import { isReconciled, type Reconciled } from '../../tools/flux/kinds.ts';
import type { View } from '../assistant.ts';

/** The path that a Kustomization or HelmRelease asks its source for, and where that was found. */
export function locatedBy(unit: Reconciled): { at: Field; directory: string | undefined } {
  if (unit.deployer === 'flux') return { at: unit.spec.at('path'), directory: unit.directory };
  const { chart } = unit.release;
  return { at: unit.chartSpec.at('chart'), directory: chart.is === 'local' ? chart.path : undefined };
}

function rootsShownBy(unit: Unit): [source: string, root: string | undefined][] {
  if (unit.deployer === 'argo')
    return unit.sources.map(({ field, root, assumed }) => [
      field.at('repoURL').text() ?? '',
      assumed ? undefined : root,
    ]);
  if (!isReconciled(unit) || !unit.source) return [];
  const { at, directory = '' } = locatedBy(unit);
  const path = artifactPath(at.string());
  const root =
    directory === path ? '.' : directory.endsWith(`/${path}`) ? directory.slice(0, -path.length - 1) : undefined;
  return [[referenceId(unit.source.reference), root]];
}

/** A path that is half typed leads nowhere, but other units of the same source show its root. */
const knownRoots = memoize((world: World) => {
  const roots = new Map<string, Set<string>>();
  for (const [source, root] of world.units().flatMap(rootsShownBy))
    if (root) getOrMake(roots, source, () => new Set()).add(root);
  return roots;
});

export function rootsOfUrl({ world, repository }: View, url: string): string[] {
  const known = knownRoots(world).get(url);
  if (known) return [...known];
  // Without a remote, nothing shows that the URL is another repository's.
  if (repository.isOwnUrl(url) || !repository.git?.remotes.length) return ['.'];
  return [repository.source(url) ?? []].flat();
}

export function rootsOfSource(view: View, sourceRef: Field, referrer: KubeObject): string[] {
  const reference = sourceReference(sourceRef, referrer);
  const known = knownRoots(view.world).get(referenceId(reference));
  if (known || reference.kind !== 'GitRepository') return [...(known ?? [])];
  const sources = view.repository
    .written(reference.group, reference.kind)
    .filter(({ name, namespace }) => name === reference.name && namespacesMatch(namespace, reference.namespace));
  if (!sources.length) return reference.name === 'flux-system' ? ['.'] : [];
  return sources.flatMap((source) => rootsOfUrl(view, source.at('spec', 'url').text() ?? ''));
}
