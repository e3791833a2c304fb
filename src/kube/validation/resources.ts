import type { ResourceRequirements } from 'kubernetes-types/core/v1.js';
import { parseQuantity } from '../quantity.ts';
import type { Faults } from './faults.ts';
import { type Format, QUALIFIED_NAME } from './formats.ts';
import type { TypedField } from './typed-field.ts';

const isExtended = (name: string): boolean => name.includes('/') && !name.includes('kubernetes.io/');
const isHugePages = (name: string): boolean => name.startsWith('hugepages-');

const RESOURCE_NAME: Format = {
  noun: 'a resource of a container',
  advice: 'use cpu, memory, ephemeral-storage, hugepages-SIZE, or a name with a domain such as nvidia.com/gpu',
  test: (name) =>
    ['cpu', 'memory', 'ephemeral-storage'].includes(name) ||
    (QUALIFIED_NAME.test(name) && (name.includes('/') || isHugePages(name))),
};

/** After `validateResourceRequirements`. */
export function validateResources(faults: Faults, resources: TypedField<ResourceRequirements>): void {
  if (!resources.present) return;
  const [requests, limits] = [resources.at('requests'), resources.at('limits')];
  for (const [name, amount] of [...requests.entries(), ...limits.entries()]) {
    faults.key(amount, RESOURCE_NAME);
    faults.notNegative(amount);
    if (isExtended(name) && !Number.isInteger(parseQuantity(amount.text()) ?? 0))
      faults.mustBe(amount, 'a whole number');
  }
  for (const [name, field] of requests.entries()) {
    const other = limits.at(name);
    const [request, limit] = [parseQuantity(field.text()), parseQuantity(other.text())];
    if (request === undefined) continue;
    if (limit !== undefined && request > limit) faults.add('requestAboveLimit', field, { detail: name, other });
    else if (!isExtended(name) && !isHugePages(name)) continue;
    else if (other.value === undefined) faults.require(other, `a request for ${name}`, field);
    else if (limit !== undefined && request < limit) faults.mustBe(field, `equal to its limit, ${other.text()}`, other);
  }
}
