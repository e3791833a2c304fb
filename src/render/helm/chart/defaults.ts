import { memoize } from '../../../base/collections.ts';
import { type Field, isMapping } from '../../../model/field.ts';
import { causedBy } from '../../../model/write.ts';
import type { HelmMajor } from '../request.ts';
import { mergeValues } from '../values/merge.ts';
import type { ChartFile } from './file.ts';

/** Helm 3 reads only the first document of a values file, and Helm 4 merges them all. Throws a `Failure`. */
export const valuesIn = memoize((file: ChartFile): Record<HelmMajor, Field> => {
  const documents = file.documents();
  const [first = file.mapping(), ...others] = documents.filter(({ present }) => present);
  const base = isMapping(first.value) ? first : file.mapping();
  return {
    3: documents[0]?.present === false ? causedBy(documents[0], {}) : base,
    4: others.filter(({ value }) => isMapping(value)).reduce(mergeValues, base),
  };
});

/** A chart's `defaults` as this Helm reads them, unless a deployer has replaced them. */
export function defaultsOf(chart: { defaults: Field; files: readonly ChartFile[] }, helm: HelmMajor): Field {
  const file = chart.files.find(({ name }) => name === 'values.yaml');
  return file && valuesIn(file)[4] === chart.defaults ? valuesIn(file)[helm] : chart.defaults;
}
