import { resolvePath } from '../../base/path.ts';
import { splitImage } from '../../kube/pods.ts';
import type { Field } from '../../model/field.ts';
import { attempt, buildFailure, Failure, type Rendered, rendered } from '../../model/rendered.ts';
import { causedBy, listOf, mappingOf, mapStrings, setIn, withEntries } from '../../model/write.ts';
import { buildKustomization, readKustomization } from '../../render/kustomize/index.ts';
import { expandEnvironment } from './environment.ts';
import type { SourceBuild } from './source-build.ts';

/** Builds a source's directory, with the edits of its `kustomize` block. */
export async function buildKustomizeSource(build: SourceBuild, directory: string): Promise<Rendered> {
  const { context, source } = build;
  const kustomization = attempt(() => {
    const own = source.at('kustomize').present ? readKustomization(context.repository, directory) : undefined;
    return own && edited(own, build, directory);
  });
  if (kustomization instanceof Failure) return rendered({ failures: [kustomization] });
  return buildKustomization(context, { directory, at: source.at('path').origin, kustomization, inflatesCharts: true });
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
  checkUnforced(own, block, 'commonAnnotations', 'forceCommonAnnotations');
  if (block.at('labelWithoutSelector').value !== true) checkUnforced(own, block, 'commonLabels', 'forceCommonLabels');

  const settings = ['namePrefix', 'nameSuffix', 'namespace'].filter((key) => block.at(key).string());
  let result = withEntries(
    own,
    settings.map((key) => [key, block.at(key)]),
  );
  const images = expanded(block.at('images')).items();
  result = setByName(
    result,
    'images',
    images.map((image) => imageEntry(image, own)),
  );
  result = setByName(result, 'replicas', block.at('replicas').items().map(replicaEntry));
  result = addLabels(result, expanded(block.at('commonLabels')), block);
  result = addEntries(
    result,
    'commonAnnotations',
    block.at('commonAnnotationsEnvsubst').value === true ? expanded(annotations) : annotations,
  );
  result = append(result, 'patches', block.at('patches').items());
  return append(result, 'components', block.at('components').items().filter(isAvailable).filter(isNew));
}

/** `kustomize edit add` refuses a key that is there already. */
function checkUnforced(own: Field, block: Field, key: string, flag: string): void {
  const [name, field] =
    block
      .at(key)
      .entries()
      .find(([added]) => own.at(key, added).present) ?? [];
  if (!field || block.at(flag).value === true) return;
  throw buildFailure(`the kustomization's ${key} already has ${name}; set ${flag}: true`, field.keyOrigin);
}

function append(kustomization: Field, key: string, items: readonly Field[]): Field {
  const old = kustomization.at(key);
  return items.length ? setIn(kustomization, [key], listOf([...old.items(), ...items], old)) : kustomization;
}

function setByName(kustomization: Field, key: string, items: readonly Field[]): Field {
  if (!items.length) return kustomization;
  const old = kustomization.at(key);
  const byName = new Map([...old.items(), ...items].map((item) => [item.at('name').value, item]));
  return setIn(kustomization, [key], listOf([...byName.values()], old));
}

function addEntries(kustomization: Field, key: string, added: Field): Field {
  const entries = added.entries();
  return entries.length ? setIn(kustomization, [key], withEntries(kustomization.at(key), entries)) : kustomization;
}

function addLabels(kustomization: Field, labels: Field, block: Field): Field {
  const withoutSelector = block.at('labelWithoutSelector').value === true;
  if (!withoutSelector || !labels.entries().length) return addEntries(kustomization, 'commonLabels', labels);
  const entry = Object.entries({ pairs: labels, includeTemplates: block.at('labelIncludeTemplates') });
  return append(kustomization, 'labels', [mappingOf(entry, labels)]);
}

/** `[name=]image[:tag][@digest]`, where `*` keeps that part of the kustomization's own entry. */
function imageEntry(image: Field, own: Field): Field {
  const [left = '', right] = (image.string() ?? '').split('=');
  const { name: newName, tag, digest } = splitImage(right ?? left);
  const name = right === undefined ? newName : left;
  const old = own
    .at('images')
    .items()
    .find((entry) => entry.at('name').value === name);
  const parts = { name, newName: right === undefined ? undefined : newName, newTag: tag, digest };
  const fieldOf = (key: string, part?: string) =>
    part === '*' ? (old?.at(key) ?? causedBy(image, undefined)) : causedBy(image, part);
  return mappingOf(
    Object.entries(parts).map(([key, part]) => [key, fieldOf(key, part)]),
    image,
  );
}

/** The count may be written as a string. */
const replicaEntry = (entry: Field): Field =>
  setIn(entry, ['count'], causedBy(entry.at('count'), Number(entry.at('count').value) || 0));
