/** The table of references: for each kind, the fields in which it names another object. */

import { memoize } from '../../base/collections.ts';
import { RBAC_GROUP } from '../../kube/kinds.ts';
import type { Field } from '../../model/field.ts';
import { type GroupKind, type KubeObject, kindId, splitApiVersion } from '../../model/object.ts';
import { fieldsAt, type Mention, mention, type Relation } from './mention.ts';
import { podReferences, pullSecretsIn } from './pod-references.ts';

export const GATEWAY_GROUP = 'gateway.networking.k8s.io';
export const SECRETS_GROUP = 'external-secrets.io';
export const CERTIFICATE_GROUP = 'cert-manager.io';

type Reader = (object: KubeObject) => Mention[];

interface ReferenceFormat extends GroupKind {
  /** The key that holds the name, if not `name`. */
  readonly key?: string;
  /** What an entry says of its target besides the name. `undefined` if it names no object. */
  refine?(entry: Field, usual: GroupKind): Partial<Mention> | undefined;
}

/** Reads the entries at a dotted path. */
function names(
  relation: Relation,
  path: string,
  { key = 'name', refine = () => ({}), ...usual }: ReferenceFormat,
): Reader {
  const steps = path.split('.');
  return (object) =>
    fieldsAt(object, ...steps).flatMap((entry) => {
      const refined = refine(entry, usual);
      return refined ? mention(entry, key, { relation, ...usual, ...refined }) : [];
    });
}

const typed = (entry: Field, usual: GroupKind) => ({
  group: entry.at('group').text() || usual.group,
  kind: entry.at('kind').text() || usual.kind,
});

const placed = (entry: Field, usual: GroupKind) => ({
  ...typed(entry, usual),
  namespace: entry.at('namespace').text() || undefined,
});

const versioned = (entry: Field, usual: GroupKind) => ({
  group: splitApiVersion(entry.at('apiVersion').text() ?? '').group.replace(/^(extensions)?$/, usual.group),
  kind: entry.at('kind').text() || usual.kind,
});

/** A key that the reference needs without naming it is reported at the name. */
const implied = (name: Field, key: string): Field[] => [name.withValue(key)];

const SECRET = { group: '', kind: 'Secret' };
const SERVICE = { group: '', kind: 'Service' };
const WORKLOAD = { group: 'apps', kind: 'Deployment', refine: versioned };
const STORE = { group: SECRETS_GROUP, kind: 'SecretStore', refine: typed };

/** The AWS Load Balancer Controller takes such a backend from an annotation. */
const unlessAction = (entry: Field) => (entry.at('port', 'name').value === 'use-annotation' ? undefined : {});

/** The issuer of the Certificates that cert-manager makes for an Ingress or a Gateway. */
function annotatedIssuer(object: KubeObject): Mention[] {
  const annotations = object.at('metadata', 'annotations');
  const group = object.annotation('cert-manager.io/issuer-group').text() || CERTIFICATE_GROUP;
  const kind = object.annotation('cert-manager.io/issuer-kind').text() || 'Issuer';
  return [
    ...mention(annotations, 'cert-manager.io/issuer', { relation: 'issuer', group, kind }),
    ...mention(annotations, 'cert-manager.io/cluster-issuer', { relation: 'issuer', group, kind: 'ClusterIssuer' }),
  ];
}

const TABLE: readonly (readonly [group: string, kinds: string, ...Reader[]])[] = [
  ['', 'ServiceAccount', pullSecretsIn],
  [
    'networking.k8s.io',
    'Ingress',
    names('backend', 'spec.defaultBackend.service', { ...SERVICE, refine: unlessAction }),
    names('backend', 'spec.rules.*.http.paths.*.backend.service', { ...SERVICE, refine: unlessAction }),
    names('certificate', 'spec.tls.*', {
      ...SECRET,
      key: 'secretName',
      refine: (entry) => ({ keys: implied(entry.at('secretName'), 'tls.crt') }),
    }),
    annotatedIssuer,
  ],
  [
    GATEWAY_GROUP,
    'Gateway',
    names('certificate', 'spec.listeners.*.tls.certificateRefs.*', {
      ...SECRET,
      refine: (entry, usual) => ({ ...placed(entry, usual), keys: implied(entry.at('name'), 'tls.crt') }),
    }),
    annotatedIssuer,
  ],
  [
    GATEWAY_GROUP,
    'HTTPRoute GRPCRoute TLSRoute TCPRoute UDPRoute',
    names('parent', 'spec.parentRefs.*', {
      group: GATEWAY_GROUP,
      kind: 'Gateway',
      // A mesh's route has a Service for its parent, and writes the core group as "" or "core".
      refine: (entry, usual) => (typed(entry, usual).kind === 'Gateway' ? placed(entry, usual) : undefined),
    }),
    names('backend', 'spec.rules.*.backendRefs.*', {
      ...SERVICE,
      refine: (entry, usual) => ({ ...placed(entry, usual), optional: entry.at('weight').value === 0 }),
    }),
  ],
  ['autoscaling', 'HorizontalPodAutoscaler', names('scale', 'spec.scaleTargetRef', WORKLOAD)],
  ['keda.sh', 'ScaledObject', names('scale', 'spec.scaleTargetRef', WORKLOAD)],
  ['autoscaling.k8s.io', 'VerticalPodAutoscaler', names('scale', 'spec.targetRef', WORKLOAD)],
  [
    RBAC_GROUP,
    'RoleBinding ClusterRoleBinding',
    names('role', 'roleRef', { group: RBAC_GROUP, kind: 'Role', refine: typed }),
    names('subject', 'subjects.*', {
      group: '',
      kind: 'ServiceAccount',
      refine: (entry, usual) =>
        entry.at('kind').value === usual.kind
          ? { ...placed(entry, usual), optional: entry.at('name').value === 'default' }
          : undefined,
    }),
  ],
  [
    SECRETS_GROUP,
    'ExternalSecret',
    names('store', 'spec.secretStoreRef', STORE),
    names('store', 'spec.data.*.sourceRef.storeRef', STORE),
    names('store', 'spec.dataFrom.*.sourceRef.storeRef', STORE),
  ],
  [SECRETS_GROUP, 'ClusterExternalSecret', names('store', 'spec.externalSecretSpec.secretStoreRef', STORE)],
  [SECRETS_GROUP, 'PushSecret', names('store', 'spec.secretStoreRefs.*', STORE)],
  [
    CERTIFICATE_GROUP,
    'Certificate',
    names('issuer', 'spec.issuerRef', { group: CERTIFICATE_GROUP, kind: 'Issuer', refine: typed }),
  ],
  [
    'helm.toolkit.fluxcd.io',
    'HelmRelease',
    names('values', 'spec.valuesFrom.*', {
      group: '',
      kind: '',
      refine(entry, usual) {
        const key = entry.at('valuesKey');
        return { ...typed(entry, usual), keys: key.text() ? [key] : implied(entry.at('name'), 'values.yaml') };
      },
    }),
  ],
  [
    'kustomize.toolkit.fluxcd.io',
    'Kustomization',
    names('values', 'spec.postBuild.substituteFrom.*', { group: '', kind: '', refine: typed }),
  ],
];

const READERS = new Map(
  TABLE.flatMap(([group, kinds, ...readers]) => kinds.split(' ').map((kind) => [kindId({ group, kind }), readers])),
);

/** Every object that this one names, once for each mention. */
export const referencesOf = memoize(
  (object: KubeObject): readonly Mention[] =>
    READERS.get(kindId(object))?.flatMap((read) => read(object)) ?? podReferences(object),
);
