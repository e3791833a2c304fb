/** The updates that the API server would refuse, and what the deployer then does. */

import { memoizeAsync } from '../../base/collections.ts';
import type { Difference } from '../../kube/differences.ts';
import type { Refusal } from '../../kube/immutable/refusal.ts';
import { hasImmutableFields, refusalsOf } from '../../kube/immutable/updates.ts';
import { isJob, isWorkload } from '../../kube/pods.ts';
import { maySelect } from '../../kube/selector.ts';
import type { FaultKind } from '../../kube/validation/faults.ts';
import { faultsOf } from '../../kube/validation/objects.ts';
import { hasDoubt } from '../../model/doubt.ts';
import type { Origin } from '../../model/origin.ts';
import type { Force } from '../../model/units/behavior.ts';
import { versionOf } from '../../model/version.ts';
import type { Unit, World } from '../../model/world.ts';
import { keepsLiveValue } from '../ignored-fields.ts';
import { hasFixedSize, holdsData } from '../storage.ts';
import { causeOf } from './cause.ts';
import { changedObjects, clusterChanges, type OwnedObject, type Pair } from './pairs.ts';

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
export const refusedUpdates = memoizeAsync(async (world: World): Promise<RefusedUpdate[]> => {
  const changes = clusterChanges(world).flatMap((change) => changedObjects(change, hasImmutableFields));
  const refused = changes.flatMap((change) => {
    const refusals = refusedFieldsOf(world, change);
    const isSettled = refusals.length > 0 && !holdsData(change.after.object) && forceOn(change);
    return isSettled ? [] : refusals.map((refusal) => explain(world, change, refusal));
  });
  return (await Promise.all(refused)).flat();
});

/** The fields of one object that the deployer would send, and the API server would not update. */
export function refusedFieldsOf(world: World, change: Pair<OwnedObject>): Refusal[] {
  const { unit, object } = change.after;
  const fixedSize = object.kind === 'PersistentVolumeClaim' && hasFixedSize(object, unit.cluster);
  const refusals = refusalsOf({ before: change.before.object, after: object, fixedSize });
  if (!refusals.length || !isLive(change.before) || !isUpdated(change)) return [];
  const isSent = (difference: Difference) =>
    isStable(difference) && !keepsLiveValue(world, unit, object, difference.path);
  return refusals
    .map((refusal) => ({ ...refusal, differences: refusal.differences.filter(isSent) }))
    .filter(({ differences }) => differences.length > 0);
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
  if (unit.treatment(object).role === 'skipped') return false;
  const { number } = versionOf('kube', unit.cluster.givenVersions);
  if (isJob(object) && faultsOf(object, number).some(({ kind }) => !MAY_PASS.includes(kind))) return false;
  if (
    isWorkload(object) &&
    !maySelect(object.at('spec', 'selector'), object.at('spec', 'template', 'metadata', 'labels'))
  )
    return false;
  return !unit.lifecycle().deletesOnSuccess(object);
}

/** Whether the deployer sends the new object to where the old one is. */
function isUpdated({ before, after: { unit, object } }: Pair<OwnedObject>): boolean {
  const { role, recreated } = unit.treatment(object);
  if (role === 'skipped' || role === 'create-only' || (role === 'hook' && recreated)) return false;
  if (object.at('metadata', 'name').derivation?.unstable?.guarded === false) return false;
  return unit.lifecycle().updatesInPlace(object, before.unit);
}

/** What comes from the clock or chance is left to the rules on charts. */
const isStable = ({ before, after }: Difference): boolean =>
  !before.derivation?.unstable && !after.derivation?.unstable;

export const forceOn = ({ before, after }: Pair<OwnedObject>): Force | undefined =>
  after.unit.lifecycle().forceOn(before.object, after.object);

const UNTIL = { suspension: 'once it is resumed', revision: 'once its source is at this revision' };

/** Why the change may not be applied as it stands, as a clause. */
export function doubtAbout(unit: Unit): string | undefined {
  if (hasDoubt(unit, 'open-input')) return 'if the base is deployed';
  const { heldBy } = unit.lifecycle();
  return heldBy && UNTIL[heldBy];
}
