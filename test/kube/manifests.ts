import { load } from 'js-yaml';
import { Field } from '../../src/model/field.ts';
import { KubeObject } from '../../src/model/object.ts';
import { startOf } from '../../src/model/origin.ts';
import { causedBy, setIn } from '../../src/model/write.ts';

const POD = '{restartPolicy: Never, containers: [{name: main, image: "app:1"}]}';
const WORKLOAD =
  'selector: {matchLabels: {app: a}}, template: {metadata: {labels: {app: a, tier: b}}, spec: {containers: [{name: main, image: "app:1"}]}}';
const CLAIM = '{accessModes: [ReadWriteOnce], resources: {requests: {storage: 2Gi}}}';
const BINDING = 'apiVersion: rbac.authorization.k8s.io/v1, roleRef: {kind: ClusterRole, name: view}';

export const crdVersion = (name: string, storage: boolean) =>
  `{name: ${name}, served: true, storage: ${storage}, schema: {openAPIV3Schema: {type: object}}}`;

/** The least that the API server accepts of each kind. */
const SMALLEST: Record<string, string> = {
  Job: `apiVersion: batch/v1, spec: {template: {spec: ${POD}}}`,
  CronJob: `apiVersion: batch/v1, spec: {schedule: "0 3 * * *", jobTemplate: {spec: {template: {spec: ${POD}}}}}`,
  Pod: `apiVersion: v1, spec: ${POD}`,
  Deployment: `apiVersion: apps/v1, spec: {${WORKLOAD}}`,
  DaemonSet: `apiVersion: apps/v1, spec: {${WORKLOAD}}`,
  ReplicaSet: `apiVersion: apps/v1, spec: {${WORKLOAD}}`,
  StatefulSet: `apiVersion: apps/v1, spec: {serviceName: a, ${WORKLOAD}, volumeClaimTemplates: [{metadata: {name: data}, spec: ${CLAIM}}]}`,
  Service: 'apiVersion: v1, spec: {ports: [{port: 80}]}',
  PersistentVolumeClaim: `apiVersion: v1, spec: ${CLAIM}`,
  PersistentVolume:
    'apiVersion: v1, spec: {storageClassName: unclaimed, accessModes: [ReadWriteOnce], capacity: {storage: 2Gi}, hostPath: {path: /a}}',
  RoleBinding: BINDING,
  ClusterRoleBinding: BINDING,
  ConfigMap: 'apiVersion: v1, data: {a: one}',
  Secret: 'apiVersion: v1, data: {a: b25l}',
  StorageClass: 'apiVersion: storage.k8s.io/v1, provisioner: example.com/a',
  CustomResourceDefinition: `apiVersion: apiextensions.k8s.io/v1, metadata: {name: things.NAME.example.com},
    spec: {group: NAME.example.com, scope: Namespaced, names: {kind: Thing, plural: things}, versions: [${crdVersion('v1', true)}]}`,
  PriorityClass: 'apiVersion: scheduling.k8s.io/v1, value: 1',
  IngressClass: 'apiVersion: networking.k8s.io/v1, spec: {controller: example.com/a}',
  RuntimeClass: 'apiVersion: node.k8s.io/v1, handler: a',
  ResourceQuota: 'apiVersion: v1, spec: {hard: {pods: "999"}, scopes: [BestEffort, Terminating]}',
  CSIDriver: 'apiVersion: storage.k8s.io/v1, spec: {}',
  PodDisruptionBudget: 'apiVersion: policy/v1, spec: {maxUnavailable: 1, selector: {matchLabels: {app: a}}}',
};

const SHORTHANDS: Record<string, string> = {
  POD: 'spec.template.spec',
  MAIN: 'spec.template.spec.containers.0',
  TEMPLATE: 'spec.volumeClaimTemplates.0',
};

/**
 * The smallest object of a kind, after each of `edits`. An edit is the inside of a YAML flow mapping from dotted paths
 * to values, where `DROP` removes a field and `NAME` stands for the object's name.
 */
export function sample(kind: string, name: string, ...edits: string[]): KubeObject {
  const parse = (text = '') => load(`{${text.replaceAll('NAME', name)}}`, { json: true }) as object;
  let object = new Field({ kind, metadata: { name }, ...parse(SMALLEST[kind]) }, startOf('sample.yaml'));
  for (const [dotted, value] of edits.flatMap((edit) => Object.entries(parse(edit)))) {
    const keys = dotted.replace(/^[A-Z]+/, (shorthand) => SHORTHANDS[shorthand] ?? shorthand).split('.');
    const path = keys.map((key) => (/^\d+$/.test(key) ? Number(key) : key));
    object = setIn(object, path, causedBy(object, value === 'DROP' ? undefined : value));
  }
  return new KubeObject(object);
}
