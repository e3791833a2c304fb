import { fileSourceOf } from '../../kube/kustomization-files.ts';
import type { Field } from '../../model/field.ts';
import { resolvePath } from '../../model/path.ts';
import { attempt, Failure } from '../../model/rendered.ts';
import type { Repository } from '../../repository/repository.ts';
import { entriesOf, readKustomization } from './kustomization.ts';

/** The paths in the repository that one kustomization names. They need not exist. */
export interface References {
  /** Files and directories, components too. */
  readonly resources: string[];
  /** Patches, the inputs of generators, the configurations of transformers, local charts and their values. */
  readonly others: string[];
}

const REMOTE = /^(?:[a-z][a-z+]*:\/\/|git::|[\w.-]+@[\w.-]+[:/]|github\.com[:/])/i;

export const isRemote = (path: string): boolean => REMOTE.test(path);

/** Some lists take either a path or the YAML itself. */
export const isInline = (entry: string): boolean => entry.includes('\n') || entry.includes(': ') || entry[0] === '{';

/** Reads one file and builds nothing. A kustomization that is missing or broken names nothing. */
export function referencesOf(repository: Repository, directory: string): References {
  const kustomization = attempt(() => readKustomization(repository, directory));
  if (!kustomization || kustomization instanceof Failure) return { resources: [], others: [] };
  const local = (paths: string[]) =>
    paths.flatMap((path) => (isRemote(path) || isInline(path) ? [] : (resolvePath(directory, path) ?? [])));
  return {
    resources: local(texts(entriesOf(kustomization, 'resources', 'bases', 'components'))),
    others: local([...auxiliaryPaths(kustomization), ...chartPaths(kustomization)]),
  };
}

/** What a kustomization names besides resources, components and charts, as it is written. */
export function auxiliaryPaths(kustomization: Field): string[] {
  const lists = ['patchesStrategicMerge', 'configurations', 'crds', 'generators', 'transformers', 'validators'];
  const generators = entriesOf(kustomization, 'configMapGenerator', 'secretGenerator');
  return [
    ...texts(entriesOf(kustomization, ...lists)),
    ...texts(entriesOf(kustomization, 'patches', 'patchesJson6902', 'replacements').map((entry) => entry.at('path'))),
    ...texts(generators.flatMap((generator) => [generator.at('env'), ...entriesOf(generator, 'envs')])),
    ...texts(generators.flatMap((generator) => entriesOf(generator, 'files'))).map((entry) => fileSourceOf(entry).path),
    ...texts([kustomization.at('openapi', 'path')]),
  ];
}

/** Where kustomize looks for a chart before it downloads it. */
export function chartPath(chart: Field, globals: Field): string {
  const [name, version] = [chart.at('name').text(), chart.at('version').text()];
  const home = globals.at('chartHome').text() || 'charts';
  return version && chart.at('repo').value ? `${home}/${name}-${version}/${name}` : `${home}/${name}`;
}

const chartPaths = (kustomization: Field): string[] =>
  entriesOf(kustomization, 'helmCharts').flatMap((chart) => [
    chartPath(chart, kustomization.at('helmGlobals')),
    ...texts([chart.at('valuesFile'), ...entriesOf(chart, 'additionalValuesFiles')]),
  ]);

const texts = (fields: Field[]): string[] => fields.flatMap((field) => field.string() || []);
