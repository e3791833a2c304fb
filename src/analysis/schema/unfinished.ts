/** The ways in which an object as it is shown may not be the one that the API server judges. */

import { hasDoubt } from '../../model/doubt.ts';
import type { KubeObject } from '../../model/object.ts';
import type { Path } from '../../model/origin.ts';
import { hasMergeAnnotation } from '../../tools/flux/markers.ts';
import { GUESSES } from '../../tools/guesses.ts';
import { blindSpotsIn, mayUseUnnamed } from '../needs/blind-spots.ts';
import { isOpenManifests } from '../submitted.ts';
import { type Applied, applierOf } from './applied.ts';

/** A manifest that nothing in view deploys. */
export const isLoose = ({ unit, isRoot }: Applied): boolean => isRoot || (unit !== undefined && isOpenManifests(unit));

/** Whether it holds only some fields of a live object that another tool made. */
export function amendsLiveObject(applied: Applied): boolean {
  const { unit, object } = applied;
  return (unit ? unit.lifecycle().isPartial(object) : hasMergeAnnotation(object)) || amendsWorkloadOfChart(applied);
}

/** Server-side apply merges a workload that names no image into the one that a chart has made. */
function amendsWorkloadOfChart(applied: Applied): boolean {
  const { object, cluster } = applied;
  if (object.group !== 'apps' || object.origin.kind === 'template' || !applierOf(applied).isServerSide) return false;
  if ([...object.leaves()].some(([path]) => path.at(-1) === 'image')) return false;
  const isOfChart = (other: KubeObject) => other.title === object.title && other.origin.kind === 'template';
  return (
    cluster.all(object.group, object.kind).some(isOfChart) ||
    blindSpotsIn(cluster).some((spot) => spot.isChart && mayUseUnnamed(spot, object))
  );
}

const HOLES_IN_OPEN_INPUT = [
  // A starter chart has words such as <CHARTNAME>, which are filled in when it is copied.
  /<[A-Z_]+>/,
  GUESSES.toBeReplaced,
  GUESSES.toBeFinished,
  // A plugin of Argo CD puts a secret in place of `<path:vault/shop#token>`, and nothing in view shows its work.
  /<(?:path|secret):[^<>\s]+>/,
];

/** Text that is replaced before it is applied, or that another rule reports for not being replaced. */
export function isPlaceholder(applied: Applied, text: string): boolean {
  const { unit } = applied;
  // A pipeline fills these in.
  if (isLoose(applied) && /\$[{(A-Z]|\{\{|<[\w:/#-]+>|__\w+__/.test(text)) return true;
  if (hasDoubt(unit, 'open-input') && HOLES_IN_OPEN_INPUT.some((hole) => hole.test(text))) return true;
  return text.startsWith('ENC[') || (text.includes('${') && unit?.rendering().substitution !== undefined);
}

/** Where Flux emptied a variable that has no value. The rules on substitution report that. */
export function emptiedPathsOf({ unit, object }: Applied): Path[] {
  const substitution = unit?.rendering().substitution;
  if (!substitution) return [];
  const { uses, variables } = substitution;
  return uses
    .filter((use) => use.object === object && !use.hasDefault && !variables.has(use.name))
    .map(({ path }) => path);
}
