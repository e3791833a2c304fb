import { isWorkload } from '../../kube/pods.ts';
import type { Field } from '../../model/field.ts';
import type { KubeObject } from '../../model/object.ts';
import type { ReleaseUnit } from '../../tools/helm/release.ts';
import { type Need, needsOf } from '../needs/needs.ts';
import { plainObjectsOf } from './release.ts';

export const plainWorkloadsOf = (unit: ReleaseUnit): KubeObject[] => plainObjectsOf(unit).filter(isWorkload);

/** A workload whose pods do not start until this Job has finished, and the field that names the Job. */
export function workloadWaitingFor(
  unit: ReleaseUnit,
  job: KubeObject,
): { workload: KubeObject; at: Field } | undefined {
  const namesJob = ({ how, objects }: Need) => how === 'waits for' && objects.includes(job);
  for (const workload of plainWorkloadsOf(unit)) {
    const need = needsOf(unit, workload).find(namesJob);
    if (need) return { workload, at: need.at };
  }
  return undefined;
}
