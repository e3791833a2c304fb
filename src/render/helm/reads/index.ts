/** Compares the values of a release with what its chart can read. */

import { getOrMake, memoize, uniqueBy } from '../../../base/collections.ts';
import type { ChartValues, RenderedChart, UndefinedValue, UnusedValue } from '../../../model/chart.ts';
import type { Field } from '../../../model/field.ts';
import { fileOf, originId } from '../../../model/origin.ts';
import { attempt, Failure } from '../../../model/rendered.ts';
import { causedBy } from '../../../model/write.ts';
import { GUESSES } from '../../../tools/guesses.ts';
import type { Output } from '../../gotemplate/run/traced.ts';
import { isPacked } from '../chart/file.ts';
import { type Chart, templatesOf } from '../chart/load.ts';
import { effectiveValues, keyOfDependency, membersOf } from '../chart/members.ts';
import { valueAt } from '../release/documents.ts';
import type { Release } from '../release/release.ts';
import { mergeLayers } from '../values/merge.ts';
import { blanksIn } from './blanks.ts';
import { readsOf } from './chart.ts';
import type { Reads } from './reads.ts';
import { holds, misnamed, printedUndefined } from './undefined.ts';
import { lineOf, unusedIn } from './unused.ts';

const defaultsOf = memoize((chart: Chart) => effectiveValues(membersOf(chart), causedBy(chart.defaults, {})));

/** What concerns the chart alone. Most of its releases share one `Reads`, and so this work. */
const ownFaults = new WeakMap<Reads, Pick<ChartValues, 'unused' | 'undefined'>>();

const releases = new WeakMap<ChartValues, Release>();

/** The chart and values behind a render, for an editor. Rules see only what `model` can describe. */
export const releaseBehind = ({ values }: RenderedChart): Release | undefined => values && releases.get(values);

/** `printed` is what the templates wrote, if the engine ran them. */
export async function examineValues(release: Release, printed: readonly Output[] = []): Promise<ChartValues> {
  const values = await compare(release, printed);
  releases.set(values, release);
  return values;
}

async function compare(release: Release, printed: readonly Output[]): Promise<ChartValues> {
  const { chart, request, effective, context } = release;
  const members = membersOf(chart);
  const layers = request.values.map((layer) => mergeLayers([layer], request.at));
  const given = [...(request.defaults ? [request.defaults] : []), ...layers, ...valuesBeside(release)];
  const reads = readsOf(chart, release.helm, given);
  const defaults = defaultsOf(chart);
  const answers = answersOf(release, given, reads);
  if (!reads) return { ...answers, unused: [], undefined: [] };

  const subject = { chart, reads, defaults };
  const unusedOf = (source: Field, values: Field) => unusedIn({ reads, members, defaults, effective: values, source });
  const own = getOrMake(ownFaults, reads, () =>
    isPacked(chart.defaults)
      ? { unused: [], undefined: [] }
      : { unused: unusedOf(chart.defaults, defaults), undefined: misnamed(subject) },
  );
  const unused = [...own.unused, ...given.flatMap((source) => unusedOf(source, effective))];
  const missing = [...printedUndefined(subject, blanksIn(printed)), ...own.undefined];
  const isAnchored = unused.length ? (await import('../../../yaml/anchors.ts')).isAnchored : undefined;
  return {
    ...answers,
    unused: unused.filter(({ field }) => !isAnchored?.(context.repository, field.origin)),
    undefined: uniqueBy(missing, ({ at }) => originId(at)).filter((value) => !answers.mayDefine(value)),
  };
}

/** The files such as `values-prod.yaml` in a chart that nothing in view deploys. Whatever does will give it those. */
function valuesBeside({ chart, request }: Release): Field[] {
  if (!request.open || request.values.length) return [];
  return chart.files
    .filter(({ name, isPacked }) => !isPacked && !name.includes('/') && GUESSES.otherValuesFile.test(name))
    .filter(({ name }) => !GUESSES.referenceValuesFile.test(name))
    .map((file) => attempt(() => file.mapping()))
    .flatMap((values) => (values instanceof Failure ? [] : values));
}

/** What the rules ask of a release about the values of another. It keeps no part of the render. */
function answersOf({ chart, members, request, effective }: Release, given: readonly Field[], reads: Reads | undefined) {
  const sources = [
    ...given.map((source) => ({ source, scope: [] })),
    ...members.map((member) => ({ source: member.chart.defaults, scope: member.scope })),
  ];
  const { valuesUnseen } = request;
  const absent = members.flatMap((member) => [...member.chart.missing.keys()]);
  return {
    reads: (keys) => reads?.isSureOf(keys) ?? false,
    mayRead: ({ keys, field, declared, isDefault }: UnusedValue) =>
      sources.some(({ source, scope }) => {
        // Most sources lack the key, and that is told without making a field.
        const same = valueAt(source.value, keys) === undefined ? undefined : source.at(...keys);
        if (same?.value === undefined || lineOf(same) !== lineOf(field)) return false;
        // The line is meant for the chart that has a default for it, rather than for one that has none.
        const isExpected =
          !declared && !isDefault && source !== chart.defaults && defaultsOf(chart).at(...keys).present;
        return isExpected || (reads?.has([...scope, ...keys]) ?? true);
      }),
    mayDefine: ({ at, pattern }: UndefinedValue) =>
      templatesOf(chart).some(({ place }) => place === fileOf(at)) &&
      (valuesUnseen ||
        absent.some((entry) => keyOfDependency(entry) === pattern[0] || entry.at('import-values').present) ||
        [effective, defaultsOf(chart), ...given].some(({ value }) =>
          members.some(({ scope }) => holds(value, [...scope, ...pattern])),
        )),
  } satisfies Partial<ChartValues>;
}
