import { cachePer } from '../../../base/collections.ts';
import { isDownloadedPath } from '../../../base/path.ts';
import type { Branches } from '../../../model/chart.ts';
import type { Origin } from '../../../model/origin.ts';
import type { Chart } from '../chart/load.ts';
import type { Release } from '../release/release.ts';
import type { HelmMajor } from '../request.ts';
import type { Explored } from './explore.ts';

/** A chart is read by a query, so this serves each unit, and each snapshot in which the chart's files are the same. */
const known = cachePer<Chart, HelmMajor, Branches>();

/** Nothing is searched until a rule asks. */
export function branchesOf(release: Release): Branches | undefined {
  const { chart, request, context, helm } = release;
  if (request.chart.kind !== 'local' || context.renderer === 'helm' || chart.files.some(({ isPacked }) => isPacked))
    return undefined;
  const directory = request.chart.path;
  if (isDownloadedPath(directory) || context.overlaps?.(directory) === false) return undefined;
  return known(chart, helm, () => {
    let search: Promise<Explored> | undefined;
    const branches = {
      stoppedAt: undefined as Origin | undefined,
      async faults() {
        search ??= import('./explore.ts').then(({ explore }) => explore(release, directory));
        const { faults, stoppedAt } = await search;
        branches.stoppedAt = stoppedAt;
        return faults;
      },
    };
    return branches;
  });
}
