/** Resolves `needs` as `HelmState.reformat` does in helmfile. Kube contexts are not compared. */

import type { Field } from '../../../model/field.ts';
import type { ReleaseName, UnmetNeed } from '../../../model/units/helm.ts';
import { mayEqual } from '../../../model/unknown.ts';
import { declaredReleasesOf } from './release.ts';
import type { Run } from './runs.ts';
import type { State } from './state.ts';

/** The entries of a release's `needs` that name no release of its own helmfile. One that is not installed will do. */
export function unmetNeedsOf(state: State, release: Field, run: Run | undefined): UnmetNeed[] {
  const entries = release.at('needs').items();
  if (!entries.length || state.list('releases').some((each) => each.unknown)) return [];
  const override = run?.args.value('namespace') ?? state.setting('namespace').text();
  const nameOf = (each: Field): ReleaseName => ({
    name: each.at('name').text() ?? '',
    namespace: override ?? each.at('namespace').text() ?? '',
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
