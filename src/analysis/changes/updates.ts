/** The updates that the API server would refuse, and what the deployer then does. */

import { memoize } from '../../base/collections.ts';
import { isCrd } from '../../kube/crds.ts';
import type { Difference } from '../../kube/differences.ts';
import type { Refusal } from '../../kube/immutable/refusal.ts';
import { hasImmutableFields, refusalsOf } from '../../kube/immutable/updates.ts';
import { isJob, isWorkload } from '../../kube/pods.ts';
import { maySelect } from '../../kube/selector.ts';
import type { FaultKind } from '../../kube/validation/faults.ts';
import { faultsOf } from '../../kube/validation/objects.ts';
import type { Field } from '../../model/field.ts';
import type { KubeObject } from '../../model/object.ts';
import type { Origin } from '../../model/origin.ts';
import { versionOf } from '../../model/version.ts';
import type { ArgoUnit, FluxUnit, Unit, World } from '../../model/world.ts';
import { argoHookOf, hasPolicy } from '../../tools/argo/hooks.ts';
import { applyMethodOf, objectOption } from '../../tools/argo/sync-options.ts';
import { isMarked, markerFields } from '../../tools/flux/markers.ts';
import { helmHookOf } from '../../tools/helm/hooks.ts';
import { coverageOf } from '../argo/ignore-differences.ts';
import { isIgnoredByFlux } from '../flux/ignore.ts';
import { actionOf, invocationOf, keepsNameOnUpgrade, type ReleaseUnit, runningAsHook } from '../helm/release.ts';
import { hasFixedSize, holdsData } from '../storage.ts';
import { causeOf } from './cause.ts';
import { reinstallCause } from './deletion.ts';
import { changedObjects, clusterChanges, type OwnedObject, type Pair } from './pairs.ts';

/** What makes the deployer delete the object and create it anew. It is absent from the work tree if only the base has it. */
export interface Force {
  readonly at: Field | undefined;
}

export interface RefusedUpdate extends Pair<OwnedObject>, Refusal {
  /** The first of `differences`. */
  readonly difference: Difference;
  /** The edited line that causes each of the first few differences. */
  readonly causes: readonly [Origin, ...Origin[]];
  readonly force: Force | undefined;
}

/** Each may cost a render. */
const MAX_TRACED = 5;

/** Without those that force settles at no cost, as on a Job. */
export const refusedUpdates = memoize(async (world: World): Promise<RefusedUpdate[]> => {
  const changes = clusterChanges(world).flatMap((change) => changedObjects(change, hasImmutableFields));
  const refused = changes.flatMap((change) =>
    refusalsIn(world, change).map((refusal) => explain(world, change, refusal)),
  );
  return (await Promise.all(refused)).flat();
});

function refusalsIn(world: World, change: Pair<OwnedObject>): Refusal[] {
  const { unit, object } = change.after;
  const fixedSize = object.kind === 'PersistentVolumeClaim' && hasFixedSize(object, unit.cluster);
  const refusals = refusalsOf({ before: change.before.object, after: object, fixedSize });
  if (!refusals.length || !isLive(change.before) || !isUpdated(change)) return [];
  if (!holdsData(object) && forceOn(change)) return [];
  return refusals.map((refusal) => ({
    ...refusal,
    differences: refusal.differences.filter(
      (difference) => isStable(difference) && isSent(world, change.after, difference),
    ),
  }));
}

async function explain(world: World, change: Pair<OwnedObject>, refusal: Refusal): Promise<RefusedUpdate[]> {
  const units = { before: change.before.unit, after: change.after.unit };
  const [difference] = refusal.differences;
  if (!difference) return [];
  const found = await Promise.all(refusal.differences.slice(0, MAX_TRACED).map((each) => causeOf(world, units, each)));
  const [cause = difference.after.origin, ...others] = found;
  const causes = [cause, ...others.filter((other) => other !== undefined)] as const;
  return [{ ...change, ...refusal, difference, causes, force: refusal.growth ? undefined : forceOn(change) }];
}

/** A deployer or a value out of view may mend these before the Job is made. */
const MAY_PASS: readonly FaultKind[] = ['notString', 'noImage', 'missing', 'format', 'pasted'];

/** Whether the base's object is in the cluster: it was valid, was applied, and was not deleted as a finished hook. */
function isLive({ unit, object }: OwnedObject): boolean {
  if (object.provenance.skeleton || unit.treatment(object).role === 'skipped') return false;
  const { number } = versionOf('kube', unit.cluster.givenVersions);
  if (isJob(object) && faultsOf(object, number).some(({ kind }) => !MAY_PASS.includes(kind))) return false;
  if (
    isWorkload(object) &&
    !maySelect(object.at('spec', 'selector'), object.at('spec', 'template', 'metadata', 'labels'))
  )
    return false;
  if (unit.deployer === 'argo') {
    const hook = argoHookOf(object);
    return !hook || !hasPolicy(hook, 'HookSucceeded');
  }
  return !('release' in unit && helmHookOf(object)?.policies.includes('hook-succeeded'));
}

/** Whether the deployer sends the new object to where the old one is. */
function isUpdated({ before, after: { unit, object } }: Pair<OwnedObject>): boolean {
  const { role, recreated } = unit.treatment(object);
  if (role === 'skipped' || role === 'create-only' || (role === 'hook' && recreated)) return false;
  if (object.provenance.skeleton || object.at('metadata', 'name').derivation?.unstable?.guarded === false) return false;
  if (unit.deployer === 'argo')
    return !object.kind.endsWith('RoleBinding') || applyMethodOf(unit, object) !== 'client-side';
  return !('release' in unit) || (isUpgraded(unit, object) && !reinstallCause({ before: before.unit, after: unit }));
}

function isUpgraded(unit: ReleaseUnit, object: KubeObject): boolean {
  if (!actionOf(unit, 'upgrade') || invocationOf(unit)?.trial) return false;
  if (helmHookOf(object) && !runningAsHook(unit, object).some(({ name }) => name === 'upgrade')) return false;
  return keepsNameOnUpgrade(object);
}

/** What comes from the clock or chance is left to the rules on charts. */
const isStable = ({ before, after }: Difference): boolean =>
  !before.derivation?.unstable && !after.derivation?.unstable;

/** A field that the deployer is told to ignore keeps its live value. */
function isSent(world: World, { unit, object }: OwnedObject, { path }: Difference): boolean {
  if (unit.deployer === 'argo') return coverageOf(world, unit, object, path) !== 'respected';
  return unit.deployer !== 'flux' || !isIgnoredByFlux(unit, object, path);
}

function forceOn({ before, after: { unit, object } }: Pair<OwnedObject>): Force | undefined {
  if (unit.deployer === 'flux') return fluxForce(unit, before.object, object);
  return unit.deployer === 'argo' ? argoForce(unit, before.object, object) : undefined;
}

function fluxForce(unit: FluxUnit, before: KubeObject, after: KubeObject): Force | undefined {
  if (unit.force.value) return { at: unit.force.at };
  if (isMarked(after, 'force', 'enabled')) return { at: markerFields(after, 'force').find((field) => field.present) };
  return isMarked(before, 'force', 'enabled') ? { at: undefined } : undefined;
}

function argoForce(unit: ArgoUnit, before: KubeObject, after: KubeObject): Force | undefined {
  const at = objectOption(unit, after, 'Force=true');
  if (!at && !objectOption(unit, before, 'Force=true')) return undefined;
  const isReplaced = [before, after].some((object) => applyMethodOf(unit, object) === 'replace');
  // To spare its objects, Argo CD replaces a CRD by an update.
  const recreates = isReplaced ? !isCrd(after) : applyMethodOf(unit, after) === 'client-side';
  return recreates ? { at } : undefined;
}

/** Why the change may not be applied as it stands, as a clause. */
export function doubtAbout(unit: Unit): string | undefined {
  if (unit.open) return 'if the base is deployed';
  if (unit.deployer === 'argo') return unit.provisional ? 'once its source is at this revision' : undefined;
  if (!('spec' in unit)) return undefined;
  if (unit.spec.at('suspend').value === true) return 'once it is resumed';
  const isOwnFiles = unit.deployer === 'flux' || unit.release.chart.is === 'local';
  const ref = isOwnFiles ? unit.source?.object?.at('spec', 'ref') : undefined;
  const isPinned =
    ['tag', 'commit', 'semver', 'digest'].some((key) => ref?.at(key).text()) ||
    ref?.at('name').text()?.startsWith('refs/tags/');
  return isPinned ? 'once its source is at this revision' : undefined;
}
