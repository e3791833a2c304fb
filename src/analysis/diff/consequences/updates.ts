/** An object that is there at both revisions: it is updated, made anew, or refused. */

import { isDeepStrictEqual } from 'node:util';
import type { Refusal } from '../../../kube/immutable/refusal.ts';
import { isJob } from '../../../kube/pods.ts';
import type { Consequence } from '../../../model/diff.ts';
import { hasDoubt } from '../../../model/doubt.ts';
import type { World } from '../../../model/world.ts';
import { isDeletedByHelm } from '../../../tools/helm/release.ts';
import type { OwnedObject, Pair } from '../../changes/pairs.ts';
import { forceOn, refusedFieldsOf } from '../../changes/updates.ts';
import { isRelease } from '../../helm/release.ts';
import { readersOf } from './configuration.ts';
import { claimsOf, losesData, lossOf } from './deletions.ts';
import { replacementOf } from './fate.ts';
import { refuses } from './invalid.ts';
import { hookRunOf, isReplacedOnSync, newRunOf } from './jobs.ts';
import { successorOf } from './lineage.ts';
import { restartOf } from './pods.ts';
import { actorOf, say } from './wording.ts';

export async function updateOf(world: World, change: Pair<OwnedObject>): Promise<Consequence[]> {
  const { before, after } = change;
  const { unit, object } = after;
  const isSameUnit = successorOf(world, before.unit) === unit;
  const replacement = isSameUnit ? replacementOf({ before: before.unit, after: unit }) : undefined;
  // On another server it is new. In another release it is not updated, as the unit's consequence says.
  if (replacement?.is === 'kept') return isRelease(unit) ? [] : newRunOf(world, after);
  if (replacement && isDeletedByHelm(before.unit, before.object)) return recreation(world, change, 'with the release');
  if (isDeepStrictEqual(before.object.value, object.value)) return [];

  const [refusal] = refusedFieldsOf(world, change);
  if (refusal) return refusalOf(world, change, refusal);
  if (unit.treatment(object).role === 'hook') return hookRunOf(world, change);
  if (isReplacedOnSync(after)) return recreation(world, change, 'on every sync, since Replace and Force are on');
  if (isJob(object)) return jobUpdateOf(change);
  const [was = 1, is = 1] = [before, after].map((each) => each.object.at('spec', 'replicas').number());
  const shrinks = is < was && object.at('spec', 'replicas').present;
  return [
    ...restartOf(world, change),
    ...(shrinks ? claimsOf(after, 'whenScaled') : []),
    ...(await readersOf(world, change)),
  ];
}

function refusalOf(world: World, change: Pair<OwnedObject>, refusal: Refusal): Consequence[] {
  const {
    before,
    after: { unit, object },
  } = change;
  const cause = refusal.growth ? 'its class cannot expand a volume' : `${refusal.field} cannot change`;
  if (!refusal.growth && forceOn(change)) return recreation(world, change, `by force, since ${cause}`);
  const expires = isJob(object) && before.object.at('spec', 'ttlSecondsAfterFinished').present;
  const unless = expires ? ', unless its TTL has deleted the old Job' : '';
  const condition = hasDoubt(unit, 'open-input') ? 'If the base is deployed, the' : 'The';
  return [say('refused', `${condition} API server ${refuses(unit)} the update, since ${cause}${unless}.`)];
}

function recreation(world: World, { before, after }: Pair<OwnedObject>, why: string): Consequence[] {
  const text = `${actorOf(after.unit)} deletes it and makes it anew ${why}`;
  if (isJob(after.object)) return [say('reruns', `${text}, so it runs again.`)];
  const claims = claimsOf(before, 'whenDeleted').filter(({ kind }) => kind === 'pruned');
  return [say('recreated', text + lossOf(world, before), losesData(world, before)), ...claims];
}

function jobUpdateOf({ before, after }: Pair<OwnedObject>): Consequence[] {
  const [wasSuspended, isSuspended] = [before, after].map(({ object }) => object.at('spec', 'suspend').value === true);
  if (wasSuspended || isSuspended)
    return isSuspended ? [] : [say('reruns', 'It runs, since it is no longer suspended.')];
  // After its TTL the Job is gone, and the next apply makes it again.
  if (before.object.at('spec', 'ttlSecondsAfterFinished').present)
    return [say('reruns', 'It runs again if its TTL has deleted the old Job.')];
  const isUpdated = after.unit.lifecycle().updatesInPlace(after.object, before.unit);
  return isUpdated ? [say('no-restart', 'It is updated in place, and does not run again.')] : [];
}
