/** Decides whether the kustomizations that no unit reaches are dead, or are deployed by something out of view. */

import { DECLARATION_MARK } from '../../deployers/index.ts';
import { hasDoubt } from '../../model/doubt.ts';
import type { Unit } from '../../model/world.ts';
import { GUESSES } from '../../tools/guesses.ts';
import type { WorldBuilder } from '../builder.ts';
import { overlaysOf } from '../overlays.ts';

/** When units reach less than this share of the kustomizations, and leave at least so many, the rest is hardly all dead. */
const SMALL_SHARE = 1 / 4;
const MANY = 10;

/** The outermost kustomizations that are judged as open input although the repository has units. */
export function overlaysDeployedElsewhere(builder: WorldBuilder): string[] {
  const { repository } = builder.context;
  const overlays = overlaysOf(repository);
  const unreached = overlays.directories.filter((directory) => !builder.isReached(overlays.fileIn(directory) ?? ''));
  const units = builder.clusters.flatMap(({ units }) => units).filter((unit) => !hasDoubt(unit, 'open-input'));
  const inUse = units.filter(({ cluster }) => !cluster.doubts.length);
  const reachesLittle = unreached.length >= MANY && unreached.length > overlays.directories.length * (1 - SMALL_SHARE);
  // A `helm` command says nothing of who applies the kustomizations beside it.
  const hasOnlyHelm = units.every(({ deployer }) => deployer === 'helm');
  if (!reachesLittle && !hasOnlyHelm && !inUse.some(mayDeclareUnseenUnits)) return [];

  const taken = new Set([
    // These were built as roots.
    ...repository.mentioning(DECLARATION_MARK).flatMap((file) => overlays.outermost(file)),
    // A unit points at these, and would have read them but for a plugin or a failure.
    ...units.flatMap((unit) => (unit.deployer === 'argo' ? unit.sources.map(({ directory }) => directory) : [])),
  ]);
  return unreached.filter(
    (directory) =>
      !overlays.isIncluded(directory) &&
      !overlays.isComponent(directory) &&
      !overlays.isCommentedOut(directory) &&
      !taken.has(directory) &&
      !repository.isChartContent(`${directory}/`) &&
      ![GUESSES.parkedPath, GUESSES.baseDirectory, GUESSES.testDataDirectory].some((name) =>
        name.test(`${directory}/`),
      ) &&
      !builder.skipWithGap(overlays.fileIn(directory) ?? ''),
  );
}

/** Nothing of it is in view, and it deploys where declarations live, as an app of apps in another repository does. */
function mayDeclareUnseenUnits(unit: Unit): boolean {
  if (unit.objects.length || !unit.gaps.some(({ hides }) => hides)) return false;
  if (unit.deployer === 'flux') return !unit.parent && !unit.declaration?.at('spec', 'targetNamespace').present;
  if (unit.deployer !== 'argo') return false;
  const isElsewhere = unit.sources.some(({ field, directory }) => !directory && !field.at('chart').present);
  const { namespace } = unit.destination;
  return isElsewhere && (namespace ? namespace === (unit.declaration?.namespace ?? 'argocd') : !unit.parent);
}
