import type { Field } from '../../../model/field.ts';
import { unknownValue } from '../../../model/unknown.ts';
import { causedBy } from '../../../model/write.ts';
import { absolute } from '../../../scripts/shell/directories.ts';
import type { Inputs } from '../inputs.ts';
import { valuesDataFor } from './release.ts';
import type { State } from './state.ts';
import { withoutSecrets } from './template.ts';

/** Keys that make helmfile rewrite the chart or what it renders. */
const REWRITES = ['jsonPatches', 'strategicMergePatches', 'transformers', 'dependencies', 'forceNamespace'];

const itemsIn = (release: Field, ...keys: string[]): Field[] =>
  keys.flatMap((key) => (release.at(key).unknown ? [release.at(key)] : release.at(key).items()));

export function addReleaseValues(inputs: Inputs, state: State, release: Field): void {
  const data = valuesDataFor(state, release);
  const handler = release.at('missingFileHandler').ifPresent() ?? state.setting('missingFileHandler');
  const isOptional = /^(warn|info|debug)$/i.test(handler.string() ?? '');
  for (const entry of itemsIn(release, 'valuesTemplate', 'values')) {
    const files = entry.string() === undefined ? undefined : state.filesNamedBy(entry);
    if (!files) inputs.addValues(withoutSecrets(entry));
    else if (!files.length && (entry.unknown || !isOptional)) inputs.addFile(entry);
    for (const file of files ?? [])
      inputs.addFile(causedBy(entry, absolute(file)), () => state.valuesIn(file, data, 'kubectl'));
  }
  for (const entry of itemsIn(release, 'secrets'))
    inputs.unseen(entry, `secrets file ${entry.text() ?? ''} is encrypted`);
  addSettings(inputs, release);
  for (const key of REWRITES) if (release.at(key).present) inputs.postRender(release.at(key), `the release's ${key}`);
}

/** Helm takes each --set, then each --set-string, then each --set-file. */
function addSettings(inputs: Inputs, release: Field): void {
  const settings = itemsIn(release, 'setTemplate', 'set').map(withoutSecrets);
  const isFile = (entry: Field) => entry.at('file').present && !entry.at('value').text();
  for (const entry of settings) if (!isFile(entry)) addSetting(inputs, 'set', entry);
  for (const entry of itemsIn(release, 'setString')) addSetting(inputs, 'set-string', withoutSecrets(entry));
  for (const entry of settings.filter(isFile)) inputs.addFileAssignment(assignment(entry, entry.at('file').text()));
}

const escaped = (field: Field): string | undefined => field.text()?.replace(/[,{}]/g, '\\$&');

const assignment = (entry: Field, value: string | undefined): Field =>
  causedBy(entry.at('name'), `${escaped(entry.at('name')) ?? unknownValue('…')}=${value}`);

function addSetting(inputs: Inputs, kind: 'set' | 'set-string', entry: Field): void {
  const items = entry.at('values').items();
  if (items.length && !entry.at('value').text())
    inputs.addAssignment(kind, assignment(entry, `{${items.map(escaped).join(',')}}`));
  else if (entry.unknown || entry.at('value').text())
    inputs.addAssignment(kind, assignment(entry, escaped(entry.at('value'))));
}
