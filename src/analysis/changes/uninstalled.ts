import type { Field } from '../../model/field.ts';
import { fileOf } from '../../model/origin.ts';
import type { Unit, World } from '../../model/world.ts';
import { invocationOf } from '../helm/release.ts';
import { editsIn } from './edits.ts';

/** The `installed: false` that the head's helmfile writes for a release of the base. */
export function uninstallingKeyOf(world: World, unit: Unit): Field | undefined {
  const entry = invocationOf(unit)?.entry;
  if (!entry) return undefined;
  const file = fileOf(unit.declaredAt);
  // A template is not data, so there the line counts only if nothing else is written with it.
  const [line, ...others] = editsIn(world, file).flatMap(({ after }) => after ?? []);
  if (!others.length && line?.origin.kind === 'text' && /^installed:\s+false\b/.test(line.text() ?? '')) return line;
  const documents = world.repository.documentsOf(file);
  const isSame = (release: Field) =>
    release.at('name').present &&
    ['name', 'namespace', 'kubeContext'].every(
      (key) => !release.at(key).present || release.at(key).text() === entry.at(key).text(),
    );
  return documents
    ?.flatMap((document) => document.at('releases').items())
    .filter(isSame)
    .map((release) => release.at('installed'))
    .find(({ value }) => value === false);
}
