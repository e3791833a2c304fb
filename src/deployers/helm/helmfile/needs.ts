/** Resolves `needs` as `HelmState.reformat` does in helmfile. Kube contexts are not compared. */

import type { Field } from '../../../model/field.ts';
import type { ReleaseName, UnmetNeed } from '../../../model/units/helm.ts';
import { mayEqual } from '../../../model/unknown.ts';
import { declaredReleasesOf, isInstalled, namespaceOf } from './release.ts';
import type { State } from './state.ts';

/**
 * helmfile also checks the needs of the releases that it leaves out. They have no unit, so the first of those that are
 * installed answers for them. Without one, each is a gap. The result has one list for each installed release.
 */
export function unmetNeedsOf(state: State, selected: readonly Field[]): UnmetNeed[][] {
  const deployed = selected.filter(isInstalled);
  const leftOut = declaredReleasesOf(state).flatMap((each) => (deployed.includes(each) ? [] : unmetIn(state, each)));
  if (selected.length && !deployed.length)
    for (const { at } of leftOut) state.addGap(`helmfile finds no release ${at.text()}`, at.origin);
  return deployed.map((release, index) => [...unmetIn(state, release), ...(index ? [] : leftOut)]);
}

/** The entries of a release's `needs` that name no release of its own helmfile. One that is not installed will do. */
function unmetIn(state: State, release: Field): UnmetNeed[] {
  const entries = release.at('needs').items();
  if (!entries.length || state.list('releases').some((each) => each.unknown)) return [];
  const nameOf = (each: Field): ReleaseName => ({
    name: each.at('name').text() ?? '',
    namespace: namespaceOf(state, each) ?? '',
    at: each.at('name'),
  });
  const releases = declaredReleasesOf(state).map(nameOf);
  const own = nameOf(release);
  return entries.flatMap((entry) => {
    const [name, namespace = own.namespace] = entry.text()?.split('/').reverse() ?? [];
    const isNamed = (other: ReleaseName) => mayEqual(other.name, name) && mayEqual(other.namespace, namespace);
    if (!name || entry.unknown || releases.some(isNamed)) return [];
    const others = releases.filter((other) => other.name !== own.name || other.namespace !== own.namespace);
    return { name, namespace, at: entry, others, files: [...state.files] };
  });
}
