/** What the rules about the clock and chance in templates share. */
import { hasDoubt } from '../model/doubt.ts';
import type { KubeObject } from '../model/object.ts';
import type { Call } from '../model/origin.ts';
import type { DeployerName, Unit } from '../model/world.ts';
import { helmHookOf } from '../tools/helm/hooks.ts';
import { type Job, jobsOf } from './jobs.ts';

/** Who will render a chart: Argo CD again and again, Helm on each upgrade, or whoever installs it. */
export type Audience = 'argo' | 'helm' | 'anyone';

const AUDIENCES: Record<DeployerName, Audience> = {
  argo: 'argo',
  flux: 'helm',
  'helm-controller': 'helm',
  helm: 'helm',
  none: 'helm',
};

export const audienceOf = (unit: Unit): Audience =>
  hasDoubt(unit, 'deployer-assumed') ? 'anyone' : AUDIENCES[unit.deployer];

/** A hook to neither Helm nor its deployer, so someone compares it with the cluster. */
export const isPlain = (unit: Unit, object: KubeObject): boolean =>
  unit.treatment(object).role === 'tracked' && !helmHookOf(object);

/** Each call of the clock or chance that names a plain Job. A guard helps only where Helm runs the upgrade. */
export function namingCalls(unit: Unit): { job: Job; call: Call; calls: readonly Call[] }[] {
  return jobsOf(unit).flatMap((job) => {
    const unstable = job.name.derivation?.unstable;
    if (!unstable || !isPlain(unit, job.object) || (unstable.guarded && audienceOf(unit) === 'helm')) return [];
    return unstable.calls.map((call) => ({ job, call, calls: unstable.calls }));
  });
}
