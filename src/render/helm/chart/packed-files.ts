import { resolvePath } from '../../../base/path.ts';
import type { Origin } from '../../../model/origin.ts';
import type { RenderContext } from '../../context.ts';
import type { ChartSource } from '../request.ts';
import type { ChartFile } from './file.ts';
import { loadChart } from './load.ts';

/** Finds a file by its path in the chart. */
export type PackedFiles = (path: string) => ChartFile | undefined;

/** The files of a remote chart, if it can be had. Deployers may name some of them as values. */
export async function packedFiles(
  context: RenderContext,
  source: ChartSource | undefined,
  at: Origin,
): Promise<PackedFiles | undefined> {
  if (source?.kind !== 'remote') return undefined;
  const { chart } = await loadChart(context, source, at);
  if (!('files' in chart)) return undefined;
  return (path) => chart.files.find(({ name }) => name === resolvePath('.', path.replace(/^\/+/, '')));
}
