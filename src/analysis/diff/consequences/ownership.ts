/** An object that passes from one unit to another. */

import type { Consequence } from '../../../model/diff.ts';
import { hasDoubt } from '../../../model/doubt.ts';
import type { Unit, World } from '../../../model/world.ts';
import { changedAccessOf, whyElsewhere } from '../../../tools/helm/identity.ts';
import { isSameRelease } from '../../../tools/helm/release.ts';
import { identityOf, type OwnedObject, type Pair } from '../../changes/pairs.ts';
import { isRelease, plainObjectsOf } from '../../helm/release.ts';
import { losesData, lossOf } from './deletions.ts';
import { actionFor, fateOf, replacementOf } from './fate.ts';
import { atBase, successorOf } from './lineage.ts';
import { actorOf, say, subjects } from './wording.ts';

/** For an object that is new to a release, the unit that already applies it. Only Helm minds that there is one. */
export function previousOwnerOf(world: World, owned: OwnedObject): OwnedObject | undefined {
  const old = isRelease(owned.unit) && owned.unit.treatment(owned.object).role === 'tracked' && atBase(world, owned);
  // Two releases of one script may well go to two clusters.
  return old && (old.unit.declaration || old.unit.parent) ? old : undefined;
}

export function handoverOf(world: World, change: Pair<OwnedObject>): Consequence[] {
  const { before, after } = change;
  const heir = successorOf(world, before.unit);
  if (heir === after.unit || [before, after].some(({ unit }) => hasDoubt(unit, 'open-input'))) return [];
  if (!before.unit.declaration && !after.unit.declaration && isSameRelease(before.unit, after.unit)) return [];
  if (after.unit.treatment(after.object).role !== 'tracked') return [];
  const isShared = heir?.objects.some(
    (object) => object.name === before.object.name && identityOf({ unit: heir, object }) === identityOf(before),
  );
  const fate = isShared ? undefined : fateOf(world, before);
  const refusal = helmRefusalOf(world, change, fate?.is === 'deleted');
  if (fate?.is !== 'deleted') {
    if (refusal.length || (!fate && !isShared)) return refusal;
    return [
      say(
        'adopted',
        `${actorOf(after.unit)} takes it over in place${isShared ? ', though its old owner still applies it' : ''}.`,
      ),
    ];
  }
  const text = `${actorOf(before.unit)} may delete it for its old owner as the new one takes it over${lossOf(world, before)}`;
  return [say('pruned', text, losesData(world, before)), ...refusal];
}

/** A command that names another release meets those objects of the old one whose names do not change with it. */
export function clashOf(world: World, { before, after }: Pair<Unit>): Consequence[] {
  if (!isRelease(before) || !isRelease(after) || replacementOf({ before, after })?.is !== 'kept') return [];
  if (whyElsewhere({ before, after }) || changedAccessOf({ before, after })) return [];
  const taken = new Set(plainObjectsOf(before).map((object) => identityOf({ unit: before, object })));
  const shared = plainObjectsOf(after).filter((object) => taken.has(identityOf({ unit: after, object })));
  if (!shared.length) return [];
  const takes = takesOwnership(world, after);
  if (takes) return [say('adopted', `${subjects(shared, 'passes', 'pass')} to the new release in place.`)];
  const cause = `${subjects(shared, 'belongs', 'belong')} to the old one`;
  return [say('refused', `Helm refuses the new release, since ${cause}${takes === undefined ? UNLESS_TOLD : ''}.`)];
}

const UNLESS_TOLD = ', unless it is told to take ownership';

/** Follows Helm's `checkOwnership`. */
function helmRefusalOf(
  world: World,
  { before, after: { unit } }: Pair<OwnedObject>,
  isDeleted: boolean,
): Consequence[] {
  if (!isRelease(unit) || isSameRelease(before.unit, unit)) return [];
  const isMarkedAsOwn = before.object.annotation('meta.helm.sh/release-name').value === unit.release.name;
  const takes = takesOwnership(world, unit);
  if (isMarkedAsOwn || takes) return [];
  const when = isDeleted ? ' while it is still there' : '';
  const unless = takes === undefined ? UNLESS_TOLD : '';
  return [say('refused', `Helm refuses it${when}, since it belongs to another owner${unless}.`)];
}

/** `undefined` if that is not in view. */
function takesOwnership(world: World, unit: Unit): boolean | undefined {
  if (unit.deployer === 'helm-controller')
    return unit.spec.at(actionFor(world, unit), 'disableTakeOwnership').value !== true;
  if (unit.deployer !== 'helm') return undefined;
  const { tool, flags = [], entry } = unit.invocation ?? {};
  if (flags.some(({ name }) => name === 'take-ownership') || entry?.at('takeOwnership').value === true) return true;
  return tool === 'helm' && !hasDoubt(unit, 'flags-unseen') ? false : undefined;
}
