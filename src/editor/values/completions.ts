/** The keys that a chart takes below a value, and the scalars that it takes as one. */
import { groupBy } from '../../base/collections.ts';
import type { Span } from '../../base/span.ts';
import { cutAt } from '../../base/text.ts';
import { isUnknown } from '../../model/unknown.ts';
import { keyOfDependency } from '../../render/helm/chart/members.ts';
import { readsOf } from '../../render/helm/reads/chart.ts';
import { mentionsIn } from '../../render/helm/reads/mentions.ts';
import { EACH } from '../../render/helm/reads/paths.ts';
import { closest, type Reads } from '../../render/helm/reads/reads.ts';
import { hasEntries, printScalar } from '../../yaml/print.ts';
import type { Completion, View } from '../assistant.ts';
import { explanationOf, shownDefault, withBlock } from './describe.ts';
import { type ChartValue, ownerOf, spellingsOf, valueIdOf } from './releases.ts';
import { choicesInSchemas, keysInSchemas } from './schema.ts';
import { allDefaultsOf, fieldsAt } from './settings.ts';

const MAX_CHARTS = 10;
const MAX_DETAIL = 40;

export interface KeyChoice extends Pick<Completion, 'label' | 'kind' | 'detail' | 'documentation'> {
  /** Further keys or items go below it. */
  readonly isCollection: boolean;
}

/** One value for each chart, with all the units that deploy that. */
const byChart = (values: readonly ChartValue[]) =>
  [...groupBy(values, valueIdOf).values()]
    .slice(0, MAX_CHARTS)
    .map((group) => ({ value: group[0], units: group.map(({ unit }) => unit) }));

const readsOfChart = ({ release: { chart, helm } }: ChartValue): Reads =>
  readsOf(chart, helm) ?? mentionsIn(chart, helm).reads;

export function keysBelow(
  view: View,
  parents: readonly ChartValue[],
  isWanted: (key: string) => boolean,
  readsFor = readsOfChart,
): KeyChoice[] {
  const choices = new Map<string, KeyChoice>();
  for (const { value: parent, units } of byChart(parents)) {
    const reads = readsFor(parent);
    for (const key of namesBelow(parent, reads)) {
      if (choices.has(key) || !isWanted(key)) continue;
      const value = { ...parent, keys: [...parent.keys, key] };
      const [explanation, fallback] = [explanationOf(view, value), shownDefault(view, value, units)];
      const phrase = fallback?.phrase;
      choices.set(key, {
        label: key,
        kind: 'key',
        detail: phrase && cutAt(typeof phrase === 'object' && 'code' in phrase ? phrase.code : `${phrase}`, MAX_DETAIL),
        documentation: [
          ...(explanation ? [[explanation]] : []),
          ...(fallback ? withBlock(['Default: ', fallback.phrase], fallback) : []),
        ],
        isCollection: defaultsLike(value).some(hasEntries) || namesBelow(value, reads).length > 0,
      });
    }
  }
  return [...choices.values()];
}

/** For the item of a list, those of all its items. */
const defaultsLike = (value: ChartValue): unknown[] =>
  spellingsOf(value)
    .flatMap(({ release, keys }) =>
      fieldsAt(
        allDefaultsOf(release),
        keys.map((key) => (typeof key === 'number' ? EACH : key)),
      ),
    )
    .map((field) => field.value);

function namesBelow(value: ChartValue, reads: Reads): string[] {
  const defaults = defaultsLike(value);
  const { member, keys } = ownerOf(value);
  // A list has no keys, whatever a helper that takes both lists and mappings would read.
  if (defaults.length && defaults.every(Array.isArray)) return [];
  const reach = closest(reads.at(value.keys));
  // `index .Values $name` matches any top key, so what is read below it says nothing about this one.
  const isOnlyByWildcard = reach.paths.every((path) => path.keys[member.scope.length] === EACH);
  const names = [
    ...defaults.flatMap((each) => (hasEntries(each) && !Array.isArray(each) ? Object.keys(each) : [])),
    ...keysInSchemas(value),
    ...(isOnlyByWildcard ? [] : reads.keysBelow(reach)),
    ...(keys.length ? [] : member.chart.dependencies.map(keyOfDependency)),
  ];
  return [...new Set(names)].filter((name) => name && !isUnknown(name));
}

export function scalarsFor(values: readonly ChartValue[], replaces: Span, isQuoted: boolean): Completion[] {
  const choices = byChart(values).flatMap(({ value }) => {
    const listed = choicesInSchemas(value);
    return listed.length || !defaultsLike(value).some((each) => typeof each === 'boolean') ? listed : [true, false];
  });
  return [...new Set(choices)]
    .filter((choice) => !isQuoted || typeof choice === 'string')
    .map((choice) => {
      const text = isQuoted ? String(choice) : printScalar(choice);
      return { label: text, kind: 'value', replaces, text };
    });
}
