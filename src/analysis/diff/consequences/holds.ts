/** Why a change is not deployed, or not until someone acts. */

import { isDeepStrictEqual } from 'node:util';
import { isDownloadedPath, isUnder } from '../../../base/path.ts';
import type { Consequence } from '../../../model/diff.ts';
import { hasDoubt } from '../../../model/doubt.ts';
import type { ArgoSource } from '../../../model/units/argo.ts';
import { isUnknown } from '../../../model/unknown.ts';
import type { ArgoUnit, HelmReleaseUnit, Unit, World } from '../../../model/world.ts';
import { changedAccessOf } from '../../../tools/helm/identity.ts';
import { actionOf, isSameRelease } from '../../../tools/helm/release.ts';
import type { OwnedObject, Pair } from '../../changes/pairs.ts';
import { isReadFromWorkTree } from '../../changes/revisions.ts';
import { actionFor } from './fate.ts';
import { startsSync } from './sync.ts';
import { say } from './wording.ts';

const held = (text: string): Consequence[] => [say('held', text)];

/** `undefined` if the deployer sends the object to the cluster. */
export function objectHoldOf(
  world: World,
  before: OwnedObject | undefined,
  { unit, object }: OwnedObject,
): Consequence[] | undefined {
  const { role } = unit.treatment(object);
  if (role === 'skipped')
    return unit.deployer === 'flux' ? held('Flux does not apply it, since it is marked to be skipped.') : [];
  if (role !== 'create-only' || hasDoubt(unit, 'trial-install')) return undefined;
  if (before && isDeepStrictEqual(before.object.value, object.value)) return [];
  if (unit.deployer === 'flux') return before && held('Flux does not update it, since it is marked IfNotPresent.');
  return chartCrdHoldOf(unit, actionFor(world, unit), before ? 'update' : 'install');
}

function chartCrdHoldOf(
  unit: Unit,
  action: 'install' | 'upgrade',
  verb: 'install' | 'update',
): Consequence[] | undefined {
  const isUpgrade = action === 'upgrade';
  if (unit.deployer !== 'helm-controller') {
    if (hasDoubt(unit, 'deployer-assumed') || (verb === 'install' && !isUpgrade)) return undefined;
    return held(`Helm does not ${verb} it, since it comes from crds/.`);
  }
  // Follows helm-controller's `applyCRDs`.

  const policy = unit.spec.at(action, 'crds').text() ?? (isUpgrade ? 'Skip' : 'Create');
  if (policy === 'CreateReplace' || (policy === 'Create' && verb === 'install')) return undefined;
  return held(`Helm does not ${verb} it, since it comes from crds/ and ${action}.crds is ${policy}.`);
}

export function holdOf(world: World, before: Unit | undefined, after: Unit): Consequence[] {
  if (hasDoubt(after, 'open-input')) return [];
  const { heldBy } = after.lifecycle();
  if (heldBy === 'suspension') return held('It is suspended, so nothing happens until it is resumed.');
  if (after.deployer === 'argo') return argoHoldOf(world, before, after);
  if (!before) return [];
  if (heldBy === 'revision' && isPinnedAsBefore(world, { before, after }))
    return held('Its source follows a tag or a commit, so the edits to its files wait until that holds them.');
  if (after.deployer === 'helm-controller' && keepsOldChart(world, before, after))
    return held("Flux packages the chart again only when its version changes, so the edits to the chart's files wait.");
  if (
    after.deployer === 'helm' &&
    isSameRelease(before, after) &&
    !actionOf(after, 'upgrade') &&
    !changedAccessOf({ before, after })
  )
    return held('helm install does not upgrade a release that is there.');
  return [];
}

function argoHoldOf(world: World, before: Unit | undefined, after: ArgoUnit): Consequence[] {
  const { set, declaration, automated } = after;
  const policy = set?.at('spec', 'syncPolicy', 'applicationsSync').text() ?? '';
  const isRegenerated = before && !isDeepStrictEqual(before.declaration?.value, declaration?.value);
  if (isRegenerated && ['create-only', 'create-delete'].includes(policy))
    return held(`The ApplicationSet does not update the Application, since applicationsSync is ${policy}.`);
  // A set that rolls out in steps starts each sync itself.
  const isSyncedBySet = set?.at('spec', 'strategy', 'type').value === 'RollingSync';
  const starts = before ? startsSync(world, { before, after }) : true;
  if (!automated && !isSyncedBySet) return held('It has no automated sync, so nothing happens until someone syncs it.');
  const pin = before && keptPinOf(world, before, after);
  if (pin) return held(`Its source follows revision ${pin}, so the edits to its files wait until that holds them.`);
  return starts === false && hasNewHook(before, after)
    ? held('A change to hooks alone starts no sync, so it waits for the next one.')
    : [];
}

const hasNewHook = (before: Unit | undefined, after: Unit): boolean =>
  after.objects.some(
    (object) =>
      after.treatment(object).role === 'hook' &&
      !before?.objects.some((old) => isDeepStrictEqual(old.value, object.value)),
  );

const isEdited = ({ repository, base }: World, file: string): boolean =>
  !isDownloadedPath(file) && repository.textOf(file) !== base?.repository.textOf(file);

/** The tag or commit at which an Application still reads files that were edited. A name with no digit probably moves. */
function keptPinOf(world: World, before: Unit, after: ArgoUnit): string | undefined {
  const revisionOf = ({ field }: ArgoSource) => field.at('targetRevision').string() ?? '';
  const olds = before.deployer === 'argo' ? before.sources.map(revisionOf) : [];
  const isTouched = ({ inputs }: ArgoSource) => inputs.some((file) => isEdited(world, file));
  // A file that was deleted is an input only at the base.
  const sourcesAt = (index: number) =>
    [before, after].flatMap((unit) => (unit.deployer === 'argo' && unit.sources[index]) || []);
  return after.sources
    .filter((source) => isReadFromWorkTree(after, source))
    .filter((source) =>
      source.directory === undefined
        ? after.sources.some((chart) => chart.assumed && isTouched(chart))
        : source.assumed && sourcesAt(after.sources.indexOf(source)).some(isTouched),
    )
    .map(revisionOf)
    .find((revision) => olds.includes(revision) && !isUnknown(revision) && /\d|^refs\/tags\//.test(revision));
}

function isPinnedAsBefore(world: World, { before, after }: Pair<Unit>): boolean {
  const [old, ref] = [before, after].map((unit) =>
    'source' in unit ? unit.source?.object?.at('spec', 'ref') : undefined,
  );
  // A tag such as `main` or `latest` is probably pushed anew for every commit.
  const isMoving = ref?.entries().every(([key, field]) => key === 'tag' && !/\d/.test(field.text() ?? ''));
  return (
    !isMoving &&
    isDeepStrictEqual(old?.value, ref?.value) &&
    [...before.inputs, ...after.inputs].some((file) => isEdited(world, file))
  );
}

/** Whether a chart in Git, or one of its `valuesFiles`, was edited under `reconcileStrategy: ChartVersion` with no new version. */
export function keepsOldChart(world: World, before: Unit, after: HelmReleaseUnit): boolean {
  const { chartSpec, source, release, valuesFiles } = after;
  const { chart } = release;
  const strategy = chartSpec.at('reconcileStrategy');
  if (chart.is !== 'local' || source?.reference.kind !== 'GitRepository') return false;
  if (strategy.value === 'Revision' || strategy.unknown || before.deployer !== 'helm-controller') return false;
  // An edit to the HelmChart's own spec has it packaged again.
  if (!isDeepStrictEqual(before.chartSpec.value, chartSpec.value)) return false;
  const files = [...after.inputs.filter((file) => isUnder(file, chart.path)), ...valuesFiles.map(({ path }) => path)];
  return before.charts[0]?.version === after.charts[0]?.version && files.some((file) => isEdited(world, file));
}
