/** The sources that a pod's volume and a PersistentVolume have in common. */
import type { Volume } from 'kubernetes-types/core/v1.js';
import type { Faults } from './faults.ts';
import { ABSOLUTE_PATH, DNS_SUBDOMAIN, type Format, NO_BACKSTEPS } from './formats.ts';
import type { TypedField } from './typed-field.ts';

export const SHARED_SOURCES = [
  ...(['csi', 'hostPath', 'nfs', 'iscsi', 'fc', 'rbd', 'cephfs', 'glusterfs', 'cinder', 'flexVolume'] as const),
  ...(['awsElasticBlockStore', 'azureDisk', 'azureFile', 'gcePersistentDisk', 'vsphereVolume'] as const),
  ...(['flocker', 'photonPersistentDisk', 'portworxVolume', 'quobyte', 'scaleIO', 'storageos'] as const),
];

const DRIVER_NAME: Format = {
  noun: "a CSI driver's name",
  advice: 'use a domain name of at most 63 characters',
  test: (text) => text.length <= 63 && DNS_SUBDOMAIN.test(text.toLowerCase()),
};

/** After `validateHostPathVolumeSource`, `validateNFSVolumeSource` and `ValidateCSIDriverName`. */
export function validateSharedSources(
  faults: Faults,
  volume: TypedField<Pick<Volume, 'hostPath' | 'nfs' | 'csi'>>,
): void {
  faults.filledAs(volume.at('hostPath', 'path'), NO_BACKSTEPS);
  faults.filled(volume.at('nfs', 'server'));
  faults.filledAs(volume.at('nfs', 'path'), ABSOLUTE_PATH);
  faults.filledAs(volume.at('csi', 'driver'), DRIVER_NAME);
}
