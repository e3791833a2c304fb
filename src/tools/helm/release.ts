/** What Helm does with the objects of a release, whoever runs it. */

import type { KubeObject } from '../../model/object.ts';
import type { HelmAction, Invocation } from '../../model/units/helm.ts';
import type { Unit, UnitOf } from '../../model/world.ts';
import { helmHookOf } from './hooks.ts';

/** A unit that Helm itself installs and upgrades. */
export type ReleaseUnit = UnitOf<'helm' | 'helm-controller'>;

export const invocationOf = (unit: Unit): Invocation | undefined =>
  unit.deployer === 'helm' ? unit.invocation : undefined;

export const actionOf = (unit: ReleaseUnit, name: HelmAction['name']): HelmAction | undefined =>
  unit.release.actions.find((action) => action.name === name);

/** Helm knows a release by its name and namespace, whoever runs it. */
export const isSameRelease = (a: Unit, b: Unit): boolean =>
  'release' in a && 'release' in b && a.release.name === b.release.name && a.release.namespace === b.release.namespace;

export const isRenderedBy = ({ name }: HelmAction, { provenance }: KubeObject): boolean =>
  (provenance.only ?? name) === name;

/** The installs and upgrades that run an object as a hook. */
export function runningAsHook(unit: ReleaseUnit, object: KubeObject): HelmAction[] {
  const events = helmHookOf(object)?.events ?? [];
  return unit.release.actions.filter(
    (action) => action.runsHooks && isRenderedBy(action, object) && events.some((event) => event.endsWith(action.name)),
  );
}

/** Whether the next upgrade renders an object of the same name, and so meets this one. */
export function keepsNameOnUpgrade(object: KubeObject): boolean {
  if (!object.name || object.provenance.only === 'install') return false;
  const { unstable, revision } = object.at('metadata', 'name').derivation ?? {};
  return !revision && (unstable?.guarded ?? true);
}

/** Follows Helm's `filterManifestsToKeep`. */
export const hasKeepPolicy = (object: KubeObject): boolean =>
  object.annotation('helm.sh/resource-policy').text()?.trim().toLowerCase() === 'keep';

/** Helm deletes neither hooks nor what comes from `crds/`. */
export const isDeletedByHelm = (unit: Unit, object: KubeObject): boolean =>
  unit.treatment(object).role === 'tracked' && !hasKeepPolicy(object);

export const uninstalledBy = (unit: Unit): KubeObject[] =>
  unit.objects.filter((object) => isDeletedByHelm(unit, object));
