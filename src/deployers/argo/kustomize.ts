import { compareText, uniqueBy } from '../../base/collections.ts';
import { resolvePath } from '../../base/path.ts';
import { splitImage } from '../../kube/pods.ts';
import type { Field } from '../../model/field.ts';
import type { Path } from '../../model/origin.ts';
import { attempt, buildFailure, Failure, type Rendered, rendered } from '../../model/rendered.ts';
import { causedBy, listOf, mappingOf, mapStrings, setIn, withEntries } from '../../model/write.ts';
import {
  buildKustomization,
  firstDocument,
  kustomizationFileIn,
  strictKustomization,
} from '../../render/kustomize/index.ts';
import { expandEnvironment } from './environment.ts';
import { buildOptions, kustomizeOf } from './kustomize-settings.ts';
import type { SourceBuild } from './source-build.ts';

/** Builds a source's directory, with the edits of its `kustomize` block. */
export async function buildKustomizeSource(build: SourceBuild, directory: string): Promise<Rendered> {
  const { context, source } = build;
  const { repository } = context;
  const version = kustomizeOf(context, source);
  const file = source.at('kustomize').present ? kustomizationFileIn(repository, directory) : undefined;
  const kustomization = attempt(() => {
    if (!file) return undefined;
    const own = strictKustomization(firstDocument(repository, file), version);
    const result = edited(own, build, directory);
    return result === own ? undefined : result;
  });
  if (kustomization instanceof Failure) return rendered({ inputs: file ? [file] : [], failures: [kustomization] });
  const at = source.at('path').origin;
  // A plugin has flags of its own.
  const options = source.at('plugin').present ? { inflatesCharts: true } : buildOptions(repository);
  return buildKustomization(context, { directory, at, kustomization, version, ...options });
}

/** What `kustomize edit` makes of the top kustomization. */
function edited(own: Field, { context, application, source }: SourceBuild, directory: string): Field {
  const block = source.at('kustomize');
  const expanded = (field: Field) =>
    mapStrings(field, (text, leaf) => causedBy(leaf, expandEnvironment(text, application, source)));
  const isAvailable = (component: Field) =>
    block.at('ignoreMissingComponents').value !== true ||
    context.repository.kind(resolvePath(directory, component.string() ?? '') ?? '..') !== undefined;
  const isNew = (component: Field) =>
    !own
      .at('components')
      .items()
      .some(({ value }) => value === component.value);
  const annotations = block.at('commonAnnotations');
  const settings = ['namePrefix', 'nameSuffix', 'namespace'].filter((key) => block.at(key).string());
  let result = settings.reduce((before, key) => setIn(before, [key], block.at(key)), own);
  const images = expanded(block.at('images')).items();
  result = setImages(
    result,
    images.filter((_, index) => !awaitsEnvsubst(block.at('images', index))),
  );
  result = setReplicas(
    result,
    block
      .at('replicas')
      .items()
      .filter((entry) => !awaitsEnvsubst(entry.at('count')))
      .map(replicaEntry),
  );
  result = addLabels(result, expanded(block.at('commonLabels')), block);
  const added = block.at('commonAnnotationsEnvsubst').value === true ? expanded(annotations) : annotations;
  result = addPairs(result, ['commonAnnotations'], added, block, 'forceCommonAnnotations');
  const patches = block.at('patches').items();
  // Argo CD adds its patches itself. An earlier `kustomize edit` would have dropped the empty key.
  const isRewritten = result !== own || ['images', 'replicas'].some((key) => block.at(key).items().length);
  if (patches.length && own.at('patches').value === null && !isRewritten)
    throw buildFailure('Argo CD cannot add its patches to this empty key; remove it', own.at('patches').keyOrigin);
  result = append(result, 'patches', patches);
  return append(result, 'components', block.at('components').items().filter(isAvailable).filter(isNew));
}

function append(kustomization: Field, key: string, items: readonly Field[]): Field {
  const old = kustomization.at(key);
  return items.length ? setIn(kustomization, [key], listOf([...old.items(), ...items], old)) : kustomization;
}

function setReplicas(kustomization: Field, items: readonly Field[]): Field {
  if (!items.length) return kustomization;
  const old = kustomization.at('replicas');
  const byName = new Map([...old.items(), ...items].map((item) => [item.at('name').value, item]));
  return setIn(kustomization, ['replicas'], listOf([...byName.values()], old));
}

/** `kustomize edit add` takes the quotes off a value, and refuses a key that is there already unless `force` is set. */
function addPairs(kustomization: Field, path: Path, pairs: Field, block: Field, force: string): Field {
  if (!pairs.entries().length) return kustomization;
  const old = kustomization.at(...path);
  const [name, field] = pairs.entries().find(([key]) => old.at(key).present) ?? [];
  if (field && block.at(force).value !== true)
    throw buildFailure(`the kustomization's ${path[0]} already has ${name}; set ${force}: true`, field.keyOrigin);
  const unquoted = mapStrings(pairs, (text, leaf) => (/^".*"$/s.test(text) ? causedBy(leaf, text.slice(1, -1)) : leaf));
  return setIn(kustomization, path, withEntries(old, unquoted.entries()));
}

/** Labels without a selector join the first entry of `labels` that has the same settings, as in `writeToLabels`. */
function addLabels(kustomization: Field, labels: Field, block: Field): Field {
  if (!labels.entries().length) return kustomization;
  const templates = block.at('labelIncludeTemplates');
  const add = (to: Field, path: Path) => addPairs(to, path, labels, block, 'forceCommonLabels');
  if (block.at('labelWithoutSelector').value !== true) {
    if (templates.value === true)
      throw buildFailure('labelIncludeTemplates needs labelWithoutSelector: true', templates);
    return add(kustomization, ['commonLabels']);
  }
  const entries = kustomization.at('labels').items();
  const index = entries.findIndex(
    (entry) => !entry.at('includeSelectors').value && !entry.at('includeTemplates').value === !templates.value,
  );
  if (index >= 0) return add(kustomization, ['labels', index, 'pairs']);
  return append(kustomization, 'labels', [add(mappingOf([['includeTemplates', templates]], labels), ['pairs'])]);
}

/** Argo CD has only variables of its own, so another is for the script that applies the Application. */
const awaitsEnvsubst = (field: Field): boolean => /\$\{?(?!ARGOCD_)[A-Za-z_]/.test(field.string() ?? '');

/** `kustomize edit set image` keeps one entry for each name and sorts them, which decides whether one renames another's. */
function setImages(kustomization: Field, images: readonly Field[]): Field {
  if (!images.length) return kustomization;
  const old = kustomization.at('images');
  const nameOf = (entry: Field) => entry.at('name').text() ?? '';
  const added = images.map((image) => imageEntry(image, old.items())).reverse();
  const entries = uniqueBy([...added, ...old.items()], nameOf).sort((a, b) => compareText(nameOf(a), nameOf(b)));
  return setIn(kustomization, ['images'], listOf(entries, old));
}

/** `[name=]image[:tag][@digest]`, where `*` keeps that part of the kustomization's own entry. */
function imageEntry(image: Field, own: readonly Field[]): Field {
  const [left = '', right] = (image.string() ?? '').split('=');
  const { name: newName, tag, digest } = splitImage(right ?? left);
  const name = right === undefined ? newName : left;
  if (right === undefined && !tag && !digest && !image.unknown)
    throw buildFailure(`kustomize edit refuses the image ${left}, which has no tag, digest or new name`, image);
  const old = own.find((entry) => entry.at('name').value === name);
  const parts = { name, newName: right === undefined ? undefined : newName, newTag: tag, digest };
  const fieldOf = (key: string, part?: string) =>
    part === '*' ? (old?.at(key) ?? causedBy(image, undefined)) : causedBy(image, part);
  return mappingOf(
    Object.entries(parts).map(([key, part]) => [key, fieldOf(key, part)]),
    image,
  );
}

/** The count may be written as a string. */
function replicaEntry(entry: Field): Field {
  const count = entry.at('count');
  if (!count.unknown && !/^[-+]?\d+$/.test(count.text() ?? '0'))
    throw buildFailure(`the count of replicas must be an integer, not "${count.text()}"`, count);
  return setIn(entry, ['count'], causedBy(count, Number(count.value) || 0));
}
