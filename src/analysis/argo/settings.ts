/**
 * The settings of `argocd-cm` that silence rules. They reach a cluster in many ways, most of which are not rendered
 * here: a patch on a remote base, values for the Argo CD chart, an `ArgoCD` resource. So any file may give them.
 */
import { memoize } from '../../base/collections.ts';
import { dirname, resolvePath } from '../../base/path.ts';
import { fileSourceOf } from '../../kube/kustomization-files.ts';
import { Field } from '../../model/field.ts';
import type { Reference } from '../../model/object.ts';
import { startOf } from '../../model/origin.ts';
import type { Cluster, RepositoryView, World } from '../../model/world.ts';
import { causedBy } from '../../model/write.ts';
import { tryParse } from '../../yaml/try-parse.ts';
import { matchesGlob } from './glob.ts';

const SETTING = /resource\.?(?:[cC]ustomizations|[eE]xclusions|HealthChecks|IgnoreDifferences)|globalProjects/;
const CUSTOMIZATION = /^resource\.customizations\.(health|ignoreDifferences)\.([^=\s]+)/;
const HEALTH_KEY = /resource\.customizations\.health\.[\w.*-]+/g;

/** A setting for the kinds that two globs match. */
export interface Customization {
  readonly group: string;
  readonly kind: string;
  readonly content: Field;
}

export interface ArgoSettings {
  readonly health: Customization[];
  readonly ignoreDifferences: Customization[];
  /** The kinds that Argo CD neither watches nor applies. */
  readonly exclusions: Customization[];
  globalProjects: boolean;
}

function settingsIn(fields: readonly Field[]): ArgoSettings {
  const settings: ArgoSettings = { health: [], ignoreDifferences: [], exclusions: [], globalProjects: false };
  const seen = new Set<unknown>();
  for (const field of fields) search(field, settings, seen);
  return settings;
}

const writtenIn = memoize(({ repository }: World) =>
  repository.files.flatMap((file) => {
    if (!/\.(ya?ml|json)$/.test(file)) return [];
    const mentions = (pattern: string | RegExp) => repository.mentions(file, pattern);
    const contents = [
      ...(mentions(SETTING) ? [repository.textOf(file)] : []),
      ...(mentions('argocd-cm') && mentions('configMapGenerator') ? generatedIn(repository, file) : []),
    ];
    return contents.map((content) => ({ file, content: new Field(content, startOf(file)) }));
  }),
);

/** What a kustomization's generator of `argocd-cm` takes from other files. With a remote base it is never rendered. */
function generatedIn(repository: RepositoryView, kustomization: string): unknown[] {
  const read = (path: string) => repository.textOf(resolvePath(dirname(kustomization), path) ?? '') ?? '';
  const generators = repository.documentsOf(kustomization)?.[0]?.at('configMapGenerator').items() ?? [];
  const entries = (key: string) =>
    generators
      .filter((generator) => generator.at('name').text() === 'argocd-cm')
      .flatMap((generator) => generator.at(key).items())
      .flatMap((entry) => entry.string() ?? []);
  return [
    ...entries('envs').flatMap((path) => read(path).split(/\r?\n/)),
    ...entries('files')
      .map(fileSourceOf)
      .map(({ key, path }) => ({ [key]: read(path) })),
  ];
}

const configMapsOf = (installation: Cluster) =>
  installation.all('', 'ConfigMap').filter(({ name }) => name === 'argocd-cm');

/** The files that go into the `argocd-cm` that an installation applies itself. */
const sourcesOf = memoize(
  (installation: Cluster) =>
    new Set(configMapsOf(installation).flatMap((map) => installation.ownerOf(map)?.inputs ?? [])),
);

/** What any installation in the repository may have. */
export const repositorySettings = memoize(
  (world: World): Readonly<ArgoSettings> =>
    settingsIn([...writtenIn(world).map(({ content }) => content), ...world.clusters.flatMap(configMapsOf)]),
);

const withoutForeign = memoize((installation: Cluster): Readonly<ArgoSettings> => {
  const { world } = installation;
  const own = new Set(installation.units.flatMap(({ inputs }) => inputs));
  const isForeign = (file: string) => !own.has(file) && world.clusters.some((other) => sourcesOf(other).has(file));
  const contents = writtenIn(world).flatMap(({ file, content }) => (isForeign(file) ? [] : [content]));
  return settingsIn([...contents, ...configMapsOf(installation)]);
});

/**
 * An installation that applies its own `argocd-cm` does not get the settings of another installation. Any other gets
 * all the settings in the repository, because two roots often share one Argo CD.
 */
export const settingsOf = (world: World, installation: Cluster): Readonly<ArgoSettings> =>
  sourcesOf(installation).size ? withoutForeign(installation) : repositorySettings(world);

/** Whether one of the settings is for this kind. */
export const appliesTo = (settings: readonly Customization[], { group, kind }: Pick<Reference, 'group' | 'kind'>) =>
  settings.some((setting) => matchesGlob(setting.kind, kind) && matchesGlob(setting.group, group));

/** Looks through a value, and through any YAML in its strings. */
function search(field: Field, settings: ArgoSettings, seen: Set<unknown>): void {
  const text = field.string();
  if ((text !== undefined && !SETTING.test(text)) || seen.has(field.value)) return;
  seen.add(field.value);
  if (text !== undefined) {
    // A generator's `key=value`, or the path of a JSON patch.
    const [, key = '', value = ''] = /^(?:\/data\/)?([^=\s]+)(?:=(.*))?$/s.exec(text) ?? [];
    collect(key, causedBy(field, value), settings);
    const documents = parse(field);
    for (const document of documents) search(document, settings, seen);
    // A template does not parse, but a key alone says that a kind has a health check.
    if (!documents.length)
      for (const [name] of text.matchAll(HEALTH_KEY)) collect(name, causedBy(field, null), settings);
  }
  for (const item of field.items()) search(item, settings, seen);
  for (const [key, child] of field.entries()) {
    collect(key === 'value' ? (field.at('path').string()?.replace('/data/', '') ?? key) : key, child, settings);
    search(child, settings, seen);
  }
}

/** Takes in a key of `argocd-cm`, or the field of an `ArgoCD` resource that stands for it. */
function collect(key: string, value: Field, settings: ArgoSettings): void {
  const { health, ignoreDifferences, exclusions } = settings;
  const [, topic, kinds = ''] = CUSTOMIZATION.exec(key) ?? [];
  switch (topic ? `${topic}.*` : key) {
    case 'health.*':
      health.push(customization(kinds.replace('_', '/'), value));
      break;
    case 'ignoreDifferences.*':
      ignoreDifferences.push(customization(kinds === 'all' ? '*/*' : kinds.replace('_', '/'), value));
      break;
    case 'resource.customizations':
    case 'resourceCustomizations':
      for (const [name, entry] of structured(value).entries()) {
        if (entry.at('health.lua').present) health.push(customization(name, entry));
        ignoreDifferences.push(customization(name, entry.at('ignoreDifferences')));
      }
      break;
    case 'resourceHealthChecks':
      for (const check of value.items()) health.push(customization(kindsOf(check), check));
      break;
    case 'resourceIgnoreDifferences':
      ignoreDifferences.push(customization('*/*', value.at('all')));
      for (const entry of value.at('resourceIdentifiers').items())
        ignoreDifferences.push(customization(kindsOf(entry), entry.at('customization')));
      break;
    case 'resource.exclusions':
    case 'resourceExclusions':
      exclusions.push(...structured(value).items().flatMap(exclusionsIn));
      break;
    case 'globalProjects':
      settings.globalProjects = true;
  }
}

/** A list that is empty or absent matches all. */
function exclusionsIn(content: Field): Customization[] {
  const globs = (key: string) => {
    const items = content.at(key).items();
    return items.length ? items.map((item) => item.text() ?? '') : ['*'];
  };
  return globs('apiGroups').flatMap((group) => globs('kinds').map((kind) => ({ group, kind, content })));
}

const kindsOf = (entry: Field): string => `${entry.at('group').text() ?? ''}/${entry.at('kind').text() ?? ''}`;

/** `kinds` is `group/Kind`, or `Kind` in the core group. */
function customization(kinds: string, content: Field): Customization {
  const slash = kinds.indexOf('/');
  return { group: kinds.slice(0, Math.max(slash, 0)), kind: kinds.slice(slash + 1), content: structured(content) };
}

/** A value, or the YAML in it if it is a string. */
export const structured = (field: Field): Field => (field.string() === undefined ? field : (parse(field)[0] ?? field));

const parse = (text: Field): Field[] =>
  (tryParse(text.string() ?? '') ?? []).map((document) => causedBy(text, document));
