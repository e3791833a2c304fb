import { refusalsOf } from '../../src/kube/immutable/updates.ts';
import { crdVersion, sample } from './manifests.ts';

/** What is edited at the base, if anything, and then what the change edits. See `sample`. */
type Edits = string | readonly [base: string, change: string];

/** Written out and dropped again, each way round. */
const bothWays = (...defaults: Edits[]): Edits[] =>
  defaults.flatMap((edits) => {
    const [base, change] = typeof edits === 'string' ? ['', edits] : edits;
    return [edits, [base ? `${base}, ${change}` : change, `${change.slice(0, change.indexOf(':'))}: DROP`]];
  });

const INDEXED = 'spec.completionMode: Indexed, spec.completions: 2, spec.parallelism: 2';
const SUSPENDED = 'spec.suspend: true';
const MANUAL =
  'spec.manualSelector: true, spec.selector: {matchLabels: {a: NAME}}, spec.template.metadata.labels: {a: NAME, b: NAME}';
const NODES = '{nodeSelectorTerms: [{matchExpressions: [{key: a, operator: Exists}]}]}';
const SOURCE = '{kind: PersistentVolumeClaim, name: a}';
const SELECTOR = {
  refused: ['spec.selector.matchLabels.tier: b'],
  accepted: ['MAIN.image: "app:2"', 'spec.template.metadata.labels.c: d'],
};
const BINDING = {
  refused: ['roleRef.name: edit'],
  accepted: ['subjects: [{kind: Group, name: a}]', ...bothWays('roleRef.apiGroup: rbac.authorization.k8s.io')],
};

/** Classes with these names exist in the test cluster. */
export const FIXED_CLASS = 'fixed';
export const EXPANDABLE_CLASS = 'expandable';

const TABLE: Record<string, { refused: Edits[]; accepted: Edits[] }> = {
  Job: {
    refused: [
      'MAIN.image: "app:2"',
      'MAIN.env: [{name: A, value: b}]',
      'spec.template.metadata.labels.a: b',
      'spec.template.metadata.labels.a: ""',
      'spec.template.metadata.annotations.a: b',
      'MAIN.securityContext: {}',
      'POD.affinity: {}',
      'POD.nodeSelector: {a: b}',
      'MAIN.imagePullPolicy: Always',
      ['MAIN.args: [a, b]', 'MAIN.args: [b, a]'],
      ['MAIN.resources.limits.memory: 1Gi', 'MAIN.resources.limits.memory: 1G'],
      ['POD.dnsPolicy: Default', 'POD.dnsPolicy: DROP'],
      [MANUAL, 'spec.selector.matchLabels.b: NAME'],
      'spec.completions: 2',
      ['spec.completions: 1', 'spec.completions: DROP'],
      ['spec.parallelism: 2', 'spec.completions: 1'],
      [INDEXED, 'spec.completions: 3'],
      ['spec.completions: 1', 'spec.completionMode: Indexed'],
      'spec.podFailurePolicy: {rules: [{action: Ignore, onPodConditions: [{type: DisruptionTarget, status: "True"}]}]}',
      [INDEXED, 'spec.successPolicy: {rules: [{succeededCount: 1}]}'],
      [INDEXED, 'spec.backoffLimitPerIndex: 1'],
      'spec.managedBy: example.com/other',
      [SUSPENDED, 'MAIN.image: "app:2"'],
    ],
    accepted: [
      'spec.backoffLimit: 2, spec.parallelism: 2, spec.activeDeadlineSeconds: 600, spec.ttlSecondsAfterFinished: 600, metadata.labels.a: b',
      'spec.completions: 1',
      [INDEXED, 'spec.completions: 3, spec.parallelism: 3'],
      [SUSPENDED, 'spec.template.metadata: {labels: {a: b}, annotations: {a: b}}, POD.nodeSelector: {a: b}'],
      [SUSPENDED, 'POD.tolerations: [{operator: Exists}], POD.schedulingGates: [{name: a}]'],
      [SUSPENDED, `POD.affinity.nodeAffinity.requiredDuringSchedulingIgnoredDuringExecution: ${NODES}`],
      ['MAIN.resources.limits: {memory: 1Gi, cpu: 0.1}', 'MAIN.resources.limits: {memory: 1024Mi, cpu: 100m}'],
      ['POD.serviceAccount: a', 'POD.serviceAccount: DROP, POD.serviceAccountName: a'],
      ...bothWays(
        'MAIN.imagePullPolicy: IfNotPresent',
        ['MAIN.image: app', 'MAIN.imagePullPolicy: Always'],
        ['MAIN.image: "app:latest"', 'MAIN.imagePullPolicy: Always'],
        'POD.dnsPolicy: ClusterFirst',
        'POD.schedulerName: default-scheduler',
        'POD.terminationGracePeriodSeconds: 30',
        'MAIN.terminationMessagePath: /dev/termination-log',
        'MAIN.terminationMessagePolicy: File',
        'MAIN.resources: {}',
        'POD.securityContext: {}',
        'POD.hostNetwork: false',
        'POD.nodeSelector: {}',
        'POD.priorityClassName: ""',
        'MAIN.env: []',
        'spec.template.metadata.annotations: {}',
        'spec.completionMode: NonIndexed',
        ['MAIN.ports: [{containerPort: 80}]', 'MAIN.ports.0.protocol: TCP'],
        ['POD.volumes: [{name: a, configMap: {name: a}}]', 'POD.volumes.0.configMap.defaultMode: 420'],
        [
          'MAIN.env: [{name: A, valueFrom: {fieldRef: {fieldPath: metadata.name}}}]',
          'MAIN.env.0.valueFrom.fieldRef.apiVersion: v1',
        ],
        ['MAIN.livenessProbe: {httpGet: {port: 80}}', 'MAIN.livenessProbe.periodSeconds: 10'],
        [
          'POD.volumes: [{name: a}], MAIN.volumeMounts: [{name: a, mountPath: /a}]',
          'MAIN.volumeMounts.0.readOnly: false',
        ],
      ),
    ],
  },
  CronJob: { refused: [], accepted: ['spec.jobTemplate.spec.template.spec.containers.0.image: "app:2"'] },
  PodDisruptionBudget: { refused: [], accepted: ['spec.selector.matchLabels.app: b'] },
  Deployment: SELECTOR,
  DaemonSet: SELECTOR,
  ReplicaSet: SELECTOR,
  StatefulSet: {
    refused: [
      ...SELECTOR.refused,
      'spec.serviceName: b',
      'spec.podManagementPolicy: Parallel',
      'TEMPLATE.spec.resources.requests.storage: 3Gi',
      'TEMPLATE.metadata.labels.a: b',
      'TEMPLATE.metadata.annotations.a: b',
      'TEMPLATE.spec.storageClassName: ""',
      'spec.volumeClaimTemplates: DROP',
    ],
    accepted: [
      ...SELECTOR.accepted,
      'spec.replicas: 0, spec.revisionHistoryLimit: 3',
      'TEMPLATE.spec.resources.requests.storage: 2048Mi',
      ...bothWays(
        'spec.podManagementPolicy: OrderedReady',
        'TEMPLATE.spec.volumeMode: Filesystem',
        'TEMPLATE.kind: PersistentVolumeClaim',
        'TEMPLATE.apiVersion: v1',
      ),
    ],
  },
  Service: {
    refused: [
      'spec.clusterIP: None',
      'spec.clusterIP: 10.96.0.21',
      ['spec.clusterIP: 10.96.0.22', 'spec.clusterIP: 10.96.0.23'],
      ['spec.clusterIP: None', 'spec.type: NodePort, spec.clusterIP: DROP'],
      ['spec.clusterIP: None', 'spec.type: LoadBalancer'],
      ['spec.type: LoadBalancer', 'spec.loadBalancerClass: example.com/a'],
      ['spec.type: LoadBalancer, spec.loadBalancerClass: example.com/a', 'spec.loadBalancerClass: DROP'],
    ],
    accepted: [
      ['spec.clusterIP: 10.96.0.24', 'spec.clusterIP: DROP'],
      ['spec.clusterIP: None', 'spec.clusterIP: ""'],
      ['spec.clusterIP: None', 'spec.type: ExternalName, spec.externalName: example.com, spec.clusterIP: DROP'],
      [
        'spec.type: ExternalName, spec.externalName: example.com',
        'spec.type: ClusterIP, spec.externalName: DROP, spec.clusterIP: None',
      ],
      'spec.type: NodePort',
      'spec.type: LoadBalancer, spec.loadBalancerClass: example.com/a',
      [
        'spec.type: LoadBalancer, spec.loadBalancerClass: example.com/a',
        'spec.type: ClusterIP, spec.loadBalancerClass: DROP',
      ],
    ],
  },
  PersistentVolumeClaim: {
    refused: [
      'spec.accessModes: [ReadWriteMany]',
      'spec.volumeMode: Block',
      'spec.selector: {matchLabels: {a: b}}',
      `spec.dataSource: ${SOURCE}`,
      `spec.dataSourceRef: ${SOURCE}`,
      [`spec.dataSource: ${SOURCE}`, 'spec.dataSource.name: b'],
      [`spec.dataSourceRef: ${SOURCE}`, 'spec.dataSourceRef.name: b'],
      [`spec.dataSource: ${SOURCE}, spec.dataSourceRef: ${SOURCE}`, 'spec.dataSource: DROP, spec.dataSourceRef: DROP'],
      ['spec.storageClassName: fixed', 'spec.storageClassName: expandable'],
      ['spec.storageClassName: fixed', 'spec.storageClassName: DROP'],
      ['spec.storageClassName: ""', 'spec.storageClassName: fixed'],
      ['spec.volumeName: NAME', 'spec.volumeName: other'],
      ['spec.volumeName: NAME', 'spec.volumeName: DROP'],
      ['spec.storageClassName: expandable', 'spec.resources.requests.storage: 1Gi'],
      ['spec.storageClassName: fixed', 'spec.resources.requests.storage: 3Gi'],
      ['spec.storageClassName: ""', 'spec.resources.requests.storage: 3Gi'],
    ],
    accepted: [
      ['spec.storageClassName: expandable', 'spec.resources.requests.storage: 3Gi'],
      ['spec.storageClassName: fixed', 'spec.resources.requests.storage: 2048Mi'],
      'spec.storageClassName: fixed',
      'spec.volumeName: NAME',
      'spec.volumeAttributesClassName: a',
      [`spec.dataSource: ${SOURCE}`, 'spec.dataSource: DROP'],
      [`spec.dataSourceRef: ${SOURCE}`, 'spec.dataSourceRef: DROP'],
      [`spec.dataSource: ${SOURCE}`, `spec.dataSource: DROP, spec.dataSourceRef: ${SOURCE}`],
      ...bothWays('spec.volumeMode: Filesystem'),
    ],
  },
  PersistentVolume: {
    refused: [
      'spec.hostPath.path: /b',
      'spec.hostPath: DROP, spec.nfs: {server: a, path: /a}',
      ['spec.hostPath: DROP, spec.csi: {driver: a, volumeHandle: a}', 'spec.csi.volumeHandle: b'],
      'spec.volumeMode: Block',
      [
        `spec.nodeAffinity.required: ${NODES}`,
        'spec.nodeAffinity.required.nodeSelectorTerms.0.matchExpressions.0.key: b',
      ],
    ],
    accepted: [
      `spec.nodeAffinity.required: ${NODES}`,
      'spec.capacity.storage: 1Gi, spec.accessModes: [ReadWriteMany], spec.storageClassName: other, spec.persistentVolumeReclaimPolicy: Delete',
      [
        'spec.hostPath: DROP, spec.csi: {driver: a, volumeHandle: a}',
        'spec.csi.controllerExpandSecretRef: {name: a, namespace: a}',
      ],
    ],
  },
  RoleBinding: BINDING,
  ClusterRoleBinding: BINDING,
  ConfigMap: {
    refused: [
      ['immutable: true', 'data.a: two'],
      ['immutable: true', 'binaryData.b: b25l'],
      ['immutable: true', 'immutable: false'],
      ['immutable: true', 'immutable: DROP'],
    ],
    accepted: ['data.a: two, immutable: true', ['immutable: true', 'metadata.labels.a: b']],
  },
  Secret: {
    refused: ['type: example.com/a', ['immutable: true', 'data.a: dHdv'], ['immutable: true', 'stringData.a: two']],
    accepted: ['data.a: dHdv', ['immutable: true', 'data: DROP, stringData.a: one'], ...bothWays('type: Opaque')],
  },
  StorageClass: {
    refused: [
      'provisioner: example.com/b',
      'parameters.a: b',
      'reclaimPolicy: Retain',
      'volumeBindingMode: WaitForFirstConsumer',
    ],
    accepted: [
      'allowVolumeExpansion: true, mountOptions: [a]',
      ...bothWays('reclaimPolicy: Delete', 'volumeBindingMode: Immediate'),
    ],
  },
  CustomResourceDefinition: {
    refused: ['spec.scope: Cluster', 'spec.names.kind: Other', `spec.versions: [${crdVersion('v2', true)}]`],
    accepted: [
      `spec.versions: [${crdVersion('v1', false)}, ${crdVersion('v2', true)}]`,
      'spec.names.shortNames: [NAME]',
    ],
  },
  PriorityClass: {
    refused: ['value: 2', 'preemptionPolicy: Never'],
    accepted: ['description: a', ...bothWays('preemptionPolicy: PreemptLowerPriority')],
  },
  IngressClass: { refused: ['spec.controller: example.com/b'], accepted: ['spec.parameters: {kind: A, name: a}'] },
  RuntimeClass: { refused: ['handler: b'], accepted: ['scheduling.nodeSelector: {a: b}'] },
  ResourceQuota: {
    refused: ['spec.scopes: [BestEffort]'],
    accepted: ['spec.hard.pods: "998"', 'spec.scopes: [Terminating, BestEffort]'],
  },
  CSIDriver: {
    refused: ['spec.attachRequired: false', 'spec.volumeLifecycleModes: [Ephemeral]'],
    accepted: [
      'spec.podInfoOnMount: true',
      ...bothWays('spec.attachRequired: true', 'spec.volumeLifecycleModes: [Persistent]'),
    ],
  },
  Pod: {
    refused: [
      'spec.containers.0.args: [a]',
      'spec.restartPolicy: Always',
      ['spec.tolerations: [{key: a, operator: Exists}]', 'spec.tolerations.0.key: b'],
    ],
    accepted: ['spec.containers.0.image: "app:2"', 'spec.activeDeadlineSeconds: 600', 'metadata.labels.a: b'],
  },
};

export const updateCases = Object.entries(TABLE)
  .flatMap(([kind, outcomes]) =>
    Object.entries(outcomes).flatMap(([outcome, rows]) => rows.map((edits) => ({ kind, outcome, edits }))),
  )
  .map(({ kind, outcome, edits }, index) => {
    const [base, change] = typeof edits === 'string' ? ['', edits] : edits;
    const [before, after] = [sample(kind, `case-${index}`, base), sample(kind, `case-${index}`, base, change)];
    const fixedSize = ['', FIXED_CLASS].includes(after.at('spec', 'storageClassName').string() ?? EXPANDABLE_CLASS);
    const predicted = () => (refusalsOf({ before, after, fixedSize }).length ? 'refused' : 'accepted');
    return { title: `${kind} ${outcome}: ${change}${base && ` after ${base}`}`, outcome, before, after, predicted };
  });
