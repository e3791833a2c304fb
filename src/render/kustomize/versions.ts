/** How older releases of kustomize differ from the current one, by the source at each tag. */
import type { Field } from '../../model/field.ts';
import { attempt, buildFailure, Failure } from '../../model/rendered.ts';
import { atLeast } from '../../model/version.ts';
import { removeIn, setIn } from '../../model/write.ts';
import { Declined } from './declined.ts';

/** The `major.minor` of a kustomize that builds otherwise than the current one, which is `undefined`. */
export type OlderKustomize = string | undefined;

/** The release that first knew some fields, and the list whose entries have them, if they are not at the top. */
const FIELDS: readonly { since: string; names: readonly string[]; list?: string }[] = [
  { since: '4.5', names: ['includeTemplates'], list: 'labels' },
  { since: '5.0', names: ['sortOptions'] },
  {
    since: '5.0',
    names: ['additionalValuesFiles', 'apiVersions', 'nameTemplate', 'skipHooks', 'skipTests'],
    list: 'helmCharts',
  },
  { since: '5.3', names: ['kubeVersion'], list: 'helmCharts' },
  { since: '5.5', names: ['debug'], list: 'helmCharts' },
  { since: '5.7', names: ['devel'], list: 'helmCharts' },
  { since: '5.7', names: ['sourceValue'], list: 'replacements' },
];
const LAST_CHANGE = '5.7';

/** Releases that build alike give the same answer, so that they share their builds. */
export const olderKustomize = (release: string | undefined): OlderKustomize =>
  release === undefined || atLeast(release, LAST_CHANGE) ? undefined : release;

export const isBefore = (version: OlderKustomize, release: string): boolean =>
  version !== undefined && !atLeast(version, release);

/**
 * Before 5.0, `inventory` is known, and one bare path renames `patches` to `patchesStrategicMerge`, as in
 * `FixKustomizationPreUnmarshalling`. If that key is there already, the later of the two wins.
 */
export function withoutLegacyFields(document: Field, version: OlderKustomize): Field {
  if (!isBefore(version, '5.0')) return document;
  const known = document.at('inventory').present ? removeIn(document, ['inventory']) : document;
  const hasBarePath = known
    .at('patches')
    .items()
    .some((entry) => entry.string() !== undefined);
  const [, last] = known.entries().findLast(([key]) => key === 'patches' || key === 'patchesStrategicMerge') ?? [];
  return hasBarePath && last ? setIn(removeIn(known, ['patches']), ['patchesStrategicMerge'], last) : known;
}

export function checkFieldsAreKnown(kustomization: Field, version: OlderKustomize): void {
  for (const { since, names, list } of FIELDS.filter(({ since }) => isBefore(version, since))) {
    for (const holder of list ? kustomization.at(list).items() : [kustomization]) {
      const name = names.find((each) => holder.at(each).present);
      if (!name) continue;
      const cause = `the field ${name} came in kustomize ${since}, and the deployer has ${version}`;
      throw buildFailure(cause, holder.at(name).keyOrigin);
    }
  }
}

/** A step that the current kustomize refuses and an older one may take. The real program is no help, since it is current too. */
export class Unfollowed extends Declined {}

/**
 * Runs transformers. Those of kustomize 5 refuse much that earlier ones passed over, such as a replacement whose target
 * lacks the field. A name that leads to no file or object fails in any release.
 */
export function transformAs(version: OlderKustomize, transform: () => void): void {
  const failure = attempt(transform);
  if (!(failure instanceof Failure)) return;
  if (!isBefore(version, '5.0') || failure.typo || failure.kind === 'unreadable') throw failure;
  throw new Unfollowed(`what kustomize ${version} does where kustomize 5 fails (${failure.message})`, failure.at);
}
