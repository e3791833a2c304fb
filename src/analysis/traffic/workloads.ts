/** The objects whose pods are in view. */

import { memoize } from '../../base/collections.ts';
import { containersOf, isWorkload, podOf } from '../../kube/pods.ts';
import { hasDoubt } from '../../model/doubt.ts';
import type { Field } from '../../model/field.ts';
import type { KubeObject } from '../../model/object.ts';
import { mayBeAltered } from '../../model/rendered.ts';
import type { Unit } from '../../model/world.ts';
import { isAssertion, isOpenManifests, isSubmitted } from '../submitted.ts';

export interface Workload {
  readonly object: KubeObject;
  /** The pod template. */
  readonly pod: Field;
  readonly labels: Field;
  /** Init containers too. */
  readonly containers: readonly Field[];
  /** Its kind is one of Kubernetes' own. */
  readonly isBuiltIn: boolean;
}

/** A Rollout, a DeploymentConfig and their like keep a pod template where a Deployment does. */
function workloadOf(object: KubeObject): Workload[] {
  const builtIn = podOf(object);
  const pod = builtIn ?? object.at('spec', 'template');
  const spec = pod.at('spec');
  if (!spec.at('containers').present) return [];
  const containers = [...spec.at('initContainers').items(), ...spec.at('containers').items()];
  return [{ object, pod, labels: pod.at('metadata', 'labels'), containers, isBuiltIn: builtIn !== undefined }];
}

export const workloadsIn = memoize((objects: readonly KubeObject[]): readonly Workload[] =>
  objects.flatMap(workloadOf),
);

export const isLongRunning = ({ object }: Workload): boolean => object.group !== 'batch';

/** Nothing unseen patches the object, and it is not itself a patch that no kustomization names. */
export function isFinal(unit: Unit, object: KubeObject): boolean {
  if (!isSubmitted(unit, object) || mayBeAltered(unit)) return false;
  if (!isOpenManifests(unit)) return true;
  const lacksSelector = isWorkload(object) && !object.at('spec', 'selector').present;
  return !lacksSelector && !isAssertion(unit, object) && containersOf(object).every((each) => each.at('image').present);
}

/** The unit's workloads of built-in kinds whose pods are just as they are shown. */
export const finalWorkloadsOf = (unit: Unit): readonly Workload[] =>
  workloadsIn(unit.objects).filter(({ object, isBuiltIn }) => isBuiltIn && isFinal(unit, object));

/** Open input stands alone: another rendering of the same chart is no neighbour. */
export const objectsAround = (unit: Unit): readonly KubeObject[] =>
  hasDoubt(unit, 'open-input') ? unit.objects : unit.cluster.objects;
