/** What is deleted or left behind, and the data that goes with it. */

import type { Consequence } from '../../../model/diff.ts';
import { KubeObject } from '../../../model/object.ts';
import type { Unit, World } from '../../../model/world.ts';
import { cascades } from '../../../tools/argo/finalizers.ts';
import { deletesOnRemoval } from '../../../tools/flux/deletion-policy.ts';
import { changedAccessOf, whyDestroyed } from '../../../tools/helm/identity.ts';
import { uninstalledBy } from '../../../tools/helm/release.ts';
import { dataLossOf } from '../../changes/data-loss.ts';
import { isData, lostWith } from '../../changes/losses.ts';
import type { OwnedObject, Pair } from '../../changes/pairs.ts';
import { isRelease } from '../../helm/release.ts';
import { retentionOf, storageOf } from '../../storage.ts';
import { endOf, fateOf, replacementOf } from './fate.ts';
import type { Fate } from './kept.ts';
import { homeOf, successorOf } from './lineage.ts';
import { actorOf, say } from './wording.ts';

export function losesData(world: World, owned: OwnedObject): boolean {
  const { cluster } = owned.unit;
  const home = homeOf(world, owned.unit) ?? { before: cluster, after: cluster };
  return isData(owned.object) && dataLossOf(home, owned) === 'data';
}

const TAKEN_ALONG: Record<string, string> = {
  PersistentVolumeClaim: 'its data',
  Namespace: 'everything in it',
  CustomResourceDefinition: 'every object of its kind',
};

/** Ends a sentence that says that an object is deleted. */
export function lossOf(world: World, owned: OwnedObject): string {
  const { unit, object } = owned;
  if (object.is('', 'PersistentVolumeClaim')) {
    if (retentionOf(object, unit.cluster)) return '; its volume is retained.';
    if (!storageOf(object, unit.cluster).storageClass) return ', and its data is lost unless its volume is retained.';
  }
  if (losesData(world, owned)) return `, and ${TAKEN_ALONG[object.kind]} is lost.`;
  return isData(object) ? `, along with ${TAKEN_ALONG[object.kind]}.` : '.';
}

const conditionOf = (fate: Fate): string => (fate.is === 'deleted' && fate.condition ? ` ${fate.condition}` : '');

/** `subject` is what to call the object, where "it" would be taken for its successor. */
export function removalOf(world: World, owned: OwnedObject, subject?: 'old copy'): Consequence[] {
  const fate = fateOf(world, owned);
  if (!fate) return [];
  if (fate.is === 'kept')
    return [say('left-behind', `${subject ? `The ${subject}` : 'It'} stays in the cluster, since ${fate.why}.`)];
  const text = `${actorOf(owned.unit)} deletes ${subject ? `the ${subject}` : 'it'}${fate.how}${conditionOf(fate)}${lossOf(world, owned)}`;
  return [say('pruned', text, losesData(world, owned)), ...claimsOf(owned, 'whenDeleted')];
}

/** The claims that a StatefulSet made from its templates, once the set or some of its pods have gone. */
export function claimsOf({ unit, object }: OwnedObject, event: 'whenDeleted' | 'whenScaled'): Consequence[] {
  const templates = object.is('apps', 'StatefulSet') ? object.at('spec', 'volumeClaimTemplates').items() : [];
  const policy = object.at('spec', 'persistentVolumeClaimRetentionPolicy', event);
  if (!templates.length || policy.unknown) return [];
  const claims = event === 'whenDeleted' ? 'The claims of its pods' : 'The claims of the pods that go';
  if (policy.value !== 'Delete') return [say('left-behind', `${claims} stay in the cluster.`)];
  const isLost = templates.some((template) => !retentionOf(new KubeObject(template), unit.cluster));
  return [say('pruned', `${claims} are deleted, since ${event} is Delete.`, isLost)];
}

/** What its objects do not show: it may have none in view. */
export function unitRemovalOf(world: World, unit: Unit): Consequence[] {
  const end = successorOf(world, unit) ? undefined : endOf(world, unit);
  if (!end) return [];
  const stays = (why: string) => [say('left-behind', `What it deployed stays in the cluster, since ${why}.`)];
  if (end.is === 'kept') return stays(end.why);
  const orphaning = whyOrphans(unit);
  if (orphaning) return stays(orphaning);
  const deletes = isRelease(unit) ? 'uninstalls the release' : 'deletes what it deployed';
  const deleted = isRelease(unit) ? uninstalledBy(unit) : unit.lifecycle().cascadesTo();
  return [say('pruned', `${actorOf(unit)} ${deletes}${conditionOf(end)}.`, losesAny(world, unit, deleted))];
}

function whyOrphans(unit: Unit): string | undefined {
  if (unit.lifecycle().heldBy === 'suspension') return 'it is suspended';
  if (unit.deployer === 'argo') return cascades(unit) ? undefined : 'it has no resources finalizer';
  if (unit.deployer !== 'flux' || deletesOnRemoval(unit)) return undefined;
  return unit.prune.value ? 'its deletionPolicy is Orphan' : 'prune is off';
}

const losesAny = (world: World, unit: Unit, objects: readonly KubeObject[]): boolean =>
  lostWith(homeOf(world, unit)?.before ?? unit.cluster, unit, objects).some((lost) => losesData(world, lost));

/** For a unit that now stands for another release, or deploys to another server. */
export function reinstallOf(world: World, units: Pair<Unit>): Consequence[] {
  const { before, after } = units;
  const fate = replacementOf(units);
  if (!fate) {
    const access = changedAccessOf(units);
    const text = `If its ${access} now leads to another cluster, it deploys there, and what it deployed stays in the old one.`;
    return access ? [say('left-behind', text)] : [];
  }
  if (fate.is === 'kept') return [say('left-behind', `What it deployed before stays, since ${fate.why}.`)];
  const setting = after.lifecycle().reinstallCause(before)?.setting ?? 'name or namespace';
  const why = whyDestroyed(units) ?? `its ${setting} changes`;
  const text = `Helm uninstalls the release and installs it anew, since ${why}.`;
  return [say('recreated', text, losesAny(world, before, uninstalledBy(before)))];
}
