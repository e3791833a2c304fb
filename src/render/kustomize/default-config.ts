/**
 * The fields that kustomize's transformers change unless `configurations` add more, as `MakeDefaultConfig` gives them.
 * A field that seems to be missing here is missing in kustomize too.
 */
import { type FieldSpec, fieldSpec, type TypeFilter } from './field-specs.ts';

/** A field that holds the name of another object. */
export interface NameReference {
  readonly target: TypeFilter;
  readonly field: FieldSpec;
}

/** `group/version/Kind`, where any part may be empty or, from the left, missing. */
function typeFilter(text: string): TypeFilter {
  const [kind = '', version = '', group = ''] = text.split('/').reverse();
  return { group, version, kind };
}

const specs =
  (create: boolean) =>
  (types: string, ...paths: string[]) =>
    types.split(' ').flatMap((type) => paths.map((path) => fieldSpec(typeFilter(type), path, create)));
const created = specs(true);
const existing = specs(false);

const templates = (field: string, statefulSet: string) => [
  ...created('', `metadata/${field}`),
  ...created(
    `v1/ReplicationController Deployment ReplicaSet DaemonSet ${statefulSet} batch//Job`,
    `spec/template/metadata/${field}`,
  ),
  ...created(
    'batch//CronJob',
    `spec/jobTemplate/metadata/${field}`,
    `spec/jobTemplate/spec/template/metadata/${field}`,
  ),
];

const templateLabels = templates('labels', 'apps//StatefulSet');
const volumeClaimTemplateLabels = created('apps//StatefulSet', 'spec/volumeClaimTemplates[]/metadata/labels');
const schedulingTerms = ['podAffinity', 'podAntiAffinity'].flatMap((affinity) => [
  `affinity/${affinity}/preferredDuringSchedulingIgnoredDuringExecution/podAffinityTerm`,
  `affinity/${affinity}/requiredDuringSchedulingIgnoredDuringExecution`,
]);

export const METADATA_LABELS = created('', 'metadata/labels');

export const DEFAULT_SPECS = {
  namePrefix: existing('', 'metadata/name'),
  nameSuffix: existing('', 'metadata/name'),
  namespace: [
    ...created('Namespace', 'metadata/name'),
    ...created('apiregistration.k8s.io//APIService', 'spec/service/namespace'),
    ...existing(
      'apiextensions.k8s.io//CustomResourceDefinition',
      'spec/conversion/webhook/clientConfig/service/namespace',
    ),
  ],
  commonAnnotations: templates('annotations', 'StatefulSet'),
  labels: [] as FieldSpec[],
  templateLabels,
  volumeClaimTemplateLabels,
  commonLabels: [
    ...created('v1/Service v1/ReplicationController', 'spec/selector'),
    ...created('Deployment ReplicaSet DaemonSet apps//StatefulSet', 'spec/selector/matchLabels'),
    ...existing(
      'apps//Deployment apps//StatefulSet',
      ...[...schedulingTerms, 'topologySpreadConstraints'].map(
        (term) => `spec/template/spec/${term}/labelSelector/matchLabels`,
      ),
    ),
    ...existing('batch//Job policy//PodDisruptionBudget', 'spec/selector/matchLabels'),
    ...existing('batch//CronJob', 'spec/jobTemplate/spec/selector/matchLabels'),
    ...existing(
      'networking.k8s.io//NetworkPolicy',
      ...['spec', 'spec/ingress/from', 'spec/egress/to'].map((peer) => `${peer}/podSelector/matchLabels`),
    ),
    ...templateLabels,
    ...volumeClaimTemplateLabels,
  ],
  images: ['spec', 'spec/template/spec'].flatMap((pod) =>
    created('', `${pod}/containers[]/image`, `${pod}/initContainers[]/image`, `${pod}/volumes[]/image/reference`),
  ),
  replicas: created('Deployment ReplicationController ReplicaSet StatefulSet', 'spec/replicas'),
};

/** These fields of the pod specs of these kinds, and of a CronJob's. */
const inPods = (pod: string, workloads: string, ...paths: string[]) => [
  ...existing(pod, ...paths.map((path) => `spec/${path}`)),
  ...existing(
    `Deployment DaemonSet StatefulSet Job ${workloads}`,
    ...paths.map((path) => `spec/template/spec/${path}`),
  ),
  ...existing('CronJob', ...paths.map((path) => `spec/jobTemplate/spec/template/spec/${path}`)),
];

const podSetting = (path: string) => inPods('Pod', 'ReplicationController', path);

function mounted(source: 'configMap' | 'secret', ...more: string[]): FieldSpec[] {
  const paths = ['containers', 'initContainers']
    .flatMap((list) => [`${list}/env/valueFrom/${source}KeyRef/name`, `${list}/envFrom/${source}Ref/name`])
    .concat(`volumes/projected/sources/${source}/name`, more);
  return [
    ...inPods('v1/Pod', 'ReplicaSet', ...paths),
    ...existing('PodTemplate', ...paths.map((path) => `template/spec/${path}`)),
    ...existing('Role ClusterRole', 'rules/resourceNames'),
  ];
}

const ingressAnnotations = (...keys: string[]) =>
  existing('Ingress', ...keys.map((key) => `metadata/annotations/${key.replace('/', '\\/')}`));

const referencesTo = (targets: string, ...fields: FieldSpec[][]): NameReference[] =>
  targets.split(' ').flatMap((target) => fields.flat().map((field) => ({ target: typeFilter(target), field })));

const RBAC = 'rbac.authorization.k8s.io/';
const ADMISSION = 'admissionregistration.k8s.io/';

export const DEFAULT_NAME_REFERENCES: readonly NameReference[] = [
  ...referencesTo(
    'storage.k8s.io/v1/StorageClass',
    existing('PersistentVolume PersistentVolumeClaim', 'spec/storageClassName'),
    existing('StatefulSet', 'spec/volumeClaimTemplates/spec/storageClassName'),
  ),
  ...referencesTo(
    'v1/ServiceAccount',
    existing(`${RBAC}/RoleBinding ${RBAC}/ClusterRoleBinding`, 'subjects'),
    podSetting('serviceAccountName'),
  ),
  ...referencesTo(`${RBAC}/Role`, existing(`${RBAC}/RoleBinding`, 'roleRef/name')),
  ...referencesTo(`${RBAC}/ClusterRole`, existing(`${RBAC}/RoleBinding ${RBAC}/ClusterRoleBinding`, 'roleRef/name')),
  ...referencesTo(
    'v1/ConfigMap',
    mounted('configMap', 'volumes/configMap/name'),
    existing('Node', 'spec/configSource/configMap'),
    ingressAnnotations('nginx.ingress.kubernetes.io/fastcgi-params-configmap'),
  ),
  ...referencesTo(
    'v1/Secret',
    mounted('secret', 'volumes/secret/secretName', 'imagePullSecrets/name'),
    existing('Ingress', 'spec/tls/secretName'),
    ingressAnnotations(
      'ingress.kubernetes.io/auth-secret',
      'nginx.ingress.kubernetes.io/auth-secret',
      'nginx.ingress.kubernetes.io/auth-tls-secret',
    ),
    existing('ServiceAccount', 'imagePullSecrets/name'),
    existing(
      'StorageClass',
      ...['secretName', 'adminSecretName', 'userSecretName', 'secretRef'].map((key) => `parameters/${key}`),
    ),
    existing('serving.knative.dev/v1/Service', 'spec/template/spec/containers/env/valueFrom/secretKeyRef/name'),
    existing('PersistentVolume', 'spec/azureFile/secretName'),
  ),
  ...referencesTo(
    'v1/Service',
    existing('apps//StatefulSet', 'spec/serviceName'),
    existing('Ingress', 'spec/rules/http/paths/backend/serviceName', 'spec/backend/serviceName'),
    existing('Ingress', 'spec/rules/http/paths/backend/service/name', 'spec/defaultBackend/service/name'),
    existing('apiregistration.k8s.io//APIService', 'spec/service/name'),
    existing(
      `${ADMISSION}/ValidatingWebhookConfiguration ${ADMISSION}/MutatingWebhookConfiguration`,
      'webhooks/clientConfig/service',
    ),
  ),
  ...referencesTo('scheduling.k8s.io/v1/PriorityClass', podSetting('priorityClassName')),
  ...referencesTo(
    'v1/PersistentVolume',
    existing('PersistentVolumeClaim', 'spec/volumeName'),
    existing('ClusterRole', 'rules/resourceNames'),
  ),
  ...referencesTo('v1/PersistentVolumeClaim', podSetting('volumes/persistentVolumeClaim/claimName')),
  ...referencesTo(
    'Deployment StatefulSet ReplicaSet ReplicationController',
    existing('HorizontalPodAutoscaler', 'spec/scaleTargetRef/name'),
  ),
  ...referencesTo(
    `${ADMISSION}/ValidatingAdmissionPolicy`,
    existing(`${ADMISSION}/ValidatingAdmissionPolicyBinding`, 'spec/policyName'),
  ),
];
