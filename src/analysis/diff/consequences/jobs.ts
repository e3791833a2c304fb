/** The Jobs that run, and all else that happens on every deployment whether or not it has changed. */

import { isDeepStrictEqual } from 'node:util';
import { isCrd } from '../../../kube/crds.ts';
import { isJob } from '../../../kube/pods.ts';
import type { Consequence } from '../../../model/diff.ts';
import { hasDoubt } from '../../../model/doubt.ts';
import type { KubeObject } from '../../../model/object.ts';
import type { Unit, World } from '../../../model/world.ts';
import { applicationOption, applyMethodOf } from '../../../tools/argo/sync-options.ts';
import { actionOf, keepsNameOnUpgrade, runningAsHook } from '../../../tools/helm/release.ts';
import { stepsOf } from '../../argo/steps.ts';
import type { OwnedObject, Pair } from '../../changes/pairs.ts';
import { isRelease } from '../../helm/release.ts';
import { runsOnce } from '../../needs/needs.ts';
import { actionFor } from './fate.ts';
import { keepsOldChart } from './holds.ts';

import { restartsOnEveryUpgrade } from './pods.ts';
import { startsSync } from './sync.ts';
import { say, subjects } from './wording.ts';

const runs = (object: KubeObject): boolean => runsOnce(object) && object.at('spec', 'suspend').value !== true;

/** Whether the deployment of this change applies a hook. */
function isFired(world: World, { unit, object }: OwnedObject): boolean {
  if (!isRelease(unit)) return stepsOf(object).length > 0;

  return runningAsHook(unit, object).some(({ name }) => name === actionFor(world, unit));
}

/** A hook that finds its last run still there is patched or refused, and does not run. */
const startsAfresh = ({ unit, object }: OwnedObject): boolean =>
  unit.treatment(object).recreated ||
  unit.lifecycle().deletesOnSuccess(object) ||
  (isRelease(unit) ? !keepsNameOnUpgrade(object) : !object.name);

/** For an object that is added. */
export function newRunOf(world: World, owned: OwnedObject): Consequence[] {
  const { unit, object } = owned;
  if (!isJob(object) || !runs(object)) return [];
  if (unit.treatment(object).role !== 'hook') return [say('reruns', 'It runs, as a new Job.')];
  return isFired(world, owned) ? [say('reruns', 'It runs, as a new hook.')] : idleHook(unit);
}

/** For a hook that has changed. */
export function hookRunOf(world: World, { after }: Pair<OwnedObject>): Consequence[] {
  const { unit, object } = after;
  if (!isFired(world, after)) return idleHook(unit);
  if (!startsAfresh(after)) return [];
  if (runs(object)) return [say('reruns', `It runs again, as a hook of the ${occasionOf(unit)}.`)];
  return [
    say(
      'recreated',
      `It is made anew, as a hook of the ${occasionOf(unit)}.`,
      object.is('', 'PersistentVolumeClaim') && !unit.lifecycle().deletesOnSuccess(object),
    ),
  ];
}

const occasionOf = (unit: Unit): string => (isRelease(unit) ? 'upgrade' : 'sync');

/** Argo CD runs Helm's install hooks on every sync, so nothing is said where the deployer is a guess. */
const idleHook = (unit: Unit): Consequence[] =>
  hasDoubt(unit, 'deployer-assumed')
    ? []
    : [say('held', 'It is a hook of another event, so this deployment does not apply it.')];

/** Follows gitops-engine's `applyObject`: `kubectl replace --force` deletes first, whatever has changed. */
export const isReplacedOnSync = ({ unit, object }: OwnedObject): boolean =>
  unit.deployer === 'argo' &&
  unit.treatment(object).recreated &&
  applyMethodOf(unit, object) === 'replace' &&
  !isCrd(object) &&
  !object.is('', 'Namespace');

/** What an upgrade or a sync does to the objects that have not changed. */
export function repeatedOnDeployOf(world: World, units: Pair<Unit>): Consequence[] {
  if (!isDeployedAgain(world, units)) return [];
  const { before, after: unit } = units;
  const unchanged = (isWanted: (owned: OwnedObject) => boolean) =>
    unit.objects.filter(
      (object) =>
        isWanted({ unit, object }) &&
        before.objects.some((old) => old.name === object.name && isDeepStrictEqual(old.value, object.value)),
    );
  const roleOf = ({ object }: OwnedObject) => unit.treatment(object).role;
  const skipsSynced = unit.deployer === 'argo' && applicationOption(unit, 'ApplyOutOfSyncOnly=true');
  const hooks = unchanged(
    (each) => runs(each.object) && roleOf(each) === 'hook' && isFired(world, each) && startsAfresh(each),
  );
  const replaced = skipsSynced ? [] : unchanged((each) => roleOf(each) === 'tracked' && isReplacedOnSync(each));
  const renamed = unchanged(
    (each) =>
      isRelease(unit) &&
      isJob(each.object) &&
      roleOf(each) === 'tracked' &&
      each.object.provenance.only !== 'install' &&
      !keepsNameOnUpgrade(each.object),
  );
  const told: [Consequence['kind'], KubeObject[], ofOne: string, ofSeveral: string, rest: string][] = [
    ['reruns', hooks, 'runs again, as a hook', 'run again, as hooks', `of the ${occasionOf(unit)}`],
    ['reruns', renamed, 'runs', 'run', 'again, under a new name on every upgrade'],
    ['reruns', replaced.filter(runs), 'runs', 'run', 'again, since Replace and Force are on'],
    ['recreated', replaced.filter((object) => !runs(object)), 'is', 'are', 'made anew, since Replace and Force are on'],
    [
      'restarts',
      unchanged(restartsOnEveryUpgrade),
      'restarts',
      'restart',
      'on every upgrade, for a value from the clock or chance',
    ],
  ];
  return told.flatMap(([kind, objects, ofOne, ofSeveral, rest]) => {
    const holdsClaim = objects.some((object) => object.is('', 'PersistentVolumeClaim'));
    return objects.length ? say(kind, `${subjects(objects, ofOne, ofSeveral)} ${rest}.`, holdsClaim) : [];
  });
}

/** helm-controller upgrades only for what its `DetermineReleaseState` compares. */
function isDeployedAgain(world: World, { before, after }: Pair<Unit>): boolean {
  if (after.deployer === 'argo') return startsSync(world, { before, after }) === true;
  if (after.deployer === 'helm') return actionOf(after, 'upgrade') !== undefined;
  if (after.deployer !== 'helm-controller' || before.deployer !== 'helm-controller') return false;
  const inputsOf = ({ charts, values, spec }: typeof after) => [
    charts.map(({ version }) => version),
    ...[values, spec.at('postRenderers'), spec.at('commonMetadata')].map(({ value }) => value),
  ];
  const objectsOf = ({ objects }: Unit) => objects.map(({ value }) => value);
  return (
    !isDeepStrictEqual(inputsOf(before), inputsOf(after)) ||
    (!isDeepStrictEqual(objectsOf(before), objectsOf(after)) && !keepsOldChart(world, before, after))
  );
}
