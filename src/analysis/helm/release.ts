import { memoize } from '../../base/collections.ts';
import type { KubeObject } from '../../model/object.ts';
import type { HelmAction } from '../../model/units/helm.ts';
import type { DeployerName, Unit, World } from '../../model/world.ts';
import { type HelmHook, helmHookOf } from '../../tools/helm/hooks.ts';
import { isRenderedBy, type ReleaseUnit } from '../../tools/helm/release.ts';
import { type Job, jobsOf } from '../jobs.ts';

export { invocationOf } from '../../tools/helm/release.ts';

const INSTALLS_RELEASES: Readonly<Record<DeployerName, boolean>> = {
  flux: false,
  'helm-controller': true,
  argo: false,
  helm: true,
  none: false,
};

export const isRelease = (unit: Unit): unit is ReleaseUnit => INSTALLS_RELEASES[unit.deployer];

export const releasesIn = memoize((world: World): readonly ReleaseUnit[] => world.units().filter(isRelease));

/** The objects that are not hooks and not from `crds/`. */
export const plainObjectsOf = memoize((unit: ReleaseUnit): readonly KubeObject[] =>
  unit.objects.filter((object) => unit.treatment(object).role === 'tracked'),
);

export const plainJobsOf = (unit: ReleaseUnit): Job[] => jobsOf(unit).filter((job) => job.role === 'tracked');

/** The hooks that Helm keeps, without tests. */
export const hooksOf = memoize((unit: ReleaseUnit): readonly HelmHook[] =>
  unit.objects.flatMap((object) => (unit.treatment(object).role === 'hook' ? (helmHookOf(object) ?? []) : [])),
);

/** The actions that apply a plain object and then wait. */
export const waitingOn = (unit: ReleaseUnit, object: KubeObject): HelmAction[] =>
  unit.release.actions.filter((action) => action.waits.value && isRenderedBy(action, object));

/** The actions that wait until a plain Job has finished. */
export const awaiting = (unit: ReleaseUnit, job: Job): HelmAction[] =>
  job.role === 'tracked' ? waitingOn(unit, job.object).filter((action) => action.asksForJobs.value) : [];
