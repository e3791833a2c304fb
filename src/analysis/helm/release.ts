import { memoize } from '../../base/collections.ts';
import type { KubeObject } from '../../model/object.ts';
import type { HelmAction, Invocation } from '../../model/units/helm.ts';
import type { UnitOf, World } from '../../model/world.ts';
import { type HelmHook, helmHookOf } from '../../tools/helm/hooks.ts';
import { type Job, jobsOf } from '../jobs.ts';

/** A unit that Helm itself installs and upgrades. */
export type ReleaseUnit = UnitOf<'helm' | 'helm-controller'>;

export const releasesIn = (world: World): readonly ReleaseUnit[] => world.units('helm', 'helm-controller');

export const invocationOf = (unit: ReleaseUnit): Invocation | undefined =>
  unit.deployer === 'helm' ? unit.invocation : undefined;

export const actionOf = (unit: ReleaseUnit, name: HelmAction['name']): HelmAction | undefined =>
  unit.release.actions.find((action) => action.name === name);

/** The objects that are not hooks and not from `crds/`. */
export const plainObjectsOf = memoize((unit: ReleaseUnit): readonly KubeObject[] =>
  unit.objects.filter((object) => unit.treatment(object).role === 'tracked'),
);

export const plainJobsOf = (unit: ReleaseUnit): Job[] => jobsOf(unit).filter((job) => job.role === 'tracked');

/** The hooks that Helm keeps, without tests. */
export const hooksOf = memoize((unit: ReleaseUnit): readonly HelmHook[] =>
  unit.objects.flatMap((object) => (unit.treatment(object).role === 'hook' ? (helmHookOf(object) ?? []) : [])),
);

export const isRenderedBy = ({ name }: HelmAction, { provenance }: KubeObject): boolean =>
  (provenance.only ?? name) === name;

/** The actions that apply a plain object and then wait. */
export const waitingOn = (unit: ReleaseUnit, object: KubeObject): HelmAction[] =>
  unit.release.actions.filter((action) => action.waits.value && isRenderedBy(action, object));

/** The actions that wait until a plain Job has finished. */
export const awaiting = (unit: ReleaseUnit, job: Job): HelmAction[] =>
  job.role === 'tracked' ? waitingOn(unit, job.object).filter((action) => action.asksForJobs.value) : [];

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
