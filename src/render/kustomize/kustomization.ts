import { flatMap, memoize } from '../../base/collections.ts';
import { childPath } from '../../base/path.ts';
import { KUSTOMIZATION_FILES } from '../../kube/kustomization-files.ts';
import { Field } from '../../model/field.ts';
import { startOf } from '../../model/origin.ts';
import { buildFailure, type Loss } from '../../model/rendered.ts';
import type { Repository } from '../../snapshot/repository.ts';
import { asWrittenIn } from './as-written.ts';
import { conform, type GoType, type Strictness, type Struct } from './go-types.ts';
import { lossesIn, respelt } from './losses.ts';
import { checkFieldsAreKnown, type OlderKustomize, withoutLegacyFields } from './versions.ts';

const each = (goType: GoType, names: string): Struct =>
  Object.fromEntries(names.split(' ').map((name) => [name, goType]));

const GVK = each('string', 'group version kind');
const SELECTOR = { ...GVK, ...each('string', 'name namespace labelSelector annotationSelector') };
const OPTIONS: Struct = {
  ...each('strings', 'labels annotations'),
  ...each('boolean', 'disableNameSuffixHash immutable'),
};
const FIELD_OPTIONS: Struct = { delimiter: 'string', index: 'number', encoding: 'string', create: 'boolean' };
const HELM_GLOBALS = each('string', 'chartHome configHome');

export const METADATA: Struct = { ...each('string', 'name namespace'), ...each('strings', 'labels annotations') };
export const FIELD_SPECS: GoType = [{ ...GVK, path: 'string', create: 'boolean' }];
export const PATCH: Struct = {
  path: 'string',
  patch: 'string',
  target: SELECTOR,
  options: each('boolean', 'allowNameChange allowKindChange'),
};
export const IMAGE = each('string', 'name newName newTag tagSuffix digest');
export const REPLICA: Struct = { name: 'string', count: 'number' };
export const GENERATOR: Struct = {
  ...each('string', 'name namespace behavior env'),
  ...each(['string'], 'literals files envs'),
  options: OPTIONS,
};
export const REPLACEMENT: Struct = {
  ...each('string', 'path sourceValue'),
  source: { ...GVK, ...each('string', 'name namespace fieldPath'), options: FIELD_OPTIONS },
  targets: [{ select: SELECTOR, reject: [SELECTOR], fieldPaths: ['string'], options: FIELD_OPTIONS }],
};
const CHART: Struct = {
  ...each('string', 'name version repo releaseName namespace valuesFile valuesMerge kubeVersion nameTemplate'),
  ...each(['string'], 'additionalValuesFiles apiVersions'),
  ...each('boolean', 'includeCRDs skipHooks skipTests debug devel'),
  valuesInline: 'any',
};
export const CHART_GENERATOR = { ...CHART, ...HELM_GLOBALS };

const KUSTOMIZATION: Struct = {
  ...each('string', 'apiVersion kind namePrefix nameSuffix namespace'),
  ...each('strings', 'openapi commonLabels commonAnnotations'),
  ...each(['string'], 'resources bases components crds configurations generators transformers validators'),
  ...each(['string'], 'patchesStrategicMerge buildMetadata'),
  ...each([PATCH], 'patches patchesJson6902'),
  ...each([IMAGE], 'images imageTags'),
  ...each(['any'], 'vars helmChartInflationGenerator'),
  metadata: METADATA,
  labels: [
    {
      pairs: 'strings',
      fields: FIELD_SPECS,
      ...each('boolean', 'includeSelectors includeTemplates includeVolumeClaimTemplates'),
    },
  ],
  replacements: [REPLACEMENT],
  replicas: [REPLICA],
  sortOptions: 'any',
  configMapGenerator: [GENERATOR],
  secretGenerator: [{ ...GENERATOR, type: 'string' }],
  generatorOptions: OPTIONS,
  helmGlobals: HELM_GLOBALS,
  helmCharts: [CHART],
};

export const kustomizationFileIn = (repository: Repository, directory: string): string | undefined =>
  KUSTOMIZATION_FILES.map((name) => childPath(directory, name)).find((file) => repository.kind(file) === 'file');

export const kustomizationFilesIn = (repository: Repository, directory: string): string[] =>
  KUSTOMIZATION_FILES.map((name) => childPath(directory, name)).filter((file) => repository.kind(file) === 'file');

export const conformKustomization = (document: Field, strictness: Strictness): Field =>
  conform(document, KUSTOMIZATION, strictness, 'a kustomization');

/** A kustomization as the kustomize program reads it, to build or to edit it. Throws a `Failure` where that refuses it. */
export function strictKustomization(document: Field, version: OlderKustomize): Field {
  const kustomization = conformStrictly(withoutLegacyFields(document, version));
  checkFieldsAreKnown(kustomization, version);
  return kustomization;
}

const conformStrictly = memoize((document: Field) => conformKustomization(document, 'strict'));

/** kustomize reads only the first document. */
export const firstDocument = (repository: Repository, file: string): Field =>
  repository.documents(file, 'kubectl')[0] ?? new Field(null, startOf(file));

/**
 * A directory's kustomization, with field names in their usual case. It is read as Flux reads the file that it edits:
 * unknown fields are dropped. Throws a `Failure` if it cannot be read.
 */
export function readKustomization(repository: Repository, directory: string): Field | undefined {
  const file = kustomizationFileIn(repository, directory);
  if (file === undefined) return undefined;
  return repository.query(`kustomization ${file}`, (read) => {
    const { text } = asWrittenIn(read);
    const spell = (scalar: Field) =>
      typeof scalar.value === 'number' ? respelt(scalar.value, text(scalar)) : undefined;
    return conformKustomization(firstDocument(read, file), { spell });
  });
}

/** What `readKustomization` does not keep of a file that it can read. */
export const lossesOf = (repository: Repository, file: string): Loss[] =>
  lossesIn(firstDocument(repository, file), KUSTOMIZATION, asWrittenIn(repository).text);

export const isComponent = (kustomization: Field): boolean => kustomization.at('kind').value === 'Component';

/** The entries of several list fields, such as one and its deprecated name. */
export const entriesOf = (mapping: Field, ...fields: string[]): Field[] =>
  flatMap(fields, (field) => mapping.at(field).items());

/** Follows kustomize's `Kustomization.EnforceFields`. */
export function checkHeader(kustomization: Field): void {
  const kind = kustomization.at('kind');
  if (kind.value && kind.value !== 'Kustomization' && !isComponent(kustomization)) {
    throw buildFailure(`a kustomization's kind must be Kustomization or Component, not ${kind.value}`, kind);
  }
  const apiVersion = kustomization.at('apiVersion');
  const wanted = `kustomize.config.k8s.io/${isComponent(kustomization) ? 'v1alpha1' : 'v1beta1'}`;
  if (apiVersion.value && apiVersion.value !== wanted) {
    throw buildFailure(`the apiVersion of this file must be ${wanted}, not ${apiVersion.value}`, apiVersion);
  }
}

/** Follows kustomize's `Kustomization.CheckEmpty`. */
export function checkNotEmpty(kustomization: Field): void {
  const says = ([key, field]: [string, Field]) => key !== 'apiVersion' && key !== 'kind' && Boolean(field.value);
  if (kustomization.entries().some(says)) return;
  throw buildFailure('kustomize refuses an empty kustomization; write `resources: []`', kustomization.at('resources'));
}
