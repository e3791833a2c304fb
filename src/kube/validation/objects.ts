import type { ObjectMeta } from 'kubernetes-types/meta/v1.js';
import { type KubeObject, kindId } from '../../model/object.ts';
import { validateAutoscaler } from './autoscalers.ts';
import { validateBudget } from './budgets.ts';
import { validateClaimSpec, validatePersistentVolume, validateStorageClass } from './claims.ts';
import { validateConfigMap, validateSecret } from './data.ts';
import { type Fault, Faults } from './faults.ts';
import { validateIngress } from './ingresses.ts';
import { validateCronJob, validateJob } from './jobs.ts';
import { validateMetadata } from './metadata.ts';
import { validateNetworkPolicy } from './network-policies.ts';
import { validatePod, validatePodTemplate } from './pods.ts';
import { validateBinding, validateRole } from './rbac.ts';
import { validateService } from './services.ts';
import { TypedField } from './typed-field.ts';
import {
  validateDaemonSet,
  validateDeployment,
  validateReplicaSet,
  validateReplicationController,
  validateStatefulSet,
} from './workloads.ts';

type Root = TypedField<{ metadata: ObjectMeta; spec: unknown; template: unknown }>;
type Validator<T> = (faults: Faults, part: TypedField<T>) => void;

const whole =
  <T>(validate: Validator<T>) =>
  (faults: Faults, root: Root) =>
    validate(faults, root.as<T>());

const under =
  <T>(key: 'spec' | 'template', validate: Validator<T>) =>
  (faults: Faults, root: Root) =>
    validate(faults, root.at(key).as<T>());

const workload =
  <T>(validate: Validator<T>) =>
  (faults: Faults, root: Root) => {
    faults.require(root.at('spec'));
    validate(faults, root.at('spec').as<T>());
  };

const VALIDATORS = new Map([
  ['/ConfigMap', whole(validateConfigMap)],
  ['/PersistentVolume', under('spec', validatePersistentVolume)],
  ['/PersistentVolumeClaim', under('spec', validateClaimSpec)],
  ['/Pod', whole(validatePod)],
  ['/PodTemplate', under('template', validatePodTemplate)],
  ['/ReplicationController', under('spec', validateReplicationController)],
  ['/Secret', whole(validateSecret)],
  ['/Service', under('spec', validateService)],
  ['apps/DaemonSet', workload(validateDaemonSet)],
  ['apps/Deployment', workload(validateDeployment)],
  ['apps/ReplicaSet', workload(validateReplicaSet)],
  ['apps/StatefulSet', workload(validateStatefulSet)],
  ['autoscaling/HorizontalPodAutoscaler', under('spec', validateAutoscaler)],
  ['batch/CronJob', whole(validateCronJob)],
  ['batch/Job', whole(validateJob)],
  ['networking.k8s.io/Ingress', whole(validateIngress)],
  ['networking.k8s.io/NetworkPolicy', under('spec', validateNetworkPolicy)],
  ['policy/PodDisruptionBudget', under('spec', validateBudget)],
  ['rbac.authorization.k8s.io/ClusterRole', whole(validateRole)],
  ['rbac.authorization.k8s.io/ClusterRoleBinding', whole(validateBinding)],
  ['rbac.authorization.k8s.io/Role', whole(validateRole)],
  ['rbac.authorization.k8s.io/RoleBinding', whole(validateBinding)],
  ['storage.k8s.io/StorageClass', whole(validateStorageClass)],
]);

/** What this release of the API server refuses in an object that fits its schema. A value that is unknown is no fault. */
export function faultsOf(object: KubeObject, version: string): Fault[] {
  const faults = new Faults(version);
  const root: Root = TypedField.of(object);
  validateMetadata(faults, object, root.at('metadata'));
  // The beta versions of other kinds had other fields.
  if (object.group === 'batch' || /^v\d+$/.test(object.version)) VALIDATORS.get(kindId(object))?.(faults, root);
  return faults.list;
}
