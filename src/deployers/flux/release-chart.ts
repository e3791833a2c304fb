import { basename, childPath, resolvePath } from '../../base/path.ts';
import { type Field, isMapping } from '../../model/field.ts';
import type { KubeObject } from '../../model/object.ts';
import { anything, attempt, buildFailure, Failure, type Gap } from '../../model/rendered.ts';
import type { FluxSource } from '../../model/units/flux.ts';
import type { HelmReleaseUnit } from '../../model/world.ts';
import { causedBy } from '../../model/write.ts';
import type { ChartSource } from '../../render/helm/request.ts';
import { mergeValues } from '../../render/helm/values/merge.ts';
import { artifactPath } from '../../tools/flux/artifact-path.ts';
import type { DeployContext, Placement } from '../deployer.ts';
import { locate } from './artifact.ts';
import { copiesInto } from './external-artifact.ts';
import { chartInArtifact, chartInRepository } from './remote-chart.ts';
import { resolveSource, sourceReference } from './source.ts';
import type { Found } from './source-path.ts';

/** A HelmRelease's chart. With neither `chart` nor `failure`, there is a `gap`. */
export interface ReleaseChart extends Pick<HelmReleaseUnit, 'source' | 'chartSpec' | 'chartName' | 'valuesFiles'> {
  /** The line that names it. */
  readonly at: Field;
  readonly chart?: ChartSource;
  readonly pinned?: boolean;
  readonly gap?: Gap;
  readonly failure?: Failure;
  /** What `valuesFiles` put in place of the chart's `values.yaml`. */
  readonly defaults?: Field | undefined;
}

type Known = Pick<ReleaseChart, 'at' | 'chartSpec' | 'chartName' | 'valuesFiles'> & { readonly source: FluxSource };

export function chartOf(
  context: DeployContext,
  placement: Placement,
  declaration: KubeObject,
  spec: Field,
): ReleaseChart {
  const chartRef = spec.at('chartRef');
  if (!chartRef.present) return fromChartSpec(context, placement, declaration, spec.at('chart', 'spec'));

  const source = resolveSource(context, placement, sourceReference(chartRef, declaration));
  const known = {
    at: chartRef.at('name'),
    source,
    chartSpec: spec.at('chart', 'spec'),
    chartName: undefined,
    valuesFiles: [],
  };
  const { object, reference } = source;
  if (reference.kind === 'ExternalArtifact') return fromArtifact(context, placement, known);
  if (!object) return unseen(known, `the chart comes from ${reference.kind} ${reference.name}, which cannot be seen`);
  if (object.kind === 'HelmChart') return fromChartSpec(context, placement, object, object.at('spec'));

  const chart = chartInArtifact(context, placement, source, object);
  return { ...known, chartName: chart.name, chart, pinned: chart.versionAt !== undefined };
}

function fromChartSpec(
  context: DeployContext,
  placement: Placement,
  referrer: KubeObject,
  chartSpec: Field,
): ReleaseChart {
  const at = chartSpec.at('chart');
  const name = at.text() ?? '';
  const source = resolveSource(context, placement, sourceReference(chartSpec.at('sourceRef'), referrer));
  const known = { at, source, chartSpec, chartName: basename(name), valuesFiles: [] };
  if (source.reference.kind === 'HelmRepository') {
    const chart = chartInRepository(context, placement, source, chartSpec);
    return { ...known, chart, pinned: chart.version !== undefined };
  }
  const located = locate(context, placement, source, at);
  if (located.is === 'unseen') return { ...known, gap: located.gap };
  if (located.is === 'missing') return { ...known, failure: located.failure };
  const files = attempt(() => readValuesFiles(context, located, chartSpec));
  const { path, filter, incomplete } = located;
  const chart: ChartSource = { kind: 'local', path, filter, builder: incomplete ? undefined : 'source-controller' };
  return files instanceof Failure ? { ...known, chart, failure: files } : { ...known, ...files, chart };
}

/** Only an artifact that is one chart of the repository, copied whole, can be rendered. */
function fromArtifact(context: DeployContext, placement: Placement, known: Known): ReleaseChart {
  const { reference } = known.source;
  const [copy, ...others] = copiesInto(context, placement, reference);
  const located =
    copy && !others.length ? locate(context, placement, known.source, causedBy(known.at, copy.to)) : undefined;
  if (located?.is !== 'found' || !context.repository.kind(childPath(located.path, 'Chart.yaml'))) {
    return unseen(
      known,
      `the chart in ExternalArtifact ${reference.name} is not a plain copy of one in the repository`,
    );
  }
  return {
    ...known,
    chartName: basename(located.path),
    chart: { kind: 'local', path: located.path, filter: located.filter },
  };
}

const unseen = (known: Known, reason: string): ReleaseChart => ({
  ...known,
  gap: { reason, remedy: 'declare its source in the repository', at: known.at.origin, hides: anything },
});

/** Their paths start at the source's root, not at the chart. Throws a `Failure`. */
function readValuesFiles({ repository }: DeployContext, { root, filter }: Found, chartSpec: Field) {
  const optional = chartSpec.at('ignoreMissingValuesFiles').value === true;
  const valuesFiles = chartSpec
    .at('valuesFiles')
    .items()
    .flatMap((at) => {
      const path = resolvePath(root, artifactPath(at.string()));
      if (path && repository.kind(path) === 'file' && !filter.reasonFor(path, repository)) return [{ path, at }];
      if (optional || at.unknown) return [];
      throw buildFailure(`values file ${at.text()} is not in the source, where paths start at the root`, at);
    });
  const layers = valuesFiles
    .flatMap(({ path }) => repository.documents(path, 'kubectl').slice(0, 1))
    .filter((document) => isMapping(document.value));
  const [first] = valuesFiles;
  return { valuesFiles, defaults: first && layers.reduce(mergeValues, causedBy(first.at, {})) };
}
