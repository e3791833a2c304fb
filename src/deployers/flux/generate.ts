/** The kustomization that kustomize-controller builds: the directory's own file or a generated one, then edited. */

import { isYamlFile, relativePath, resolvePath } from '../../base/path.ts';
import { walk } from '../../host/tree.ts';
import type { Field } from '../../model/field.ts';
import { buildFailure } from '../../model/rendered.ts';
import { causedBy, listOf, mappingOf, withEntries } from '../../model/write.ts';
import { type FileFilter, kustomizationFileIn, readKustomization } from '../../render/kustomize/index.ts';
import type { Repository } from '../../snapshot/repository.ts';

export interface Directory {
  readonly path: string;
  readonly filter: FileFilter;
}

/** What an entry of `spec.images` does to the kustomization's own entry of that name. */
export type ImageEdit = 'merges' | 'replaces';

type Entry = readonly [string, Field];

const EDITS = [
  'targetNamespace',
  'namePrefix',
  'nameSuffix',
  'patches',
  'patchesStrategicMerge',
  'patchesJson6902',
  'components',
  'images',
  'ignoreMissingComponents',
];

/** The fields of a `spec` that edit the kustomization. */
export const editsIn = (spec: Field): Entry[] =>
  EDITS.filter((key) => spec.at(key).present).map((key) => [key, spec.at(key)]);

/** Throws a `Failure`. */
export function kustomizationFor(repository: Repository, directory: Directory, spec: Field, images: ImageEdit): Field {
  const own = hasKustomization(repository, directory) ? readKustomization(repository, directory.path) : undefined;
  if (own?.at('kind').value === 'Component' && !own.at('apiVersion').present) {
    throw buildFailure("this Component has no apiVersion, so Flux gives it a Kustomization's", own.at('kind'));
  }
  const base = own ?? generated(repository, directory, spec.at('path'));
  return withEntries(base, [
    // Flux builds an empty kustomization, which kustomize would refuse without this key.
    ['resources', base.at('resources').ifPresent() ?? causedBy(base, [])],
    ...replaced(spec),
    ...appended(base, 'patches', patchesOf(spec)),
    ...appended(base, 'components', componentsOf(repository, directory, spec)),
    ...editedImages(base, spec, images),
  ]);
}

export function hasKustomization(repository: Repository, { path, filter }: Directory): boolean {
  const file = kustomizationFileIn(repository, path);
  return file !== undefined && !filter.reasonFor(file, repository);
}

/** Every YAML file below a directory. A subdirectory that has a kustomization is taken whole. */
export function manifestsBelow(repository: Repository, { path, filter }: Directory): string[] {
  const found: string[] = [];
  const enters = (directory: string) => {
    if (directory === '.git' || filter.reasonFor(directory, repository)) return false;
    const whole = hasKustomization(repository, { path: directory, filter });
    if (whole) found.push(directory);
    return !whole;
  };
  for (const file of walk(repository.tree, path, enters))
    if (isYamlFile(file) && !filter.reasonFor(file, repository)) found.push(file);
  return found;
}

function generated(repository: Repository, directory: Directory, at: Field): Field {
  const resources = manifestsBelow(repository, directory).map((path) =>
    causedBy(at, `./${relativePath(directory.path, path)}`),
  );
  // Flux writes this to keep the file from being empty. It reaches the objects of `spec.components`.
  if (!resources.length) return causedBy(at, { namespace: '_placeholder' });
  return mappingOf([['resources', listOf(resources, at)]], at);
}

function replaced(spec: Field): Entry[] {
  const entries: Entry[] = [
    ['namespace', spec.at('targetNamespace')],
    ['namePrefix', spec.at('namePrefix')],
    ['nameSuffix', spec.at('nameSuffix')],
  ];
  return entries.filter(([, field]) => field.text());
}

const appended = (base: Field, key: string, items: readonly Field[]): Entry[] =>
  items.length ? [[key, listOf([...base.at(key).items(), ...items], base.at(key))]] : [];

/** Flux's types have fewer fields than kustomize's, so `options` and the like never get there. */
const only = (entry: Field, keys: readonly string[]): Field =>
  mappingOf(
    entry.entries().filter(([key]) => keys.includes(key)),
    entry,
  );

/** `patches`, then the two lists of the older APIs, which hold data where `patches` holds text. */
export function patchesOf(holder: Field): Field[] {
  const text = (patch: Field): Entry => ['patch', causedBy(patch, JSON.stringify(patch.value))];
  return [
    ...holder
      .at('patches')
      .items()
      .map((entry) => only(entry, ['patch', 'target'])),
    ...holder
      .at('patchesStrategicMerge')
      .items()
      .map((patch) => mappingOf([text(patch)], patch)),
    ...holder
      .at('patchesJson6902')
      .items()
      .map((entry) => withEntries(entry, [text(entry.at('patch'))])),
  ];
}

function componentsOf(repository: Repository, directory: Directory, spec: Field): Field[] {
  const optional = spec.at('ignoreMissingComponents').value === true;
  return spec
    .at('components')
    .items()
    .filter((component) => {
      const written = component.string() ?? '';
      if (/^(\/|git::|gh:|git@|github\.com[:/]|(ssh|https?):\/\/)/i.test(written)) {
        throw buildFailure(`component ${written} must be a local, relative path`, component);
      }
      const path = resolvePath(directory.path, written);
      return (
        !optional || (path !== undefined && repository.kind(path) && !directory.filter.reasonFor(path, repository))
      );
    });
}

function editedImages(base: Field, spec: Field, edit: ImageEdit): Entry[] {
  const overrides = spec.at('images').items();
  if (!overrides.length) return [];
  const images = base.at('images').items();
  for (const override of overrides.map((entry) => only(entry, ['name', 'newName', 'newTag', 'digest']))) {
    const index = images.findIndex((image) => image.at('name').value === override.at('name').value);
    const old = images[index];
    if (old) images[index] = edit === 'merges' ? mergedImage(old, override) : override;
    else images.push(override);
  }
  return [['images', listOf(images, spec.at('images'))]];
}

/** A tag and a digest count as one: to set either clears the other. */
function mergedImage(old: Field, override: Field): Field {
  const repins = override.at('newTag').text() || override.at('digest').text();
  const keys = [...(override.at('newName').text() ? ['newName'] : []), ...(repins ? ['newTag', 'digest'] : [])];
  return withEntries(
    old,
    keys.map((key) => [key, override.at(key)]),
  );
}
