/** The ways in which an object as it is shown may not be the one that the API server judges. */

import type { Path } from '../../model/origin.ts';
import { optionInForce } from '../../tools/argo/sync-options.ts';
import { isOpenManifests } from '../submitted.ts';
import type { Applied } from './applied.ts';

/** A manifest that nothing in view deploys. */
export const isLoose = ({ unit, isRoot }: Applied): boolean => isRoot || (unit !== undefined && isOpenManifests(unit));

/** The ways that Argo CD and Flux document to apply only some fields of an object that another tool made. */
export function amendsLiveObject({ unit, object }: Applied): boolean {
  if (unit?.deployer === 'argo') return optionInForce(unit, object, 'Validate=false') !== undefined;
  return object.annotation('kustomize.toolkit.fluxcd.io/ssa').string()?.toLowerCase() === 'merge';
}

/** Text that is replaced before it is applied, or that another rule reports for not being replaced. */
export function isPlaceholder(applied: Applied, text: string): boolean {
  const { unit } = applied;
  // A pipeline fills these in.
  if (isLoose(applied) && /\$[{(A-Z]|\{\{|<[\w:/#-]+>|__\w+__/.test(text)) return true;
  // A starter chart has words such as <CHARTNAME>, which are filled in when it is copied.
  if (unit?.open && /<[A-Z_]+>/.test(text)) return true;
  return text.startsWith('ENC[') || (text.includes('${') && unit?.deployer === 'flux');
}

/** Where Flux emptied a variable that has no value. The rules on substitution report that. */
export function emptiedPathsOf({ unit, object }: Applied): Path[] {
  if (unit?.deployer !== 'flux') return [];
  const { uses, variables } = unit.substitution;
  return uses
    .filter((use) => use.object === object && !use.hasDefault && !variables.has(use.name))
    .map(({ path }) => path);
}
