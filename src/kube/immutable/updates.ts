/** Which updates the API server refuses. `npm run test:cluster` proves each against a real one. */

import { toBase64 } from '../../base/text.ts';
import type { Field } from '../../model/field.ts';
import { type KubeObject, kindId } from '../../model/object.ts';
import { causedBy, mappingOf } from '../../model/write.ts';
import { CRD } from '../crds.ts';
import { isUnreadable } from '../differences.ts';
import { jobChecks, podChecks } from './pods.ts';
import { type Check, changeOf, frozen, frozenOnceSet, type Refusal, refusal, type Update } from './refusal.ts';
import { claimChecks, volumeChecks } from './storage.ts';

const serviceAddress: Check = (update) => {
  const [oldType, newType] = [update.before, update.after].map((service) => service.at('spec', 'type').string());
  if (oldType === 'ExternalName' || newType === 'ExternalName') return [];
  if (update.before.at('spec', 'type').unknown || update.after.at('spec', 'type').unknown) return [];
  // If an update leaves the address out, the server keeps the old one.
  const changed = changeOf(update, 'spec.clusterIP').filter(({ after }) => after.present);
  const needsAddress =
    update.before.at('spec', 'clusterIP').value === 'None' && (newType === 'NodePort' || newType === 'LoadBalancer');
  return refusal('spec.clusterIP', !changed.length && needsAddress ? changeOf(update, 'spec.type') : changed);
};

const loadBalancerClass: Check = (update) =>
  [update.before, update.after].every((service) => service.at('spec', 'type').value === 'LoadBalancer')
    ? frozen('spec.loadBalancerClass')(update)
    : [];

const sealedData: Check = (update) => {
  if (update.before.at('immutable').value !== true) return [];
  const stored = { ...update, before: withStringData(update.before), after: withStringData(update.after) };
  return frozen('data', 'binaryData', 'immutable')(stored);
};

/** A Secret as the server stores it. */
export function withStringData(secret: KubeObject): KubeObject {
  if (secret.kind !== 'Secret') return secret;
  const encode = (field: Field) => (isUnreadable(field) ? field : causedBy(field, toBase64(field.text() ?? '')));
  // Base64 may be wrapped over several lines.
  const unwrap = (field: Field) => causedBy(field, field.string()?.replace(/\s/g, '') ?? field.value);
  const entries = (key: string, change: (field: Field) => Field) =>
    secret
      .at(key)
      .entries()
      .map(([name, field]) => [name, change(field)] as const);

  return secret.with(
    ['data'],
    mappingOf(
      [...entries('data', unwrap), ...entries('stringData', encode)],
      secret.at('stringData').ifPresent() ?? secret.at('data'),
    ),
  );
}

const storedVersion: Check = ({ before, after }) => {
  const versions = after.at('spec', 'versions');
  const names = versions.items().map((version) => version.at('name'));
  const old = before.at('spec', 'versions').items();
  const stored = old.find((version) => version.at('storage').value === true)?.at('name');
  if (!stored || stored.unknown || !names.length || names.some((name) => name.unknown || name.value === stored.value))
    return [];
  const successor = names.find((name) => old.every((version) => version.at('name').value !== name.value));
  return refusal('spec.versions', [
    { path: ['spec', 'versions'], before: stored, after: successor ?? causedBy(versions, undefined) },
  ]);
};

/** The server compares a quota's scopes as a set, so their order may change. */
const quotaScopes: Check = (update) => {
  const [before, after] = [update.before, update.after].map((quota) =>
    quota
      .at('spec', 'scopes')
      .items()
      .map((scope) => scope.text())
      .sort()
      .join(),
  );
  return before === after ? [] : frozen('spec.scopes')(update);
};

const selector = frozenOnceSet('spec.selector');

const CHECKS = new Map<string, readonly Check[]>(
  Object.entries({
    'batch/Job': jobChecks,
    'apps/Deployment': [selector],
    'apps/DaemonSet': [selector],
    'apps/ReplicaSet': [selector],
    'apps/StatefulSet': [selector, frozen('spec.serviceName', 'spec.podManagementPolicy', 'spec.volumeClaimTemplates')],
    '/Service': [serviceAddress, loadBalancerClass],
    '/PersistentVolumeClaim': claimChecks,
    '/PersistentVolume': volumeChecks,
    'rbac.authorization.k8s.io/RoleBinding': [frozen('roleRef')],
    'rbac.authorization.k8s.io/ClusterRoleBinding': [frozen('roleRef')],
    '/ConfigMap': [sealedData],
    '/Secret': [frozen('type'), sealedData],
    'storage.k8s.io/StorageClass': [frozen('provisioner', 'parameters', 'reclaimPolicy', 'volumeBindingMode')],
    [kindId(CRD)]: [frozen('spec.scope', 'spec.names.kind'), storedVersion],
    'scheduling.k8s.io/PriorityClass': [frozen('value', 'preemptionPolicy')],
    'networking.k8s.io/IngressClass': [frozen('spec.controller')],
    'node.k8s.io/RuntimeClass': [frozen('handler')],
    '/ResourceQuota': [quotaScopes],
    'storage.k8s.io/CSIDriver': [frozen('spec.attachRequired', 'spec.volumeLifecycleModes')],
    '/Pod': podChecks,
  }),
);

export const hasImmutableFields = (object: KubeObject): boolean => CHECKS.has(kindId(object));

/** Why the API server would refuse to turn one revision of an object into the next. A claim is taken to be bound. */
export const refusalsOf = (update: Update): Refusal[] =>
  (CHECKS.get(kindId(update.after)) ?? []).flatMap((check) => check(update));
