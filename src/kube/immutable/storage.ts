import type { PersistentVolumeSpec } from 'kubernetes-types/core/v1.js';
import type { KubeObject } from '../../model/object.ts';
import { type Difference, differencesAt } from '../differences.ts';
import { parseQuantity } from '../quantity.ts';
import { type Check, changeOf, frozen, frozenOnceSet, inSpec, refusal } from './refusal.ts';

const claimSize: Check = (update) =>
  changeOf(update, 'spec.resources.requests.storage').flatMap((difference) => {
    const [before, after] = [parseQuantity(difference.before.text()), parseQuantity(difference.after.text())];
    if (before === undefined || after === undefined || (after > before && !update.fixedSize)) return [];
    return [{ field: 'spec.resources.requests.storage', differences: [difference], growth: after > before }];
  });

/** The server copies each of `dataSource` and `dataSourceRef` to the other, and so puts back one that is dropped. */
const claimSource: Check = ({ before, after }) => {
  const written = (claim: KubeObject) =>
    ['dataSource', 'dataSourceRef'].filter((key) => claim.at('spec', key).present).length;
  if (written(before) === 1 && !written(after)) return [];
  const key = [after, before].find((claim) => claim.at('spec', 'dataSourceRef').present)
    ? 'dataSourceRef'
    : 'dataSource';
  const merged = (claim: KubeObject) => {
    const source = claim.at('spec', 'dataSourceRef').ifPresent() ?? claim.at('spec', 'dataSource').ifPresent();
    return source ? claim.with(['spec', key], source) : claim;
  };
  return refusal(`spec.${key}`, differencesAt(merged(before), merged(after), 'spec', key));
};

const VOLUME_SOURCES = [
  'awsElasticBlockStore',
  'azureDisk',
  'azureFile',
  'cephfs',
  'cinder',
  'csi',
  'fc',
  'flexVolume',
  'flocker',
  'gcePersistentDisk',
  'glusterfs',
  'hostPath',
  'iscsi',
  'local',
  'nfs',
  'photonPersistentDisk',
  'portworxVolume',
  'quobyte',
  'rbd',
  'scaleIO',
  'storageos',
  'vsphereVolume',
] satisfies (keyof PersistentVolumeSpec)[];

const volumeSource: Check = (update) => {
  const isFirstExpandSecret = ({ path }: Difference) =>
    path[2] === 'controllerExpandSecretRef' && !update.before.at(...path.slice(0, 3)).present;
  const differences = inSpec(VOLUME_SOURCES)
    .flatMap((field) => changeOf(update, field))
    .filter((each) => !isFirstExpandSecret(each));
  const named = differences.find(({ after }) => after.present) ?? differences[0];
  return refusal(`spec.${named?.path[1]}`, differences);
};

export const claimChecks = [
  frozen('spec.accessModes', 'spec.volumeMode', 'spec.selector'),
  frozenOnceSet('spec.storageClassName'),
  frozenOnceSet('spec.volumeName'),
  claimSource,
  claimSize,
];

export const volumeChecks = [volumeSource, frozen('spec.volumeMode'), frozenOnceSet('spec.nodeAffinity')];
