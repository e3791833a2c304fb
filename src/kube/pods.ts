import type { DeploymentSpec } from 'kubernetes-types/apps/v1.js';
import type { CronJobSpec, JobSpec } from 'kubernetes-types/batch/v1.js';
import type { PodSpec } from 'kubernetes-types/core/v1.js';
import type { Field } from '../model/field.ts';
import type { KubeObject } from '../model/object.ts';

const TEMPLATE = 'template' satisfies keyof JobSpec & keyof DeploymentSpec;
const JOB_TEMPLATE = 'jobTemplate' satisfies keyof CronJobSpec;
const CONTAINER_LISTS = ['initContainers', 'containers'] satisfies (keyof PodSpec)[];

export const isJob = (object: KubeObject): boolean => object.is('batch', 'Job');

export const isWorkload = (object: KubeObject): boolean =>
  object.is('apps', 'Deployment', 'StatefulSet', 'DaemonSet', 'ReplicaSet');

/** The pod template of a workload, Job or CronJob, or a Pod itself: what has `metadata` and the pod's `spec`. */
export function podOf(object: KubeObject): Field | undefined {
  if (object.is('', 'Pod')) return object;
  if (object.is('batch', 'CronJob')) return object.at('spec', JOB_TEMPLATE, 'spec', TEMPLATE);
  return isJob(object) || isWorkload(object) ? object.at('spec', TEMPLATE) : undefined;
}

/** Init containers, then the others. */
export function containersOf(object: KubeObject): Field[] {
  const spec = podOf(object)?.at('spec');
  return spec ? CONTAINER_LISTS.flatMap((list) => spec.at(list).items()) : [];
}

export function splitImage(image: string): { name: string; tag?: string | undefined; digest?: string | undefined } {
  const [, name = image, tag, digest] = /^(.*?)(?::([^:/@]+))?(?:@(.+))?$/.exec(image) ?? [];
  return { name, tag, digest };
}
