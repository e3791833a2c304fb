/** What a chart's text holds. Each search runs once for a chart, and only what passes a quick test is lexed. */
import { cachePer, memoize } from '../../../base/collections.ts';
import type { Path } from '../../../model/origin.ts';
import type { ChartFile } from '../chart/file.ts';
import { type Chart, withSubcharts } from '../chart/load.ts';
import { type Action, assignedBy, mentions } from './actions.ts';
import { type CallSite, callsIn, layoutIn, MAY_CALL } from './calls.ts';

/**
 * The date layout of a call. If its time is first kept in a variable, it is the layout that all uses of that variable
 * agree on.
 */
export function layoutVia({ format, action, source }: CallSite, file: ChartFile): string | undefined {
  const variable = assignedBy(action);
  if (format || !variable || source !== 'clock') return format;
  const uses = file.actions.filter((other) => other !== action && mentions(other, variable));
  const layouts = new Set(uses.map(({ tokens }) => layoutIn(tokens)));
  return layouts.size === 1 ? [...layouts][0] : undefined;
}

/** Templates, and the other files that `tpl` could be given. */
export const runnableFiles = memoize((chart: Chart): readonly ChartFile[] => {
  const templates = chart.files.filter((file) => file.isTemplate && !file.name.endsWith('/NOTES.txt'));
  if (!templates.some(({ bytes }) => bytes.includes('.Files') && bytes.includes('tpl'))) return templates;
  const isData = ({ name }: ChartFile) => !/^(?:templates\/|crds\/|ci\/|values[^/]*$|README|Chart\.)/.test(name);
  return [...templates, ...chart.files.filter((file) => isData(file) && file.bytes.includes('{{'))];
});

export const callsByFile = memoize((chart: Chart) =>
  runnableFiles(chart)
    .filter((file) => MAY_CALL.test(file.text))
    .map((file) => [file, callsIn(file.actions)] as const)
    .filter(([, sites]) => sites.length),
);

export const hasWord = (actions: readonly Action[], word: RegExp): boolean =>
  actions.some(({ tokens }) => tokens.some(({ text }) => word.test(text) && !/^["`]/.test(text)));

const usesByChart = cachePer<Chart, RegExp, boolean>();

export const chartUses = (chart: Chart, word: RegExp): boolean =>
  usesByChart(chart, word, () =>
    withSubcharts(chart)
      .flatMap(runnableFiles)
      .some((file) => word.test(file.text) && hasWord(file.actions, word)),
  );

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
