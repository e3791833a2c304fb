import { resolvePath } from '../../base/path.ts';
import { fileSourceOf } from '../../kube/kustomization-files.ts';
import type { Field } from '../../model/field.ts';
import type { Listing } from '../../model/overlays.ts';
import { unlessFailing } from '../../model/rendered.ts';
import type { Repository } from '../../snapshot/repository.ts';
import { entriesOf, readKustomization } from './kustomization.ts';

const REMOTE = /^(?:[a-z][a-z+]*:\/\/|git::|[\w.-]+@[\w.-]+[:/]|github\.com[:/])/i;

export const isRemote = (path: string): boolean => REMOTE.test(path);

/** Some lists take either a path or the YAML itself. */
export const isInline = (entry: string): boolean => entry.includes('\n') || entry.includes(': ') || entry[0] === '{';

/** A path as a kustomization writes it. */
interface Written {
  readonly at: Field;
  readonly path: string;
}

/** Reads one file and builds nothing. A kustomization that is missing or broken names nothing. */
export function listingsOf(repository: Repository, directory: string): Listing[] {
  const kustomization = unlessFailing(() => readKustomization(repository, directory));
  if (!kustomization) return [];
  return pathsIn(kustomization).flatMap(({ role, at, path: written }) => {
    const path = isRemote(written) || isInline(written) ? undefined : resolvePath(directory, written);
    return path === undefined ? [] : [{ role, at, path, by: directory }];
  });
}

/** All that a kustomization names, as it is written. Some entries may be remote or inline. */
export function pathsIn(kustomization: Field): Omit<Listing, 'by'>[] {
  const as = (role: Listing['role'], entries: Written[]) => entries.map(({ at, path }) => ({ role, at, path }));
  return [
    ...as('resource', paths(entriesOf(kustomization, 'resources', 'bases', 'components'))),
    ...as('patch', patchPaths(kustomization)),
    ...as('input', [...inputPaths(kustomization), ...valuesPaths(kustomization)]),
    ...as('chart', chartPaths(kustomization)),
  ];
}

/** What a kustomization names besides resources, components and charts, as it is written. */
export const auxiliaryPaths = (kustomization: Field): string[] =>
  [...patchPaths(kustomization), ...inputPaths(kustomization)].map(({ path }) => path);

const patchPaths = (kustomization: Field): Written[] =>
  paths([
    ...entriesOf(kustomization, 'patchesStrategicMerge'),
    ...entriesOf(kustomization, 'patches', 'patchesJson6902').map((entry) => entry.at('path')),
  ]);

function inputPaths(kustomization: Field): Written[] {
  const generators = entriesOf(kustomization, 'configMapGenerator', 'secretGenerator');
  const sources = paths(generators.flatMap((generator) => entriesOf(generator, 'files')));
  return [
    ...paths([
      ...entriesOf(kustomization, 'configurations', 'crds', 'generators', 'transformers', 'validators'),
      ...entriesOf(kustomization, 'replacements').map((entry) => entry.at('path')),
      ...generators.flatMap((generator) => [generator.at('env'), ...entriesOf(generator, 'envs')]),
      kustomization.at('openapi', 'path'),
    ]),
    ...sources.map(({ at, path }) => ({ at, path: fileSourceOf(path).path })),
  ];
}

/** Where kustomize looks for a chart before it downloads it. */
export function chartPath(chart: Field, globals: Field): string {
  const [name, version] = [chart.at('name').text(), chart.at('version').text()];
  const home = globals.at('chartHome').text() || 'charts';
  return version && chart.at('repo').value ? `${home}/${name}-${version}/${name}` : `${home}/${name}`;
}

const chartPaths = (kustomization: Field): Written[] =>
  entriesOf(kustomization, 'helmCharts').map((chart) => ({
    at: chart.at('name'),
    path: chartPath(chart, kustomization.at('helmGlobals')),
  }));

const valuesPaths = (kustomization: Field): Written[] =>
  entriesOf(kustomization, 'helmCharts').flatMap((chart) =>
    paths([chart.at('valuesFile'), ...entriesOf(chart, 'additionalValuesFiles')]),
  );

const paths = (fields: Field[]): Written[] =>
  fields.flatMap((at) => {
    const path = at.string();
    return path ? [{ at, path }] : [];
  });
