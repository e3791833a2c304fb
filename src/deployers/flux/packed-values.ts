import { Field } from '../../model/field.ts';
import { attempt, type Gap } from '../../model/rendered.ts';
import { causedBy } from '../../model/write.ts';
import { packedFiles } from '../../render/helm/chart/packed-files.ts';
import { mergeValues } from '../../render/helm/values/merge.ts';
import type { DeployContext } from '../deployer.ts';
import type { ReleaseChart } from './release-chart.ts';

export interface PackedValues {
  /** What takes the place of the chart's `values.yaml`. */
  readonly defaults?: Field | undefined;
  readonly gaps: readonly Gap[];
}

/** The `valuesFiles` of a chart from a HelmRepository, which lie inside that chart. */
export async function packedValuesOf(context: DeployContext, release: ReleaseChart): Promise<PackedValues> {
  const { chart, chartSpec, at } = release;
  const entries = chartSpec.at('valuesFiles').items();
  const find = entries.length ? await packedFiles(context, chart, at.origin) : undefined;
  if (!find) return { gaps: [] };
  const isOptional = chartSpec.at('ignoreMissingValuesFiles').value === true;
  const read = entries.map((entry) => ({ entry, values: attempt(() => find(entry.text() ?? '')?.mapping()) }));
  const layers = read.flatMap(({ values }) => (values instanceof Field ? [values] : []));
  const unread = read.filter(({ values }) => (values ? !(values instanceof Field) : !isOptional));
  return {
    defaults: layers.length ? layers.reduce(mergeValues, causedBy(at, {})) : undefined,
    gaps: unread.map(({ entry }) => ({
      reason: `the remote chart has no readable values file ${entry.text()}`,
      remedy: 'name a file by its path in the chart',
      at: entry.origin,
    })),
  };
}
