/** What `helm lint --strict` refuses, though the chart installs. A failed render and other rules cover the rest. */
import { cachePer } from '../../../base/collections.ts';
import { childPath, dirname } from '../../../base/path.ts';
import type { ChartFault } from '../../../model/chart.ts';
import type { Chart } from '../chart/load.ts';
import type { Release } from '../release/release.ts';
import type { FreshRendering } from '../release/rendering.ts';
import type { HelmMajor } from '../request.ts';
import { layoutFaults } from './layout.ts';
import { metadataFaults } from './metadata.ts';
import { outputFaults } from './output.ts';

const ofChart = cachePer<Chart, HelmMajor, ChartFault[]>();

/** Like Helm, it judges only the top chart. A packed chart cannot be edited, so it has no faults. */
export function lintChart(release: Release, rendering: FreshRendering | undefined): ChartFault[] {
  const { context, chart, helm } = release;
  const chartFile = chart.files.find(({ name }) => name === 'Chart.yaml');
  if (typeof chartFile?.place !== 'string') return [];
  const hasTemplates = context.repository.kind(childPath(dirname(chartFile.place), 'templates')) === 'directory';
  return [
    ...ofChart(chart, helm, () => [...metadataFaults(chartFile, helm), ...layoutFaults(release, hasTemplates)]),
    ...(rendering ? outputFaults(rendering) : []),
  ];
}
