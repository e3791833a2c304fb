import type { PodDisruptionBudgetSpec } from 'kubernetes-types/policy/v1.js';
import type { Faults } from './faults.ts';
import { validateSelector } from './metadata.ts';
import { validateShare } from './numbers.ts';
import type { TypedField } from './typed-field.ts';

/** After `ValidatePodDisruptionBudgetSpec`. */
export function validateBudget(faults: Faults, spec: TypedField<PodDisruptionBudgetSpec>): void {
  faults.atMostOne(spec, ['minAvailable', 'maxUnavailable']);
  validateShare(faults, spec.at('minAvailable'));
  validateShare(faults, spec.at('maxUnavailable'));
  validateSelector(faults, spec.at('selector'));
  faults.filled(spec.at('unhealthyPodEvictionPolicy'));
}
