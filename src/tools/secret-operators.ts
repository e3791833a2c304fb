/** The labels and annotations by which operators copy Secrets and ConfigMaps, or add keys to them. */

import type { KubeObject } from '../model/object.ts';

/** A `source` is copied to other namespaces and stays as it is. A `copy` gets the keys of a source. A `filled` object gets new keys. */
type Role = 'source' | 'copy' | 'filled';

const ROLES = new Map<string, Role>([
  ['reflector.v1.k8s.emberstack.com/reflection-allowed', 'source'],
  ['reflector.v1.k8s.emberstack.com/reflection-allowed-namespaces', 'source'],
  ['reflector.v1.k8s.emberstack.com/reflection-auto-enabled', 'source'],
  ['reflector.v1.k8s.emberstack.com/reflection-auto-namespaces', 'source'],
  ['reflector.v1.k8s.emberstack.com/reflects', 'copy'],
  ['replicator.v1.mittwald.de/replication-allowed', 'source'],
  ['replicator.v1.mittwald.de/replication-allowed-namespaces', 'source'],
  ['replicator.v1.mittwald.de/replicate-to', 'source'],
  ['replicator.v1.mittwald.de/replicate-to-matching', 'source'],
  ['replicator.v1.mittwald.de/replicate-from', 'copy'],
  ['kubed.appscode.com/sync', 'source'],
  ['fluxcd.controlplane.io/copyFrom', 'copy'],
  ['sealedsecrets.bitnami.com/managed', 'filled'],
  ['sealedsecrets.bitnami.com/patch', 'filled'],
  ['secret-generator.v1.mittwald.de/autogenerate', 'filled'],
  ['service.beta.openshift.io/inject-cabundle', 'filled'],
  ['config.openshift.io/inject-trusted-cabundle', 'filled'],
]);

/** For the operators that the table lacks. A replicator's key is taken to mark a copy, which assumes the least about its keys. */
function guessRole(key: string): Role | undefined {
  if (/reflect|replicat|kubed|generate\.kyverno|copyFrom/i.test(key)) return 'copy';
  return /inject|generat/i.test(key) ? 'filled' : undefined;
}

/** The keys of an object's labels and annotations, and of those that it hands on to the Secret that it writes. */
export const markersOf = (object: KubeObject): string[] =>
  [
    ['metadata'],
    ['spec', 'secretTemplate'],
    ['spec', 'template', 'metadata'],
    ['spec', 'target', 'template', 'metadata'],
  ]
    .flatMap((path) => ['annotations', 'labels'].flatMap((markers) => object.at(...path, markers).entries()))
    .map(([key]) => key);

const likelyRolesOf = (object: KubeObject) => markersOf(object).map((key) => ROLES.get(key) ?? guessRole(key));

const getsKeys = (role: Role | undefined): boolean => role === 'copy' || role === 'filled';

/** It is the source or a copy of a replication between namespaces. */
export const isReplicated = (object: KubeObject): boolean =>
  likelyRolesOf(object).some((role) => role === 'source' || role === 'copy');

/** A known operator gives it keys that its manifest lacks. */
export const isFilledByOperator = (object: KubeObject): boolean =>
  markersOf(object).some((key) => getsKeys(ROLES.get(key)));

/** The same, or one of its labels or annotations reads like such an operator's. */
export const mayBeFilledByOperator = (object: KubeObject): boolean => likelyRolesOf(object).some(getsKeys);
