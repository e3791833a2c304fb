import type { DownwardAPIVolumeFile, KeyToPath, ProjectedVolumeSource, Volume } from 'kubernetes-types/core/v1.js';
import { validateClaimSpec } from './claims.ts';
import { FILE_FIELD, validateFieldRef, validateResourceRef } from './environment.ts';
import type { Faults } from './faults.ts';
import { DNS_LABEL, type Format, RELATIVE_PATH } from './formats.ts';
import { validateTemplateMetadata } from './metadata.ts';
import type { TypedField } from './typed-field.ts';
import { SHARED_SOURCES, validateSharedSources } from './volume-sources.ts';

const SOURCES = [
  ...SHARED_SOURCES,
  ...(['configMap', 'downwardAPI', 'emptyDir', 'ephemeral', 'gitRepo'] as const),
  ...(['persistentVolumeClaim', 'projected', 'secret'] as const),
];

const MAX_MODE = 0o777;
const [SHORTEST_TOKEN, LONGEST_TOKEN] = [600, 2 ** 32];

const FILE_PATH: Format = { ...RELATIVE_PATH, test: (text) => RELATIVE_PATH.test(text) && !text.startsWith('..') };

/** After `ValidateVolumes`. A volume without a source passes: it is an `emptyDir` by default. */
export function validateVolumes(faults: Faults, volumes: readonly TypedField<Volume>[]): void {
  faults.unique(volumes.map((volume) => volume.at('name')));
  for (const volume of volumes) {
    faults.filledAs(volume.at('name'), DNS_LABEL);
    switch (faults.atMostOne(volume, SOURCES)?.key) {
      case 'secret':
        faults.require(volume.at('secret', 'secretName'));
        validateKeyFiles(faults, volume.at('secret'));
        break;
      case 'configMap':
        faults.require(volume.at('configMap', 'name'));
        validateKeyFiles(faults, volume.at('configMap'));
        break;
      case 'downwardAPI':
        validateMode(faults, volume.at('downwardAPI', 'defaultMode'));
        validateFieldFiles(faults, volume.at('downwardAPI', 'items'));
        break;
      case 'projected':
        validateProjection(faults, volume.at('projected'));
        break;
      case 'emptyDir':
        faults.notNegative(volume.at('emptyDir', 'sizeLimit'));
        break;
      case 'persistentVolumeClaim':
        faults.filled(volume.at('persistentVolumeClaim', 'claimName'));
        break;
      case 'ephemeral': {
        const template = volume.at('ephemeral', 'volumeClaimTemplate');
        faults.require(template);
        validateTemplateMetadata(faults, template.at('metadata'));
        if (template.at('spec').present) validateClaimSpec(faults, template.at('spec'));
        break;
      }
      default:
        validateSharedSources(faults, volume);
    }
  }
}

function validateMode(faults: Faults, mode: TypedField): void {
  if ((mode.number() ?? 0) > MAX_MODE) faults.add('fileMode', mode);
  faults.notNegative(mode);
}

function validateFile(faults: Faults, file: TypedField<Pick<KeyToPath, 'path' | 'mode'>>): void {
  faults.require(file.at('path'));
  faults.format(file.at('path'), FILE_PATH);
  validateMode(faults, file.at('mode'));
}

/** After `validateKeyToPath`. */
function validateKeyFiles(faults: Faults, source: TypedField<{ defaultMode?: number; items?: KeyToPath[] }>): void {
  validateMode(faults, source.at('defaultMode'));
  for (const file of source.at('items').items()) {
    faults.filled(file.at('key'));
    validateFile(faults, file);
  }
}

/** After `validateDownwardAPIVolumeFile`. */
function validateFieldFiles(faults: Faults, files: TypedField<DownwardAPIVolumeFile[]>): void {
  for (const file of files.items()) {
    const resource = file.at('resourceFieldRef');
    validateFile(faults, file);
    faults.exactlyOne(file, ['fieldRef', 'resourceFieldRef']);
    validateFieldRef(faults, file.at('fieldRef'), FILE_FIELD);
    validateResourceRef(faults, resource);
    if (resource.present) faults.require(resource.at('containerName'));
  }
}

/** After `validateProjectionSources`. */
function validateProjection(faults: Faults, projected: TypedField<ProjectedVolumeSource>): void {
  validateMode(faults, projected.at('defaultMode'));
  const paths: TypedField[] = [];
  for (const source of projected.at('sources').items()) {
    faults.atMostOne(source, ['secret', 'configMap', 'downwardAPI', 'serviceAccountToken']);
    for (const keys of [source.at('secret'), source.at('configMap')]) {
      if (keys.present) faults.require(keys.at('name'));
      validateKeyFiles(faults, keys);
      for (const file of keys.at('items').items()) paths.push(file.at('path'));
    }
    const [fields, token] = [source.at('downwardAPI', 'items'), source.at('serviceAccountToken')];
    validateFieldFiles(faults, fields);
    for (const file of fields.items()) paths.push(file.at('path'));
    if (token.present) faults.require(token.at('path'));
    faults.format(token.at('path'), FILE_PATH);
    faults.range(token.at('expirationSeconds'), SHORTEST_TOKEN, LONGEST_TOKEN);
  }
  faults.unique(paths);
}
