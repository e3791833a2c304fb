import type { PersistentVolumeClaimSpec, PersistentVolumeSpec } from 'kubernetes-types/core/v1.js';
import type { StorageClass } from 'kubernetes-types/storage/v1.js';
import type { Faults } from './faults.ts';
import { ANNOTATION_KEY, DNS_SUBDOMAIN, type Format, NO_BACKSTEPS } from './formats.ts';
import { validateSelector } from './metadata.ts';
import { validateNodeSelector } from './scheduling.ts';
import type { TypedField } from './typed-field.ts';
import { SHARED_SOURCES, validateSharedSources } from './volume-sources.ts';

const STORAGE: Format = { noun: 'storage', advice: 'a volume has no other capacity', test: (key) => key === 'storage' };

/** After `ValidatePersistentVolumeClaimSpec`. */
export function validateClaimSpec(faults: Faults, spec: TypedField<PersistentVolumeClaimSpec>): void {
  validateAccess(faults, spec);
  validateSize(faults, spec.at('resources', 'requests').at('storage'));
  validateSelector(faults, spec.at('selector'));
  const [source, reference] = [spec.at('dataSource'), spec.at('dataSourceRef')];
  // Alone, a dataSource of a kind that is not supported is dropped before it is checked.
  if (!reference.present) return;
  const [group, kind] = [reference.at('apiGroup'), reference.at('kind')];
  faults.filled(reference.at('name'), kind);
  faults.format(group, DNS_SUBDOMAIN);
  if (kind.isSet && kind.value !== 'PersistentVolumeClaim') faults.require(group, `kind ${kind.text()}`, kind);
  for (const key of ['kind', 'name'] as const) {
    const [field, other] = [source.at(key), reference.at(key)];
    if (field.string() && other.string() && field.value !== other.value)
      faults.mustBe(field, `${other.value}, as in dataSourceRef`, other);
  }
}

/** After `ValidatePersistentVolumeSpec`. */
export function validatePersistentVolume(faults: Faults, spec: TypedField<PersistentVolumeSpec>): void {
  const [capacity, affinity, local] = [spec.at('capacity'), spec.at('nodeAffinity'), spec.at('local')];
  validateAccess(faults, spec);
  validateSize(faults, capacity.at('storage'));
  for (const [, amount] of capacity.entries()) faults.key(amount, STORAGE);
  if (!faults.atMostOne(spec, [...SHARED_SOURCES, 'local'])) faults.noChoice(spec, ['csi', 'nfs', 'hostPath', 'local']);
  validateSharedSources(faults, spec);
  faults.filled(spec.at('csi', 'volumeHandle'));
  faults.filledAs(local.at('path'), NO_BACKSTEPS);
  if (local.present) faults.require(affinity, 'a local volume', local);
  if (affinity.present) faults.require(affinity.at('required'));
  validateNodeSelector(faults, affinity.at('required'));
  for (const key of [
    'nodePublishSecretRef',
    'nodeExpandSecretRef',
    'controllerPublishSecretRef',
    'controllerExpandSecretRef',
  ] as const) {
    const secret = spec.at('csi', key);
    if (!secret.present) continue;
    faults.require(secret.at('name'));
    faults.require(secret.at('namespace'));
  }
}

/** After `ValidateStorageClass`. */
export function validateStorageClass(faults: Faults, storageClass: TypedField<StorageClass>): void {
  const policy = storageClass.at('reclaimPolicy');
  faults.filledAs(storageClass.at('provisioner'), ANNOTATION_KEY);
  faults.filled(storageClass.at('volumeBindingMode'));
  if (policy.value === 'Recycle') faults.among(policy, ['Delete', 'Retain']);
}

function validateAccess(
  faults: Faults,
  spec: TypedField<Pick<PersistentVolumeSpec, 'accessModes' | 'storageClassName' | 'volumeMode'>>,
): void {
  const modes = spec.at('accessModes').items();
  const single = modes.find(({ value }) => value === 'ReadWriteOncePod');
  const other = modes.find(({ value }) => value !== 'ReadWriteOncePod');
  faults.require(spec.at('accessModes'));
  faults.filled(...modes, spec.at('volumeMode'));
  if (single && other?.isSet) faults.mustBe(single, 'the only access mode', other);
  faults.format(spec.at('storageClassName'), DNS_SUBDOMAIN);
}

function validateSize(faults: Faults, size: TypedField): void {
  if (!size.present) faults.require(size);
  else faults.positive(size);
}
