/** What kustomize knows of Kubernetes' kinds. Its schema is that of Kubernetes 1.21, so newer versions are unknown to it. */
import { knownScope } from '../../kube/kinds.ts';
import type { KubeObject } from '../../model/object.ts';

/** The lists below a field that merge by key. A list of scalars merges with no keys. */
export interface MergeSchema {
  readonly keys?: readonly string[];
  readonly fields?: Fields;
}
type Fields = Readonly<Record<string, MergeSchema>>;

const of = (fields: Fields): MergeSchema => ({ fields });
const by = (...keys: string[]): MergeSchema => ({ keys });

const metadata = of({ finalizers: by(), ownerReferences: by('uid') });
const status = of({ conditions: by('type') });
const container = { env: by('name'), volumeDevices: by('devicePath'), volumeMounts: by('mountPath') };
const containers = { ...by('name'), ...of({ ...container, ports: by('containerPort', 'protocol') }) };
const pod = of({
  containers,
  initContainers: containers,
  ephemeralContainers: { ...by('name'), ...of(container) },
  hostAliases: by('ip'),
  imagePullSecrets: by('name'),
  topologySpreadConstraints: by('topologyKey', 'whenUnsatisfiable'),
  volumes: { ...by('name'), ...of({ ephemeral: of({ volumeClaimTemplate: of({ metadata }) }) }) },
});
const template = of({ metadata, spec: pod });
const workload = { spec: of({ template }), status };

/** A group, its versions, their kinds, and the kinds' merged lists apart from those in `metadata`. */
const KINDS: readonly [string, string, string, Fields?][] = [
  ['', 'v1', 'Binding ConfigMap Endpoints Event LimitRange PersistentVolume ResourceQuota Secret'],
  ['', 'v1', 'Namespace PersistentVolumeClaim', { status }],
  ['', 'v1', 'Node', { spec: of({ podCIDRs: by() }), status }],
  ['', 'v1', 'Pod', { spec: pod, status }],
  ['', 'v1', 'PodTemplate', { template }],
  ['', 'v1', 'ReplicationController', workload],
  ['', 'v1', 'Service', { spec: of({ ports: by('port', 'protocol') }), status }],
  ['', 'v1', 'ServiceAccount', { secrets: by('name') }],
  ['admissionregistration.k8s.io', 'v1 v1beta1', 'MutatingWebhookConfiguration', { webhooks: by('name') }],
  ['admissionregistration.k8s.io', 'v1 v1beta1', 'ValidatingWebhookConfiguration', { webhooks: by('name') }],
  ['apiextensions.k8s.io', 'v1 v1beta1', 'CustomResourceDefinition'],
  ['apiregistration.k8s.io', 'v1 v1beta1', 'APIService', { status }],
  ['apps', 'v1', 'ControllerRevision'],
  ['apps', 'v1', 'DaemonSet Deployment ReplicaSet StatefulSet', workload],
  ['autoscaling', 'v1 v2beta1 v2beta2', 'HorizontalPodAutoscaler'],
  ['batch', 'v1', 'Job', workload],
  ['batch', 'v1 v1beta1', 'CronJob', { spec: of({ jobTemplate: of({ metadata, spec: of({ template }) }) }) }],
  ['certificates.k8s.io', 'v1 v1beta1', 'CertificateSigningRequest'],
  ['coordination.k8s.io', 'v1 v1beta1', 'Lease'],
  ['discovery.k8s.io', 'v1 v1beta1', 'EndpointSlice'],
  ['extensions', 'v1beta1', 'Ingress'],
  ['flowcontrol.apiserver.k8s.io', 'v1beta1', 'FlowSchema PriorityLevelConfiguration'],
  ['networking.k8s.io', 'v1', 'NetworkPolicy'],
  ['networking.k8s.io', 'v1 v1beta1', 'Ingress IngressClass'],
  ['node.k8s.io', 'v1 v1beta1', 'RuntimeClass'],
  ['policy', 'v1 v1beta1', 'PodDisruptionBudget', { status }],
  ['policy', 'v1beta1', 'PodSecurityPolicy'],
  ['rbac.authorization.k8s.io', 'v1 v1beta1', 'ClusterRole ClusterRoleBinding Role RoleBinding'],
  ['scheduling.k8s.io', 'v1 v1beta1', 'PriorityClass'],
  ['storage.k8s.io', 'v1 v1beta1', 'CSIDriver StorageClass VolumeAttachment'],
  ['storage.k8s.io', 'v1 v1beta1', 'CSINode', { spec: of({ drivers: by('name') }) }],
];

const SCHEMAS = new Map(
  KINDS.flatMap(([group, versions, kinds, fields]) =>
    versions
      .split(' ')
      .flatMap((version) =>
        kinds.split(' ').map((kind) => [`${group}/${version}/${kind}`, of({ metadata, ...fields })] as const),
      ),
  ),
);

type Type = Pick<KubeObject, 'group' | 'version' | 'kind'>;

export const mergeSchemaOf = ({ group, version, kind }: Type): MergeSchema | undefined =>
  SCHEMAS.get(`${group}/${version}/${kind}`);

export const isClusterScoped = (type: Type): boolean =>
  knownScope(type.group, type.kind) === 'cluster' && mergeSchemaOf(type) !== undefined;
