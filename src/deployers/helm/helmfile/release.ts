import { memoize } from '../../../base/collections.ts';
import { type Field, isMapping, type Mapping } from '../../../model/field.ts';
import { unknownValue } from '../../../model/unknown.ts';
import { causedBy, listOf, mappingOf, mapStrings, withEntries } from '../../../model/write.ts';
import { OPEN } from '../../../render/gotemplate/data.ts';
import { absolute } from '../../../scripts/shell/directories.ts';
import type { Inputs } from '../inputs.ts';
import type { State } from './state.ts';
import { withoutSecrets } from './template.ts';

/** Keys that make helmfile rewrite the chart or what it renders. */
const REWRITES = ['jsonPatches', 'strategicMergePatches', 'transformers', 'dependencies', 'forceNamespace'];
/** Each may use the others, as a path uses the name. */
const TEMPLATED = [
  'name',
  'namespace',
  'chart',
  'version',
  'needs',
  'installedTemplate',
  'valuesTemplate',
  'setTemplate',
  'set',
  'setString',
];

/** The releases of a helmfile, with what they inherit and their strings rendered. */
export const declaredReleasesOf = memoize((state: State): Field[] =>
  state
    .list('releases')
    .filter(({ value }) => isMapping(value))
    .map((entry) => withTemplatesRun(state, withInherited(state, withDefaultTemplates(state, entry)))),
);

/** Those that it installs. */
export function releasesOf(state: State): Field[] {
  const isOff = (field: Field) => field.text()?.trim() === 'false';
  return declaredReleasesOf(state).filter((release) => {
    const condition = release.at('condition').string()?.split('.');
    return ![
      release.at('installed'),
      release.at('installedTemplate'),
      ...(condition ? [state.values.at(...condition)] : []),
    ].some(isOff);
  });
}

function withDefaultTemplates(state: State, release: Field): Field {
  const names = [...state.setting('defaultInherit').leaves()].map(([, name]) => mappingOf([['template', name]], name));
  const own = release.at('inherit');
  return names.length ? withEntries(release, [['inherit', listOf([...own.items(), ...names], own)]]) : release;
}

/** Its own keys win, and lists are appended to those of the template. */
function withInherited(state: State, release: Field, seen = new Set<string>()): Field {
  return release
    .at('inherit')
    .items()
    .reduce((own, entry) => {
      const name = entry.at('template').text() ?? '';
      if (seen.has(name)) return own;
      seen.add(name);
      const except = entry
        .at('except')
        .items()
        .map((key) => key.text());
      const inherited = withInherited(state, state.setting('templates').at(name), seen).entries();
      const merged = inherited
        .filter(([key]) => key !== 'inherit' && !except.includes(key))
        .map(([key, field]) => {
          const mine = own.at(key);
          const both = Array.isArray(mine.value) && Array.isArray(field.value);
          return [key, both ? listOf([...field.items(), ...mine.items()], mine) : (mine.ifPresent() ?? field)] as const;
        });
      return withEntries(own, merged);
    }, release);
}

function dataFor(state: State, release: Field): Mapping {
  const text = (key: string) => release.at(key).text() ?? '';
  const Labels = release.at('labels').value ?? {};
  return {
    ...state.data,
    Release: { Name: text('name'), Namespace: text('namespace'), Chart: text('chart'), Labels, [OPEN]: true },
  };
}

function withTemplatesRun(state: State, release: Field): Field {
  const pass = (current: Field) => {
    const data = dataFor(state, current);
    const render = (field: Field) => state.render(field, data);
    const values = current.at('values');
    return withEntries(current, [
      ...TEMPLATED.map((key) => [key, mapStrings(current.at(key), (_text, field) => render(field))] as const),
      // Inline values go to the chart as they are, but the paths beside them are templates.
      ['values', Array.isArray(values.value) ? listOf(values.items().map(render), values) : values],
    ]);
  };
  return pass(pass(release));
}

export function addReleaseValues(inputs: Inputs, state: State, release: Field): void {
  const data = dataFor(state, release);
  const lists = (...keys: string[]) =>
    keys.flatMap((key) => (release.at(key).unknown ? [release.at(key)] : release.at(key).items()));
  const isOptional = /^(warn|info|debug)$/i.test(release.at('missingFileHandler').string() ?? '');
  for (const entry of lists('valuesTemplate', 'values')) {
    const files = entry.string() === undefined ? undefined : state.filesNamedBy(entry);
    if (!files) inputs.addValues(withoutSecrets(entry));
    else if (!files.length && (entry.unknown || !isOptional)) inputs.addFile(entry);
    for (const file of files ?? []) inputs.addFile(causedBy(entry, absolute(file)), () => state.valuesIn(file, data));
  }
  for (const entry of lists('secrets')) inputs.unseen(entry, `secrets file ${entry.text() ?? ''} is encrypted`);
  for (const entry of lists('setTemplate', 'set')) addSetting(inputs, 'set', withoutSecrets(entry));
  for (const entry of lists('setString')) addSetting(inputs, 'set-string', withoutSecrets(entry));
  for (const key of REWRITES) if (release.at(key).present) inputs.postRender(release.at(key), `the release's ${key}`);
}

function addSetting(inputs: Inputs, kind: 'set' | 'set-string', entry: Field): void {
  const name = entry.at('name');
  const escaped = (field: Field) => field.text()?.replace(/[,{}]/g, '\\$&');
  const assignment = (value: string | undefined) => causedBy(name, `${name.text() ?? unknownValue('…')}=${value}`);
  if (entry.at('file').present) inputs.addFileAssignment(assignment(entry.at('file').text()));
  else if (entry.at('values').present)
    inputs.addAssignment(kind, assignment(`{${entry.at('values').items().map(escaped).join(',')}}`));
  else if (entry.unknown || entry.at('value').text())
    inputs.addAssignment(kind, assignment(escaped(entry.at('value'))));
}
