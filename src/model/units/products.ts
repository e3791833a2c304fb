import type { DeployerName } from '../world.ts';

/** What a message calls the program that updates and deletes a unit's objects. */
export const PRODUCT_NAMES: Readonly<Record<DeployerName, string>> = {
  flux: 'Flux',
  'helm-controller': 'Helm',
  helm: 'Helm',
  argo: 'Argo CD',
  none: 'the tool that deploys it',
};
