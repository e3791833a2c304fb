import { memoize } from '../../base/collections.ts';
import { containersOf, podOf } from '../../kube/pods.ts';
import type { Field } from '../../model/field.ts';
import type { KubeObject } from '../../model/object.ts';
import { fieldsAt, type Mention, mention } from './mention.ts';

function inEnvironment(container: Field): Mention[] {
  const read = (holder: Field, key: string, kind: string) =>
    fieldsAt(holder, key).flatMap((entry) =>
      mention(entry, 'name', { relation: 'environment', kind, keys: fieldsAt(entry, 'key') }),
    );
  return [
    ...fieldsAt(container, 'env', '*', 'valueFrom').flatMap((source) => [
      ...read(source, 'secretKeyRef', 'Secret'),
      ...read(source, 'configMapKeyRef', 'ConfigMap'),
    ]),
    ...fieldsAt(container, 'envFrom', '*').flatMap((source) => [
      ...read(source, 'secretRef', 'Secret'),
      ...read(source, 'configMapRef', 'ConfigMap'),
    ]),
  ];
}

/** A volume of a pod, and the containers' entries that name it. */
export interface Volume {
  readonly volume: Field;
  readonly mounts: readonly Field[];
}

export function volumesOf(object: KubeObject): Volume[] {
  const volumes = podOf(object)?.at('spec', 'volumes').items() ?? [];
  if (!volumes.length) return [];
  const mounts = containersOf(object).flatMap((container) =>
    ['volumeMounts', 'volumeDevices'].flatMap((list) => container.at(list).items()),
  );
  const templates = fieldsAt(object, 'spec', 'volumeClaimTemplates', '*', 'metadata', 'name');
  return volumes.flatMap((volume) => {
    const name = volume.at('name').value;
    // A StatefulSet's claim template takes the place of a volume with its name.
    if (templates.some((template) => template.value === name)) return [];
    return { volume, mounts: mounts.filter((mount) => mount.at('name').value === name) };
  });
}

/** Each `subPath` that names a file of the volume, and not its root or the kubelet's `..data`. */
export const subPathsOf = ({ mounts }: Volume): Field[] =>
  mounts.map((mount) => mount.at('subPath')).filter((path) => /^(?!\.\.|\.$|\.\/)./.test(path.text() ?? ''));

function inVolume(mounted: Volume): Mention[] {
  const { volume, mounts } = mounted;
  const projected = fieldsAt(volume, 'projected', 'sources', '*');
  const read = (holders: readonly Field[], source: string, kind: string, key = 'name') =>
    holders
      .flatMap((holder) => fieldsAt(holder, source))
      .flatMap((entry) => {
        const listed = fieldsAt(entry, 'items', '*', 'key');
        // Without `items`, each key of a volume's only source is a file.
        const keysAreFiles = !listed.length && projected.length < 2 && kind !== 'PersistentVolumeClaim';
        const keys = keysAreFiles ? subPathsOf(mounted) : listed;
        return mention(entry, key, { relation: 'volume', kind, keys, unmounted: !mounts.length });
      });
  return [
    ...read([volume], 'persistentVolumeClaim', 'PersistentVolumeClaim', 'claimName'),
    ...read([volume], 'secret', 'Secret', 'secretName'),
    ...read(projected, 'secret', 'Secret'),
    ...read([volume, ...projected], 'configMap', 'ConfigMap'),
  ];
}

export const pullSecretsIn = (holder: Field): Mention[] =>
  fieldsAt(holder, 'imagePullSecrets', '*').flatMap((entry) =>
    mention(entry, 'name', { relation: 'pull', kind: 'Secret', optional: true }),
  );

/** Every ServiceAccount, claim, Secret and ConfigMap that an object's pod spec names, once for each mention. */
export const podReferences = memoize((object: KubeObject): readonly Mention[] => {
  const spec = podOf(object)?.at('spec');
  if (!spec) return [];
  const account = spec.at('serviceAccountName').text() ? 'serviceAccountName' : 'serviceAccount';
  const optional = spec.at(account).value === 'default';
  return [
    ...mention(spec, account, { relation: 'account', kind: 'ServiceAccount', optional }),
    ...containersOf(object).flatMap(inEnvironment),
    ...volumesOf(object).flatMap(inVolume),
    ...pullSecretsIn(spec),
  ];
});
