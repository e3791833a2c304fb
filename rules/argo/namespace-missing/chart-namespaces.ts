import {
  type ArgoUnit,
  childPath,
  type Field,
  KUSTOMIZATION_FILES,
  type KubeObject,
  type RepositoryView,
  resolvePath,
} from '../../../src/analysis/index.ts';

export interface ChartNamespace {
  readonly at: Field;
  /** The manifests that the same kustomization lists. */
  readonly beside: readonly KubeObject[];
}

/**
 * The namespaces that the `helmCharts` of an Application's kustomization name. They are read from the file, since the
 * chart or a plugin may not have been run.
 */
export function chartNamespacesOf(repository: RepositoryView, unit: ArgoUnit): ChartNamespace[] {
  return unit.sources.flatMap(({ directory }) => {
    if (directory === undefined) return [];
    const file = KUSTOMIZATION_FILES.map((name) => childPath(directory, name)).find((path) => repository.kind(path));
    const [kustomization] = (file && repository.documentsOf(file)) || [];
    const charts = kustomization?.at('helmCharts').items() ?? [];
    if (!kustomization || !charts.length || kustomization.at('namespace').present) return [];
    const beside = kustomization
      .at('resources')
      .items()
      .flatMap((entry) => resolvePath(directory, entry.text() ?? '') ?? [])
      .flatMap((path) => (repository.kind(path) === 'file' ? repository.objects(path) : []));
    return charts.map((chart) => ({ at: chart.at('namespace'), beside }));
  });
}
