/** The custom resources whose controllers write a Secret or a ConfigMap. */
import type { Field } from '../../model/field.ts';
import { type GroupKind, type KubeObject, kindId } from '../../model/object.ts';
import type { Cluster } from '../../model/world.ts';
import { fieldsAt } from './mention.ts';
import { CERTIFICATE_GROUP, GATEWAY_GROUP, referencesOf, SECRETS_GROUP } from './references.ts';

export interface Writer extends GroupKind {
  readonly writes: 'Secret' | 'ConfigMap';
  /** The fields that name what it writes. */
  namesIn(object: KubeObject): Field[];
  /** It writes to other namespaces than its own. */
  readonly everywhere?: boolean;
  /** It is there for another purpose, or writes only once a pod asks. */
  readonly incidental?: boolean;
}

/** The names at the first of these dotted paths that has any. */
function firstOf(...paths: string[]): Writer['namesIn'] {
  const split = paths.map((path) => path.split('.'));
  return (object) =>
    split.map((path) => fieldsAt(object, ...path).filter((name) => name.text())).find(({ length }) => length) ?? [];
}

const OWN = 'metadata.name';

const secret = (group: string, kind: string, ...paths: string[]): Writer => ({
  group,
  kind,
  writes: 'Secret',
  namesIn: firstOf(...paths),
});

/** cert-manager makes a Certificate for each TLS entry of an object that is annotated with an issuer. */
function issuedFor(object: KubeObject): Field[] {
  const mentions = referencesOf(object);
  const isIssued =
    mentions.some(({ relation }) => relation === 'issuer') || object.annotation('kubernetes.io/tls-acme').present;
  return isIssued ? mentions.filter(({ relation }) => relation === 'certificate').map(({ at }) => at) : [];
}

export const WRITERS: readonly Writer[] = [
  secret(SECRETS_GROUP, 'ExternalSecret', 'spec.target.name', OWN),
  secret('bitnami.com', 'SealedSecret', 'spec.template.metadata.name', OWN),
  secret(CERTIFICATE_GROUP, 'Certificate', 'spec.secretName'),
  secret('ricoberger.de', 'VaultSecret', OWN),
  secret('onepassword.com', 'OnePasswordItem', OWN),
  secret('kubernetes-client.io', 'ExternalSecret', OWN),
  secret('isindir.github.com', 'SopsSecret', 'spec.secretTemplates.*.name'),
  secret('k8s.bitwarden.com', 'BitwardenSecret', 'spec.secretName'),
  secret('spv.no', 'AzureKeyVaultSecret', 'spec.output.secret.name'),
  ...['VaultStaticSecret', 'VaultDynamicSecret', 'VaultPKISecret'].map((kind) =>
    secret('secrets.hashicorp.com', kind, 'spec.destination.name'),
  ),
  ...[
    secret(
      SECRETS_GROUP,
      'ClusterExternalSecret',
      'spec.externalSecretSpec.target.name',
      'spec.externalSecretName',
      OWN,
    ),
    secret('clustersecret.io', 'ClusterSecret', OWN),
    secret('secrets.doppler.com', 'DopplerSecret', 'spec.managedSecret.name'),
    secret(
      'secrets.infisical.com',
      'InfisicalSecret',
      'spec.managedKubeSecretReferences.*.secretName',
      'spec.managedSecretReference.secretName',
    ),
    ...(['Secret', 'ConfigMap'] as const).map((writes) => ({
      ...secret('trust.cert-manager.io', 'Bundle', OWN),
      writes,
    })),
  ].map((writer) => ({ ...writer, everywhere: true })),
  ...[
    secret('secrets-store.csi.x-k8s.io', 'SecretProviderClass', 'spec.secretObjects.*.secretName'),
    { ...secret('networking.k8s.io', 'Ingress'), namesIn: issuedFor },
    { ...secret(GATEWAY_GROUP, 'Gateway'), namesIn: issuedFor },
  ].map((writer) => ({ ...writer, incidental: true })),
];

/** The kinds that are there to write objects of a kind. */
export const writersOf = ({ kind }: GroupKind): Writer[] =>
  WRITERS.filter(({ writes, incidental }) => writes === kind && !incidental);

const LOCAL_WRITERS = new Map(
  WRITERS.filter(({ everywhere, incidental }) => !everywhere && !incidental).map((writer) => [kindId(writer), writer]),
);

/** The field that names the Secret which an ExternalSecret or its like has written in its own namespace. */
export const secretWrittenBy = (object: KubeObject): Field | undefined =>
  LOCAL_WRITERS.get(kindId(object))?.namesIn(object)[0];

export const secretWritersIn = (cluster: Cluster): KubeObject[] =>
  [...LOCAL_WRITERS.values()].flatMap(({ group, kind }) => cluster.all(group, kind));
