/** The releases of a helmfile. Follows helmfile's `ExecuteTemplates`. */
import { isDeepStrictEqual } from 'node:util';
import { groupBy, memoize } from '../../../base/collections.ts';
import { basename } from '../../../base/path.ts';
import { type Field, isMapping, type Mapping } from '../../../model/field.ts';
import { isUnknown } from '../../../model/unknown.ts';
import { causedBy, listOf, mappingOf, mapStrings, withEntries } from '../../../model/write.ts';
import { OPEN, STRINGS } from '../../../render/gotemplate/data.ts';
import { Templates } from './inherit.ts';
import { selects } from './runs.ts';
import type { State } from './state.ts';
import { booleanIn } from './typed.ts';

/** A template of a release may use its name, which may use its labels, and so on. */
const MAX_PASSES = 6;
const NAMING = ['name', 'namespace', 'chart', 'version', 'labels'];
const TEMPLATED = ['needs', 'installedTemplate', 'waitTemplate', 'valuesTemplate', 'setTemplate'];

/** With what they inherit, and their strings rendered. */
export const declaredReleasesOf = memoize((state: State): Field[] => {
  const templates = new Templates(state);
  return state
    .list('releases')
    .filter(({ value }) => isMapping(value))
    .map((entry) => withTemplatesRun(state, withCommonLabels(state, templates.applyTo(entry))));
});

/** Those whose condition holds and that the selectors take, installed or not. */
export function selectedReleasesOf(state: State, selectors: readonly string[]): Field[] {
  const selected = declaredReleasesOf(state).filter(
    (release) => meetsCondition(state, release) && selects(selectors, labelsOf(state, release)),
  );
  const idOf = (release: Field) =>
    JSON.stringify([release.at('kubeContext').text(), namespaceOf(state, release), release.at('name').text()]);
  for (const [id, [, second]] of groupBy(selected, idOf))
    if (second && !isUnknown(id))
      state.addGap(`helmfile refuses a second release ${second.at('name').text()}`, second.origin);
  return selected;
}

export const isInstalled = (release: Field): boolean => release.at('installed').value !== false;

/** Follows `ConditionEnabled`. A condition that cannot be decided is taken to hold. */
function meetsCondition(state: State, release: Field): boolean {
  const condition = release.at('condition');
  const path = condition.string()?.split('.');
  if (!path || !condition.value || condition.unknown) return true;
  const [flag, holder] = [state.values.at(...path), state.values.at(...path.slice(0, -1))];
  if (flag.unknown || holder.unknown || (state.isPartial && !flag.present)) return true;
  if (isMapping(holder.value)) return flag.value === true;
  state.addGap(`the state values lack the condition ${condition.text()}`, condition.origin);
  return true;
}

function withCommonLabels(state: State, release: Field): Field {
  const [own, common] = [release.at('labels'), state.setting('commonLabels')];
  return common.present && !own.unknown
    ? withEntries(release, [['labels', mappingOf([...own.entries(), ...common.entries()], own)]])
    : release;
}

const textsOf = (mapping: Field) =>
  Object.fromEntries(mapping.entries().map(([key, each]) => [key, each.text() ?? '']));

/** With the three that helmfile adds for selectors. */
const labelsOf = (state: State, release: Field): Record<string, string> => ({
  ...textsOf(release.at('labels')),
  name: release.at('name').text() ?? '',
  namespace: namespaceOf(state, release) ?? '',
  chart: basename(release.at('chart').text() ?? ''),
});

export const namespaceOf = (state: State, release: Field): string | undefined =>
  state.namespace ?? (release.at('namespace').text() || undefined);

/** Follows `createReleaseTemplateData`. The kube context is left unknown, since a command may override it. */
function dataFor(state: State, release: Field, Namespace: string, labels: Mapping): Mapping {
  const [Name, Chart, ChartVersion] = ['name', 'chart', 'version'].map((key) => release.at(key).text() ?? '');
  const isPartial = [release.at('labels'), state.setting('commonLabels')].some(({ unknown }) => unknown);
  const Labels = { ...labels, [STRINGS]: true, ...(isPartial && { [OPEN]: true }) };
  const Release = { Name, Namespace, Chart, ChartVersion, Labels, [OPEN]: true };
  return { ...state.data, ...(state.namespace && { Namespace: state.namespace }), Release };
}

/** What a values file sees. Unlike the release's own strings, it is rendered after the overrides are applied. */
export const valuesDataFor = (state: State, release: Field): Mapping =>
  dataFor(state, release, namespaceOf(state, release) ?? '', labelsOf(state, release));

function withTemplatesRun(state: State, release: Field): Field {
  const renderer = (known: Field) => {
    const data = dataFor(state, known, known.at('namespace').text() ?? '', textsOf(known.at('labels')));
    return (field: Field) => state.render(field, data);
  };
  const run = (keys: readonly string[], render: (field: Field) => Field) =>
    keys.map((key) => [key, mapStrings(release.at(key), (_text, field) => render(field))] as const);
  let named = release;
  for (let pass = 0; pass < MAX_PASSES; pass++) {
    const before = named;
    named = withEntries(release, run(NAMING, renderer(before)));
    if (isDeepStrictEqual(named.value, before.value)) break;
  }
  const render = renderer(named);
  const values = release.at('values');
  const rendered = withEntries(named, [
    ...run(TEMPLATED, render),
    // Inline values go to the chart as they are, but the paths beside them are templates.
    ['values', Array.isArray(values.value) ? listOf(values.items().map(render), values) : values],
  ]);
  const switches = ['installed', 'wait'].flatMap((key) => {
    const template = rendered.at(`${key}Template`);
    return template.present ? [[key, causedBy(template, booleanIn(template.text()) ?? template.value)] as const] : [];
  });
  return withEntries(rendered, switches);
}
