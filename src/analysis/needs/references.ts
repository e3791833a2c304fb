import { containersOf, podOf } from '../../kube/pods.ts';
import { memoize } from '../../model/collections.ts';
import type { Field } from '../../model/field.ts';
import type { KubeObject } from '../../model/object.ts';

/** An object of the core group that a pod spec names. */
export interface PodReference {
  readonly kind: 'ServiceAccount' | 'PersistentVolumeClaim' | 'Secret' | 'ConfigMap';
  readonly name: string;
  /** The field that holds the name. */
  readonly at: Field;
  /** The pod starts without it: it is `optional`, only pulls images, or is the `default` ServiceAccount. */
  readonly optional: boolean;
  /** It is named by a volume that no container mounts. */
  readonly unmounted?: boolean;
}

function reference(kind: PodReference['kind'], at: Field, optional = false): PodReference[] {
  const name = at.text();
  return name ? [{ kind, name, at, optional }] : [];
}

const selected = (kind: PodReference['kind'], selector: Field, key = 'name'): PodReference[] =>
  selector.present ? reference(kind, selector.at(key), selector.at('optional').value === true) : [];

function inEnvironment(container: Field): PodReference[] {
  const variables = container.at('env').items();
  const sources = container.at('envFrom').items();
  return [
    ...variables.flatMap((variable) => [
      ...selected('Secret', variable.at('valueFrom', 'secretKeyRef')),
      ...selected('ConfigMap', variable.at('valueFrom', 'configMapKeyRef')),
    ]),
    ...sources.flatMap((source) => [
      ...selected('Secret', source.at('secretRef')),
      ...selected('ConfigMap', source.at('configMapRef')),
    ]),
  ];
}

function inVolume(volume: Field): PodReference[] {
  const projected = volume.at('projected', 'sources').items();
  return [
    ...reference('PersistentVolumeClaim', volume.at('persistentVolumeClaim', 'claimName')),
    ...selected('Secret', volume.at('secret'), 'secretName'),
    ...projected.flatMap((source) => selected('Secret', source.at('secret'))),
    ...[volume, ...projected].flatMap((source) => selected('ConfigMap', source.at('configMap'))),
  ];
}

function inVolumes(object: KubeObject, volumes: readonly Field[]): PodReference[] {
  const mounts = containersOf(object).flatMap((container) =>
    ['volumeMounts', 'volumeDevices'].flatMap((list) => container.at(list).items()),
  );
  const templates = object.at('spec', 'volumeClaimTemplates').items();
  return volumes.flatMap((volume) => {
    const name = volume.at('name').value;
    // A StatefulSet's claim template takes the place of a volume with its name.
    if (templates.some((template) => template.at('metadata', 'name').value === name)) return [];
    const unmounted = !mounts.some((mount) => mount.at('name').value === name);
    return inVolume(volume).map((found) => ({ ...found, unmounted }));
  });
}

/** Every ServiceAccount, claim, Secret and ConfigMap that an object's pod spec names, once for each mention. */
export const podReferences = memoize((object: KubeObject): readonly PodReference[] => {
  const spec = podOf(object)?.at('spec');
  if (!spec) return [];
  const account = spec.at('serviceAccountName').text() ? spec.at('serviceAccountName') : spec.at('serviceAccount');
  const pullSecrets = spec.at('imagePullSecrets').items();
  return [
    ...reference('ServiceAccount', account, account.value === 'default'),
    ...containersOf(object).flatMap(inEnvironment),
    ...inVolumes(object, spec.at('volumes').items()),
    ...pullSecrets.flatMap((secret) => reference('Secret', secret.at('name'), true)),
  ];
});

/** The field that names the Secret which an ExternalSecret, SealedSecret or Certificate has its controller write. */
export function secretWrittenBy(object: KubeObject): Field | undefined {
  const named = (...path: string[]) => (object.at(...path).text() ? object.at(...path) : object.at('metadata', 'name'));
  if (object.is('external-secrets.io', 'ExternalSecret')) return named('spec', 'target', 'name');
  if (object.is('bitnami.com', 'SealedSecret')) return named('spec', 'template', 'metadata', 'name');
  return object.is('cert-manager.io', 'Certificate') ? object.at('spec', 'secretName').ifPresent() : undefined;
}
