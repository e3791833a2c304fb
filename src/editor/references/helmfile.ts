/** The names of releases in a helmfile, which may be a template. */
import type { Field } from '../../model/field.ts';
import { qualifiedName } from '../../model/object.ts';
import { isUnknown } from '../../model/unknown.ts';
import { isAt } from './spots.ts';
import type { Recogniser } from './subject.ts';

/** Fills the place of an action. No name or path holds it. */
const FILLER = '§';
const ACTION = /\{\{(?:(?!\}\}).)*\}\}/g;

export const isNamedHelmfile = (file: string): boolean => file.includes('helmfile');

/** A template as YAML with the same offsets. A line of actions alone is blanked, and any other action becomes a word. */
export const withoutActions = (text: string): string =>
  text.replace(/^.*\{\{.*$/gm, (line) =>
    line.replace(ACTION, '').trim()
      ? line.replace(ACTION, ({ length }) => FILLER.repeat(length))
      : ' '.repeat(line.length),
  );

/** An entry of `needs` is `[context/][namespace/]name`, by default in the release's own namespace. */
export const helmfileNeeds: Recogniser = ({ view: { world, locator }, written: { file, document, path, word } }) => {
  if (!isAt(path, 'releases.*.needs.*') || document.at('kind').present) return undefined;
  const built = world
    .units('helm')
    .flatMap(({ invocation }) => (invocation?.files.includes(file) && invocation.entry) || [])
    .flatMap(releaseOf);
  // A release that is built has its templates run, but one that is not installed is only written.
  const written = document.at('releases').items().flatMap(releaseOf);
  const self = document.at(...path.slice(0, 2));
  const ownName = self.at('name').text();
  const [own] = [
    ...releaseOf(self).filter(({ namespace }) => namespace),
    ...built.filter(({ name }) => name === ownName),
  ];
  const home = own?.namespace ?? self.at('namespace').text() ?? '';
  const [name, namespace = home] = word.split('/').reverse();
  // The path of a written entry does not lead to its line in a template.
  const placed = [...built, ...(locator.text(file).includes('{{') ? [] : written)];
  return {
    targets: () =>
      placed.filter((each) => each.name === name && each.namespace === namespace).map(({ at }) => at.origin),
    offers: () =>
      [...built, ...written]
        .filter((each) => each.name !== ownName || each.namespace !== home)
        .map((each) => ({ label: qualifiedName(each), kind: 'name', detail: 'release' })),
  };
};

function releaseOf(entry: Field): { at: Field; name: string; namespace: string }[] {
  const [at, namespace] = [entry.at('name'), entry.at('namespace').text() ?? ''];
  const name = at.text() ?? '';
  return name && !isUnknown(name + namespace) && !(name + namespace).includes(FILLER) ? [{ at, name, namespace }] : [];
}
