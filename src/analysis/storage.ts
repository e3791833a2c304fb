import { isCrd } from '../kube/crds.ts';
import type { Field } from '../model/field.ts';
import type { KubeObject } from '../model/object.ts';
import type { Cluster } from '../model/world.ts';

const STORAGE = 'storage.k8s.io';
const DEFAULT_MARKS = [
  'storageclass.kubernetes.io/is-default-class',
  'storageclass.beta.kubernetes.io/is-default-class',
];

export const holdsData = (object: KubeObject): boolean => object.is('', 'PersistentVolumeClaim') || isCrd(object);

/** What the repository shows of the storage behind a claim. */
export interface Storage {
  /** The claim's `storageClassName`. Absent for the cluster's default, and `""` for no class. */
  readonly className: Field;
  /** The StorageClass, named or default, if it is in view. */
  readonly storageClass: KubeObject | undefined;
  /** `undefined` when the class is not in view. */
  readonly bindingMode: string | undefined;
}

/** `claim` is a PersistentVolumeClaim or a claim template. */
export function storageOf(claim: Field, cluster: Pick<Cluster, 'all'>): Storage {
  const className = claim.at('spec', 'storageClassName');
  const classes = cluster.all(STORAGE, 'StorageClass');
  const storageClass = className.present ? classes.find(({ name }) => name === className.text()) : soleDefault(classes);
  return {
    className,
    storageClass,
    bindingMode: storageClass && (storageClass.at('volumeBindingMode').string() ?? 'Immediate'),
  };
}

/** Of several defaults the newest wins, which the repository does not show. */
function soleDefault(classes: readonly KubeObject[]): KubeObject | undefined {
  const defaults = classes.filter((each) => DEFAULT_MARKS.some((mark) => each.annotation(mark).text() === 'true'));
  return defaults.every(({ name }) => name === defaults[0]?.name) ? defaults[0] : undefined;
}

/** The `Retain` that keeps a claim's data when the claim goes: its volume's, else its class's. */
export function retentionOf(claim: KubeObject, cluster: Cluster): Field | undefined {
  const volume = volumeOf(claim, cluster);
  // A volume that is made by hand is retained unless it says otherwise, and a class's volumes are deleted.
  const [policy, byDefault] = volume
    ? [volume.at('spec', 'persistentVolumeReclaimPolicy'), 'Retain']
    : [storageOf(claim, cluster).storageClass?.at('reclaimPolicy'), 'Delete'];
  return (policy?.string() ?? byDefault) === 'Retain' ? policy : undefined;
}

/** The PersistentVolume that a claim names, or that is reserved for it. */
function volumeOf(claim: KubeObject, cluster: Cluster): KubeObject | undefined {
  const named = claim.at('spec', 'volumeName').string();
  return cluster.all('', 'PersistentVolume').find((volume) => {
    if (named) return volume.name === named;
    const reserved = volume.at('spec', 'claimRef');
    return reserved.at('name').value === claim.name && reserved.at('namespace').value === claim.namespace;
  });
}

const SHARED_WORDS = new Set('local hostpath nfs efs cephfs file filestore smb'.split(' '));
const DISK_WORDS = new Set(
  'ebs gp2 gp3 pd rwo disk block rbd iscsi cinder vsphere longhorn proxmox hcloud hetzner'.split(' '),
);

/**
 * Whether a claim's volume is attached to one node at a time, as far as its provisioner or the name of its class shows.
 * A volume that is made by hand, lies on a node's own disk or is a network file system is not.
 */
export function isAttached(claim: KubeObject, cluster: Cluster): boolean | undefined {
  const { className, storageClass } = storageOf(claim, cluster);
  const provisioner = storageClass?.at('provisioner').text();
  const isHandMade = Boolean(claim.at('spec', 'volumeName').text()) || claim.at('spec', 'selector').present;
  if (isHandMade || className.value === '' || provisioner === 'kubernetes.io/no-provisioner') return false;
  const driver = cluster.all(STORAGE, 'CSIDriver').find(({ name }) => name === provisioner);
  const words = (provisioner ?? className.text() ?? '').toLowerCase().split(/[^a-z0-9]+/);
  if (words.some((word) => SHARED_WORDS.has(word)) || driver?.at('spec', 'attachRequired').value === false)
    return false;
  return words.some((word) => DISK_WORDS.has(word)) || undefined;
}

/** The repository shows that a claim's class cannot grow it. */
export function hasFixedSize(claim: KubeObject, cluster: Cluster): boolean {
  const { className, storageClass } = storageOf(claim, cluster);
  const allowed = storageClass?.at('allowVolumeExpansion');
  return className.value === '' || (allowed !== undefined && allowed.value !== true && !allowed.unknown);
}
