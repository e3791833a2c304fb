/** Changes that get a render past an error, so that the rest of the chart is still judged. */
import { anything, type Gap } from '../../../model/rendered.ts';
import type { ChartFile } from '../chart/file.ts';
import { type Chart, inRemoteChart } from '../chart/load.ts';
import type { Variant } from '../release/variant.ts';
import type { ChartError } from './error.ts';
import { stubFor, undefinedHelpers } from './stubs.ts';

export interface Repair {
  readonly change: Variant;
  /** What is given up. */
  readonly effect: string;
  readonly hides?: Gap['hides'];
  /** The template that it leaves out. */
  readonly file?: ChartFile;
}

/** `earlier` are the errors that `variant` already gets past. */
export function repairFor(
  chart: Chart,
  variant: Variant,
  error: ChartError,
  earlier: readonly ChartError[],
): Repair | undefined {
  const { kind, file, helper, included, subject = '' } = error;
  const { stubs = new Map(), dropped = [] } = variant;
  const without = (what: string) => `chart ${chart.name} is rendered without ${what}`;
  const withStubs = (names: readonly string[]) => ({
    stubs: new Map([...stubs, ...names.map((name) => [name, stubFor(chart, name)] as const)]),
  });
  const stubbing = (names: readonly string[], what: string): Repair => ({
    change: withStubs(names),
    effect: without(what),
    hides: inRemoteChart,
  });
  if (kind === 'undefined-template' && !stubs.has(subject))
    return stubbing([...undefinedHelpers(chart), subject], 'the helpers of its dependencies');
  // A helper that has now broken two templates would break all that call it, so it is stubbed instead of dropping each.
  const broken = helper ? earlier.filter((other) => other.helper === helper).map((other) => other.file) : [];
  if (helper && broken.length && !stubs.has(helper)) {
    const repair = stubbing([helper], `its helper ${helper}`);
    return { ...repair, change: { ...repair.change, dropped: dropped.filter((each) => !broken.includes(each)) } };
  }
  if (!file || (dropped.includes(file) && (!included || stubs.has(included)))) return undefined;
  return {
    change: { dropped: [...dropped, file], ...(included && withStubs([included])) },
    effect: `${file.name} of chart ${chart.name} is left out`,
    file,
    hides: file.name.endsWith('NOTES.txt') ? undefined : mayBeWrittenBy(file.text),
  };
}

export const onlyDrops = ({ file, change }: Repair): boolean => file !== undefined && !change.stubs;

/** The templates that were dropped, and that a repair lets run again. */
export const restoredBy = ({ change }: Repair, { dropped = [] }: Variant): ChartFile[] =>
  dropped.filter((file) => change.dropped?.includes(file) === false);

/** An action that starts a line and does not indent its output may write whole objects. */
const WRITES_OBJECTS =
  /^(?!.*\bn?indent\b) *\{\{-?\s*(?:include|template|tpl|toYaml|printf?|\$\w*\s*[|}-]|\.)|^kind:.*\{\{/m;

/** What a template could hold: if it spells out its kinds, only those. */
function mayBeWrittenBy(text: string): NonNullable<Gap['hides']> {
  const hides = text.includes('fluxcd.io') ? anything : inRemoteChart;
  const kinds = [...text.matchAll(/^kind: *["']?(\w+)/gm)].map(([, kind]) => kind);
  if (!kinds.length || kinds.includes('List') || WRITES_OBJECTS.test(text)) return hides;
  return (reference) => hides(reference) && (reference.kind === undefined || kinds.includes(reference.kind));
}
