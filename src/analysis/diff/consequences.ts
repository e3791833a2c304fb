/** What a deployer does about the change of one object or unit. Where that cannot be known, nothing is said. */

import type { Consequence } from '../../model/diff.ts';
import { hasDoubt } from '../../model/doubt.ts';
import type { Unit, World } from '../../model/world.ts';
import { hasKnownName, type OwnedObject, type Pair } from '../changes/pairs.ts';
import { reinstallOf, removalOf, unitRemovalOf } from './consequences/deletions.ts';
import { holdOf, objectHoldOf } from './consequences/holds.ts';
import { invalidityOf } from './consequences/invalid.ts';
import { newRunOf, repeatedOnDeployOf } from './consequences/jobs.ts';
import { clashOf, handoverOf, previousOwnerOf } from './consequences/ownership.ts';
import { updateOf } from './consequences/updates.ts';
import { say } from './consequences/wording.ts';

type Sides<T> = Partial<Pair<T | undefined>>;

/** For an object that is added, changed or removed, or that moves to another unit. */
export async function consequencesOf(world: World, { before, after }: Sides<OwnedObject>): Promise<Consequence[]> {
  if (!after) return before ? removalOf(world, before) : [];
  // A generator's hash gives the same ConfigMap another name, which to the cluster is another object.
  if (before && before.object.name !== after.object.name)
    return [...(await consequencesOf(world, { after })), ...removalOf(world, before, 'old copy')];
  const hold = objectHoldOf(world, before, after);
  if (hold) return hold;
  const invalidity = await invalidityOf(before, after);
  if (invalidity) return invalidity;
  if (hasDoubt(after.unit, 'trial-install')) return [];
  const old = before ?? previousOwnerOf(world, after);
  if (!old || !hasKnownName(after.object)) return before ? [] : newRunOf(world, after);
  const handover = handoverOf(world, { before: old, after });
  if (handover.some(({ kind }) => kind === 'refused')) return handover;
  return [...handover, ...(await updateOf(world, { before: old, after }))];
}

/** For a unit in which something changes. */
export async function unitConsequencesOf(world: World, { before, after }: Sides<Unit>): Promise<Consequence[]> {
  if (!after) return before ? unitRemovalOf(world, before) : [];
  if (after.failures.length) return [say('refused', 'It does not build, so nothing of it is deployed.')];
  if (hasDoubt(after, 'trial-install')) return [];
  const hold = holdOf(world, before, after);
  if (!before) return hold;
  const reinstall = [...reinstallOf(world, { before, after }), ...clashOf(world, { before, after })];
  return [...hold, ...(reinstall.length ? reinstall : repeatedOnDeployOf(world, { before, after }))];
}
