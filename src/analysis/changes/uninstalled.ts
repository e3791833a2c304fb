import type { Field } from '../../model/field.ts';
import { fileOf } from '../../model/origin.ts';
import type { Unit, World } from '../../model/world.ts';
import { invocationOf } from '../helm/release.ts';

/** The `installed: false` that the head's helmfile writes for a release of the base. A template's is not found. */
export function uninstallingKeyOf({ repository }: World, unit: Unit): Field | undefined {
  const entry = invocationOf(unit)?.entry;
  const documents = entry && repository.documentsOf(fileOf(unit.declaredAt));
  const isSame = (release: Field) =>
    release.at('name').present &&
    ['name', 'namespace', 'kubeContext'].every(
      (key) => !release.at(key).present || release.at(key).text() === entry?.at(key).text(),
    );
  return documents
    ?.flatMap((document) => document.at('releases').items())
    .filter(isSame)
    .map((release) => release.at('installed'))
    .find(({ value }) => value === false);
}
