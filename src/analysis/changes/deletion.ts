/** Whether what is missing from the work tree has really gone. */

import type { KubeObject } from '../../model/object.ts';
import { type Origin, originId } from '../../model/origin.ts';
import { isUnknown } from '../../model/unknown.ts';
import type { ArgoUnit, Cluster, Unit, World } from '../../model/world.ts';
import { declaredChildrenOf } from './losses.ts';
import { hasKnownName, type Pair } from './pairs.ts';

/** Whether a new gap may hide the object. One that the base had as well did not hide it then, so it does not count. */
export const mayHide = ({ before, after }: Pair<Unit>, object: KubeObject): boolean =>
  after.gaps.some((gap) => gap.hides?.(object) && !before.gaps.some((old) => old.hides && old.reason === gap.reason)) ||
  after.objects.some((other) => other.kind === object.kind && !hasKnownName(other));

type Generated = ArgoUnit & { readonly set: KubeObject; readonly declaration: KubeObject };

export const isOfSet = (unit: Unit): unit is Generated =>
  unit.deployer === 'argo' && unit.set !== undefined && unit.declaration !== undefined && !unit.generation?.placeholder;

/** No generator of the set failed, or had to be guessed. */
export function isFullyGenerated(world: World, cluster: Cluster, set: KubeObject): boolean {
  const isInSet = ({ at }: { at: Origin }) => originId(at).startsWith(`${originId(set.origin)}\0`);
  const isCertain = (unit: Unit) => isOfSet(unit) && unit.declaration.kind !== set.kind && !isUnknown(unit.name);
  return !world.gaps.some(isInSet) && declaredChildrenOf(cluster, set).every(isCertain);
}

/** Whether an ApplicationSet deletes an Application that it no longer generates. */
export const deletesApplications = (set: KubeObject): boolean =>
  !['create-only', 'create-update'].includes(set.at('spec', 'syncPolicy', 'applicationsSync').text() ?? '');
