/** A plugin is never run. One whose whole command is `kustomize build` need not be, since synclint does that itself. */

import { type Field, isMapping } from '../../model/field.ts';
import { unlessFailing } from '../../model/rendered.ts';
import type { Repository } from '../../snapshot/repository.ts';
import { parseEmbedded } from '../../yaml/parse.ts';

const GENERATE = /\bgenerate["']?:/;
const SHELL = /^(?:\/usr)?(?:\/bin\/)?(?:ba)?sh -e?c /;
/** The flags are those that every build of a source is taken to have. */
const KUSTOMIZE_BUILD = /^kustomize build(?: +(?:\.\/?|--enable-helm|--load-restrictor[ =]LoadRestrictionsNone))*$/;

interface Definition {
  readonly name: string;
  readonly spec: Field;
}

/** Whether the repository defines the plugin that a source names, and each definition only builds the kustomization. */
export function onlyKustomizes(repository: Repository, plugin: Field): boolean {
  const all = repository.query('argo plugins', (read) =>
    read
      .mentioning(GENERATE)
      .flatMap((file) => read.documentsOf(file) ?? [])
      .flatMap(definitionsIn),
  );
  const named = all.filter(({ name }) => name === plugin.at('name').string());
  return named.length > 0 && named.every(({ spec }) => !spec.at('init').present && isBuild(spec.at('generate')));
}

function isBuild(generate: Field): boolean {
  const words = ['command', 'args'].flatMap((key) => generate.at(key).items()).map((word) => word.text() ?? '');
  const shell = SHELL.exec(words.join(' '))?.[0] ?? '';
  // A shell runs only the one word after `-c`.
  return (!shell || words.length === 3) && KUSTOMIZE_BUILD.test(words.join(' ').slice(shell.length).trim());
}

/** As a manifest, which is usually text in a ConfigMap, or under `cmp.plugins` in the values of Argo CD's chart. */
function definitionsIn(field: Field): Definition[] {
  if (field.at('kind').value === 'ConfigManagementPlugin')
    return [definition(field.at('metadata', 'name').text() ?? '', field.at('spec'))];
  const embedded = GENERATE.test(field.string() ?? '') ? unlessFailing(() => parseEmbedded(field, 'kubectl')) : [];
  const inside = [
    ...field.entries().map(([, entry]) => entry),
    ...field.items(),
    ...(embedded ?? []).filter(({ value }) => isMapping(value)),
  ];
  const inValues = field.at('cmp', 'plugins').entries();
  return [...inValues.map(([name, spec]) => definition(name, spec)), ...inside.flatMap(definitionsIn)];
}

/** A source names a plugin with its version, if it has one. */
const definition = (name: string, spec: Field): Definition => ({
  name: [name, spec.at('version').text()].filter(Boolean).join('-'),
  spec,
});
