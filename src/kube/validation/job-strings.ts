/**
 * Finds numbers and booleans where a Job needs strings. The schema check finds them too, but existing baselines record
 * them under the Job's own rule.
 */
import type { PodTemplateSpec } from 'kubernetes-types/core/v1.js';
import type { ObjectMeta } from 'kubernetes-types/meta/v1.js';
import { containersIn } from './containers.ts';
import type { Faults } from './faults.ts';
import type { TypedField } from './typed-field.ts';

export function validateMetadataTypes(faults: Faults, metadata: TypedField<ObjectMeta>): void {
  for (const [key, field] of metadata.at('labels').entries()) requireString(faults, field, `label ${key}`);
  for (const [key, field] of metadata.at('annotations').entries()) requireString(faults, field, `annotation ${key}`);
}

export function validatePodTypes(faults: Faults, template: TypedField<PodTemplateSpec>): void {
  validateMetadataTypes(faults, template.at('metadata'));
  for (const [key, field] of template.at('spec', 'nodeSelector').entries())
    requireString(faults, field, `nodeSelector ${key}`);
  for (const container of containersIn(template.at('spec'))) {
    for (const list of ['command', 'args'] as const) {
      for (const [index, item] of container.at(list).items().entries())
        requireString(faults, item, `${list} item ${index + 1}`);
    }
    for (const variable of container.at('env').items())
      requireString(faults, variable.at('value'), `variable ${variable.at('name').text() ?? ''}`);
  }
}

function requireString(faults: Faults, field: TypedField, detail: string): void {
  if (typeof field.value === 'number' || typeof field.value === 'boolean') faults.add('notString', field, { detail });
}
