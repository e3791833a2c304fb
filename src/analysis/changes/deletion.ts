/** When each deployer deletes an object that has left its unit, or whose unit is deleted. */
import { isCrd } from '../../kube/crds.ts';
import type { Field } from '../../model/field.ts';
import type { KubeObject } from '../../model/object.ts';
import { mayEqual } from '../../model/unknown.ts';
import type { ArgoUnit, FluxUnit, HelmReleaseUnit, Unit } from '../../model/world.ts';
import { causedBy } from '../../model/write.ts';
import { applicationOption, objectOption, optionInForce } from '../../tools/argo/sync-options.ts';
import { isMarked } from '../../tools/flux/markers.ts';
import { invocationOf } from '../helm/release.ts';
import type { Pair } from './pairs.ts';

const ARGO_FINALIZER = 'resources-finalizer.argocd.argoproj.io';

const isKeptByHelm = (object: KubeObject): boolean =>
  object.annotation('helm.sh/resource-policy').text()?.trim().toLowerCase() === 'keep';

const isSparedByFlux = (object: KubeObject): boolean =>
  isMarked(object, 'prune', 'disabled') ||
  isMarked(object, 'reconcile', 'disabled') ||
  isMarked(object, 'ssa', 'ignore');

const isSuspended = (unit: FluxUnit | HelmReleaseUnit): boolean => unit.spec.at('suspend').value === true;

const isTracked = (unit: Unit, object: KubeObject): boolean => unit.treatment(object).role === 'tracked';

/** Whether an object of the base's unit is deleted when the new unit no longer has it. */
export function isPruned({ before, after }: Pair<Unit>, object: KubeObject): boolean {
  if (before.deployer === 'flux' && after.deployer === 'flux')
    return (before.prune.value || after.prune.value) && !isSparedByFlux(object);
  if (before.deployer === 'argo' && after.deployer === 'argo') return isPrunedByArgo({ before, after }, object);
  if (!('release' in after) || invocationOf(after)?.trial) return false;
  return (
    after.release.actions.some(({ name }) => name === 'upgrade') && isTracked(before, object) && !isKeptByHelm(object)
  );
}

function isPrunedByArgo({ before, after }: Pair<ArgoUnit>, object: KubeObject): boolean {
  const isSpared = (['Prune=false', 'Prune=confirm'] as const).some(
    (option) =>
      objectOption(before, object, option) ?? (applicationOption(before, option) && applicationOption(after, option)),
  );
  const refusesToEmpty = !after.objects.length && after.spec.at('syncPolicy', 'automated', 'allowEmpty').value !== true;
  const prunes = [before, after].some((unit) => unit.automated?.prune);
  return prunes && !refusesToEmpty && !isSpared && isTracked(before, object) && !isCrd(object);
}

/** The objects that go with a unit when it is deleted. */
export function takenBy(unit: Unit): KubeObject[] {
  switch (unit.deployer) {
    case 'flux':
      return finalizes(unit) ? unit.objects.filter((object) => !isSparedByFlux(object)) : [];
    case 'helm-controller':
      return isSuspended(unit) ? [] : uninstalledBy(unit);
    case 'argo':
      return cascades(unit) ? unit.objects.filter((object) => isDeletedByArgo(unit, object)) : [];
    default:
      return [];
  }
}

export const uninstalledBy = (unit: Unit): KubeObject[] =>
  unit.objects.filter((object) => isTracked(unit, object) && !isKeptByHelm(object));

function finalizes(unit: FluxUnit): boolean {
  const policy = unit.spec.at('deletionPolicy').text() ?? 'MirrorPrune';
  return (
    !isSuspended(unit) &&
    (policy === 'Delete' || policy === 'WaitForTermination' || (policy === 'MirrorPrune' && unit.prune.value))
  );
}

function cascades({ declaration, set }: ArgoUnit): boolean {
  const finalizers = declaration?.at('metadata', 'finalizers').items() ?? [];
  if (finalizers.length) return finalizers.some((finalizer) => finalizer.text()?.startsWith(ARGO_FINALIZER));
  return set !== undefined && set.at('spec', 'syncPolicy', 'preserveResourcesOnDeletion').value !== true;
}

const isDeletedByArgo = (unit: ArgoUnit, object: KubeObject): boolean =>
  isTracked(unit, object) &&
  !isCrd(object) &&
  !isKeptByHelm(object) &&
  !optionInForce(unit, object, 'Delete=false') &&
  !optionInForce(unit, object, 'Delete=confirm');

/** Whether an ApplicationSet deletes an Application that it no longer generates. */
export const deletesApplications = (set: KubeObject): boolean =>
  !['create-only', 'create-update'].includes(set.at('spec', 'syncPolicy', 'applicationsSync').text() ?? '');

/** The setting whose change makes helm-controller uninstall a release before it installs the new one. */
export function reinstallCause({
  before,
  after,
}: Pair<Unit>): (Pair<Field> & { readonly setting: string }) | undefined {
  if (before.deployer !== 'helm-controller' || after.deployer !== 'helm-controller') return undefined;
  const [oldTarget, newTarget] = [targetOf(before), targetOf(after)];
  const inPlace = after.spec.at('upgrade', 'chartNameChangeStrategy').value === 'InPlaceUpdate';
  for (const [setting, field] of newTarget) {
    const old = oldTarget.get(setting);
    const differs = old?.present && field.present && !mayEqual(old.text(), field.text());
    if (differs && !(inPlace && setting === 'chart name')) return { setting, before: old, after: field };
  }
  return undefined;
}

function targetOf({ spec, chartSpec, chartName, release, declaration }: HelmReleaseUnit): Map<string, Field> {
  const storage = spec.at('storageNamespace');
  return new Map([
    ['target namespace', causedBy(spec.at('targetNamespace'), release.namespace)],
    ['storage namespace', causedBy(storage, storage.text() || declaration?.namespace)],
    ['release name', causedBy(spec.at('releaseName'), release.name)],
    ['chart name', causedBy(chartSpec.at('chart').ifPresent() ?? spec.at('chartRef', 'name'), chartName)],
  ]);
}
