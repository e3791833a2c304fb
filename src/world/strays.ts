/** Recognises the clusters that stand apart from how the rest of the repository is deployed. */

import { groupBy } from '../base/collections.ts';
import { dirname } from '../base/path.ts';
import { DECLARATION_MARK } from '../deployers/index.ts';
import { hasDoubt } from '../model/doubt.ts';
import { fileOf } from '../model/origin.ts';
import type { Unit } from '../model/world.ts';
import { filesBehindUnit } from './behind.ts';
import { chartFilesOf, type WorldBuilder } from './builder.ts';

/** When trees hold this share of the Applications, and at least so many, trees are how Applications get deployed. */
const MOST = 3 / 4;
const MANY = 10;

/** Gives the doubt `maybe-leftover` to each unit that is alone in its cluster, and that the other units make unlikely. */
export function markStrays(builder: WorldBuilder): void {
  const live = builder.clusters.filter((cluster) => !hasDoubt(cluster, 'retired'));
  const declared = live.flatMap(({ units }) => units).filter((unit) => unit.declaration);
  const applications = declared.filter(({ deployer }) => deployer === 'argo');
  const inTrees = applications.filter(({ cluster }) => cluster.units.length > 1).length;
  const deployedCharts = new Set(declared.flatMap(chartFilesOf));
  const listedByDirectory = groupBy(applications.filter(isListed), directoryOf);
  const isLeftOut = (unit: Unit) => !isListed(unit) && (listedByDirectory.get(directoryOf(unit))?.length ?? 0) >= MANY;

  const isStray = (unit: Unit) => {
    if (unit.declaration) {
      const isApart = inTrees >= Math.max(MANY, applications.length * MOST) || isLeftOut(unit);
      return unit.deployer === 'argo' && isApart && !mayBeTree(builder, unit);
    }
    // A chart that nothing reads, in a repository that shows who deploys its other charts.
    if (hasDoubt(unit, 'open-input'))
      return deployedCharts.size > 0 && chartFilesOf(unit).some((file) => !builder.isReached(file));
    // A command for a chart that a controller has taken over.
    return chartFilesOf(unit).some((file) => deployedCharts.has(file));
  };
  for (const cluster of live)
    if (cluster.units.length === 1 && cluster.units.every(isStray)) cluster.doubts.push('maybe-leftover');
}

const isListed = ({ declaration }: Unit): boolean => Boolean(declaration?.provenance.kustomized);

const directoryOf = ({ declaredAt }: Unit): string => dirname(fileOf(declaredAt));

/** An app of apps that fails is alone in its cluster too. */
const mayBeTree = ({ context: { repository } }: WorldBuilder, unit: Unit): boolean =>
  unit.failures.length > 0 &&
  [...filesBehindUnit(repository, unit)].some((file) => repository.mentions(file, DECLARATION_MARK));
