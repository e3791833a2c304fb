/** Whether the pods of a workload restart. */

import { type Difference, differencesAt } from '../../../kube/differences.ts';
import { isWorkload } from '../../../kube/pods.ts';
import type { Consequence } from '../../../model/diff.ts';
import type { KubeObject } from '../../../model/object.ts';
import type { World } from '../../../model/world.ts';
import { autoscalersIn, contestedReplicas } from '../../autoscalers.ts';
import type { OwnedObject, Pair } from '../../changes/pairs.ts';
import { isRelease } from '../../helm/release.ts';
import { isLeftOutOfComparison, keepsLiveValue } from '../../ignored-fields.ts';
import { say } from './wording.ts';

const isRollout = (object: KubeObject): boolean => object.is('argoproj.io', 'Rollout');

/** The differences below `spec.KEY` that reach the cluster. */
export const sentDifferences = (world: World, { before, after }: Pair<OwnedObject>, key: string): Difference[] =>
  differencesAt(before.object, after.object, 'spec', key).filter(
    ({ path }) =>
      !keepsLiveValue(world, after.unit, after.object, path) ||
      !isLeftOutOfComparison(world, after.unit, after.object, path),
  );

export function restartOf(world: World, change: Pair<OwnedObject>): Consequence[] {
  const { before, after } = change;
  const { object } = after;
  if (object.is('batch', 'CronJob'))
    return sentDifferences(world, change, 'jobTemplate').length
      ? [say('no-restart', 'It takes effect from its next run.')]
      : [];
  if (!isWorkload(object) && !isRollout(object)) return [];
  const differences = sentDifferences(world, change, 'template');
  if (!differences.length) return [];
  if (hasNoPods(after))
    return hasNoPods(before) ? [say('no-restart', 'No pod restarts, since it has no replicas.')] : [];
  if (hasNoPods(before)) return [];
  const obstacle = whyNoRollout(object);
  if (obstacle) return [say('no-restart', `Its pods do not restart ${obstacle}.`)];
  return [say('restarts', `${rolloutOf(object)}${causeOf(after, differences)}.`)];
}

/** KEDA may wake a workload that is written with no replicas. */
export const hasNoPods = ({ unit, object }: OwnedObject): boolean =>
  object.at('spec', 'replicas').value === 0 && !contestedReplicas(object, autoscalersIn(unit.objects));

function whyNoRollout(object: KubeObject): string | undefined {
  if (object.kind === 'ReplicaSet') return 'until they are deleted, since a ReplicaSet does not roll out';
  if (object.at('spec', 'paused').value === true) return 'until it is resumed, since it is paused';
  const isManual = object.at('spec', 'updateStrategy', 'type').value === 'OnDelete';
  return isManual ? 'until they are deleted, since its update strategy is OnDelete' : undefined;
}

function rolloutOf(object: KubeObject): string {
  if (isRollout(object)) return 'Its pods are replaced in the steps of its strategy';
  const partition = object.at('spec', 'updateStrategy', 'rollingUpdate', 'partition').number();
  if (partition) return `Only its pods from ordinal ${partition} on restart`;
  return object.at('spec', 'strategy', 'type').value === 'Recreate'
    ? 'Its pods all stop before new ones start'
    : 'Its pods restart';
}

/** A cause is named only if the reader of the diff could overlook it. */
function causeOf({ unit }: OwnedObject, differences: readonly Difference[]): string {
  const isMetadata = ({ path }: Difference) => path[2] === 'metadata';
  const isChecksum = (each: Difference) => isMetadata(each) && /checksum|hash|sha\d*\b/i.test(String(each.path.at(-1)));
  const isHashedName = ({ after }: Difference) =>
    unit.objects.some(({ isHashed, name }) => name === after.value && isHashed);
  if (differences.every(isHashedName)) return ', since a generated name changes with its content';
  if (!differences.every(isMetadata)) return '';
  return differences.some(isChecksum)
    ? ', since a checksum changes'
    : ', though only their labels or annotations change';
}

/** Such a value is the same in both renders, since a stand-in takes its place. */
export function restartsOnEveryUpgrade(owned: OwnedObject): boolean {
  const { unit, object } = owned;
  if (!isRelease(unit) || !isWorkload(object) || whyNoRollout(object) || hasNoPods(owned)) return false;
  return [...object.at('spec', 'template').leaves()].some(([, leaf]) => leaf.derivation?.unstable?.guarded === false);
}
