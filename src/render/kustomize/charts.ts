import { resolvePath } from '../../base/path.ts';
import type { Field } from '../../model/field.ts';
import type { KubeObject } from '../../model/object.ts';
import { buildFailure, type Rendered } from '../../model/rendered.ts';
import type { ChartRequest, ChartSource, ValuesLayer } from '../helm/request.ts';
import type { BuildContext } from './build.ts';
import { repeatedKeyFailure } from './keys.ts';
import { entriesOf } from './kustomization.ts';
import type { Loader } from './loader.ts';
import { chartPath } from './references.ts';
import { NO_HISTORY, Resource } from './resource.ts';

/**
 * A generator that pauses only to have a chart rendered. All other work is synchronous, so two builds never build the
 * same base at once.
 */
export type Inflating<Result = void> = Generator<ChartRequest, Result, Rendered>;

/**
 * Renders an entry of `helmCharts`, as kustomize's `HelmChartInflationGeneratorPlugin` does. `namespace` is that of the
 * nearest kustomization that sets one.
 */
export function* inflate({ build, loader }: BuildContext, entry: Field, globals: Field, namespace?: string): Inflating {
  const name = entry.at('name');
  if (!name.value) throw buildFailure('a chart needs a name', name);
  const chart = sourceOf(loader, entry, globals);
  const files = [entry.at('valuesFile'), ...entriesOf(entry, 'additionalValuesFiles')].filter((file) => file.value);
  const unseen = files.flatMap((file) => loader.unseen(file) ?? []);
  for (const gap of unseen) build.miss(gap, 'changes objects');
  const apiVersions = entriesOf(entry, 'apiVersions').flatMap((version) => version.text() ?? []);
  const { objects, inputs, gaps, failures, charts } = yield {
    chart,
    at: name.origin,
    release: entry.at('releaseName').text() || undefined,
    namespace: entry.at('namespace').text() || namespace,
    values: valuesOf(loader, entry, chart),
    valuesUnseen: unseen.length > 0,
    mode: 'template',
    skipCrds: !entry.at('includeCRDs').value,
    kubeVersion: entry.at('kubeVersion').text(),
    apiVersions: apiVersions.length ? apiVersions : undefined,
  };
  for (const input of inputs) loader.view.inputs.add(input);
  if (failures[0]) throw failures[0];
  for (const gap of gaps) build.gaps.add(gap);
  build.charts.push(...charts);
  const kept = objects.filter((object) => !isSkipped(object, entry));
  const repeated = repeatedKeyFailure(kept);
  if (repeated) throw repeated;
  build.resources.add(
    kept.map((object) => new Resource(object, { ...NO_HISTORY, inflated: true })),
    name,
  );
}

function sourceOf(loader: Loader, entry: Field, globals: Field): ChartSource {
  const [name, repository] = [entry.at('name'), entry.at('repo').text()];
  const path = chartPath(entry, globals);
  const isVendored = loader.view.repository.kind(resolvePath(loader.directory, path) ?? '..') === 'directory';
  if (isVendored || !repository) return { kind: 'local', path: loader.resolve(name, path) };
  const versionAt = entry.at('version');
  return { kind: 'remote', repository, name: name.text() ?? '', version: versionAt.text(), versionAt };
}

function valuesOf(loader: Loader, entry: Field, chart: ChartSource): ValuesLayer[] {
  const { repository } = loader.view;
  const read = (file: Field) =>
    file.value && !loader.unseen(file) ? repository.documents(loader.file(file), 'kubectl') : [];
  const [inline, merge] = [entry.at('valuesInline'), entry.at('valuesMerge').value];
  const fromFile = read(entry.at('valuesFile'));
  let layers = [...fromFile, inline];
  if (merge === 'replace' && inline.entries().length) layers = [inline];
  if (merge === 'merge') {
    // `valuesFile` overrides the inline values. Without one, the chart's own values.yaml overrides them.
    const own = chart.kind === 'local' && !entry.at('valuesFile').value ? `${chart.path}/values.yaml` : undefined;
    layers = [inline, ...(own && repository.kind(own) ? repository.documents(own, 'kubectl') : fromFile)];
  }
  return [...layers, ...entriesOf(entry, 'additionalValuesFiles').flatMap(read)]
    .filter((values) => values.present)
    .map((values) => ({ kind: 'values', values }));
}

function isSkipped(object: KubeObject, entry: Field): boolean {
  const hook = object.annotation('helm.sh/hook').text();
  if (hook === undefined) return false;
  return entry.at('skipHooks').value === true || (entry.at('skipTests').value === true && /\btest\b/.test(hook));
}
