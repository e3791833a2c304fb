/** What a chart's text holds. Each search runs once for a chart, and only what passes a quick test is lexed. */
import { memoize } from '../../../base/collections.ts';
import type { Path } from '../../../model/origin.ts';
import type { ChartFile } from '../chart/file.ts';
import type { Chart } from '../chart/load.ts';

/** Templates, and the other files that `tpl` could be given. */
export const runnableFiles = memoize((chart: Chart): readonly ChartFile[] => {
  const templates = chart.files.filter((file) => file.isTemplate && !file.name.endsWith('/NOTES.txt'));
  if (!templates.some(({ bytes }) => bytes.includes('.Files') && bytes.includes('tpl'))) return templates;
  const isData = ({ name }: ChartFile) => !/^(?:templates\/|crds\/|ci\/|values[^/]*$|README|Chart\.)/.test(name);
  return [...templates, ...chart.files.filter((file) => isData(file) && file.bytes.includes('{{'))];
});

export function templatesIn(value: unknown, path: Path): [Path, string][] {
  if (typeof value === 'string') return value.includes('{{') ? [[path, value]] : [];
  return typeof value === 'object' && value !== null
    ? templatesBelow(value).map(([below, text]) => [[...path, ...below], text])
    : [];
}

/** Most of the values are a chart's defaults, which all of its renders share. */
const templatesBelow = memoize((container: object): [Path, string][] =>
  Object.entries(container).flatMap(([key, child]) =>
    templatesIn(child, [Array.isArray(container) ? Number(key) : key]),
  ),
);
