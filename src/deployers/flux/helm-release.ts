import { isFluxGroup } from '../../kube/kinds.ts';
import type { Field } from '../../model/field.ts';
import type { KubeObject, Reference } from '../../model/object.ts';
import { concatRendered, type Gap, type Rendered, rendered } from '../../model/rendered.ts';
import type { ChartPlace } from '../../model/units/helm.ts';
import type { Cluster, HelmReleaseUnit } from '../../model/world.ts';
import { renderChart } from '../../render/helm/index.ts';
import { type ChartRequest, majorOf } from '../../render/helm/request.ts';
import { artifactPath } from '../../tools/flux/artifact-path.ts';
import { type Installation, installationOf } from '../../tools/flux/installation.ts';
import { HELM_GROUP, OPERATOR_GROUP } from '../../tools/flux/kinds.ts';
import { treatmentUnder } from '../../tools/helm/hooks.ts';
import type { Controller, DeployContext, Placement } from '../deployer.ts';
import { noteDownload } from '../sources.ts';
import { celGaps } from './cel-gaps.ts';
import { configReference } from './config-data.ts';
import { chartChoiceFaults, faultsIn, identityOf, specOf } from './declaration.ts';
import { excusing } from './excuse.ts';
import { sourceNeeds } from './external-artifact.ts';
import { type PackedValues, packedValuesOf } from './packed-values.ts';
import { postRender } from './post-render.ts';
import { lifecycleOf, renderingOf, targetOf } from './release-behavior.ts';
import { chartOf, type ReleaseChart } from './release-chart.ts';
import { driftSettings, FluxRelease, helmIn, releaseName } from './release-settings.ts';
import { type ReleaseValues, valuesOf } from './release-values.ts';
import { sourceReference } from './source.ts';

export const helmController: Controller = {
  mark: /helm\.toolkit\.fluxcd\.io\/v\d/,
  rootsShareCluster: true,
  declares: (object) =>
    object.is(HELM_GROUP, 'HelmRelease') && (hasChart(object) || object.provenance.kustomized === true),
  pathsOf(_context, declaration) {
    const chartSpec = declaration.at('spec', 'chart', 'spec');
    const path = chartSpec.at('chart').string();
    return path && chartSpec.at('sourceRef', 'kind').value !== 'HelmRepository' ? [artifactPath(path)] : [];
  },
  needs,
  // What lacks a chart is a fragment, unless a parent applies it as it is.
  build: async (context, declaration, placement) =>
    placement.parent || hasChart(declaration) ? [await reconcile(context, declaration, placement)] : [],
};

const sourceRefOf = (spec: Field): Field => spec.at('chartRef').ifPresent() ?? spec.at('chart', 'spec', 'sourceRef');

function hasChart(declaration: KubeObject): boolean {
  const spec = declaration.at('spec');
  return spec.at('chartRef').present || (spec.at('chart', 'spec', 'chart').present && sourceRefOf(spec).present);
}

function needs(declaration: KubeObject, cluster: Cluster): Partial<Reference>[] {
  const spec = declaration.at('spec');
  return [
    ...sourceNeeds(sourceReference(sourceRefOf(spec), declaration), cluster),
    ...spec
      .at('valuesFrom')
      .items()
      .map((entry) => configReference(entry, declaration)),
    ...(awaitsFluxVersion(declaration, cluster) ? [{ group: OPERATOR_GROUP, kind: 'FluxInstance' }] : []),
  ];
}

const INSTANCE_RELEASE = { group: HELM_GROUP, kind: 'HelmRelease', namespace: 'flux-system', name: 'flux-instance' };

/** The Flux Operator's chart may show the version of Flux, which decides the Helm that renders the other releases. */
const awaitsFluxVersion = ({ name }: KubeObject, cluster: Cluster): boolean =>
  name !== INSTANCE_RELEASE.name &&
  cluster.find(INSTANCE_RELEASE).is === 'found' &&
  !cluster.declaredBy(INSTANCE_RELEASE).length;

/** All that a release is rendered from. */
interface ReleaseInputs {
  readonly declaration: KubeObject;
  readonly spec: Field;
  readonly name: string;
  readonly namespace: Field;
  readonly chart: ReleaseChart;
  readonly values: ReleaseValues;
  readonly home: Cluster;
  readonly cluster: Cluster;
}

/** Stands in for the commit or digest that Flux adds to a chart's version. */
const REVISION = '0123456789ab';

async function reconcile(
  context: DeployContext,
  declaration: KubeObject,
  placement: Placement,
): Promise<HelmReleaseUnit> {
  const spec = specOf(declaration, placement);
  const identity = identityOf(declaration, placement);
  const chart = chartOf(context, placement, declaration, spec);
  const values = valuesOf(declaration, spec, placement.cluster, installationOf(identity.home).version);
  const name = releaseName(declaration.name, spec);
  const target = spec.at('targetNamespace');
  const namespace = target.text() ? target : declaration.at('metadata', 'namespace');
  const failures = chartChoiceFaults(spec) ?? faultsIn(declaration, spec);
  const inputs = { declaration, spec, name, namespace, chart, values, home: identity.home, cluster: identity.cluster };
  const built = failures.length ? rendered({ failures }) : await build(context, inputs);

  const release = new FluxRelease(spec, identity.home, name, namespace.text() ?? 'default', placeOf(chart));

  const unit: HelmReleaseUnit = {
    // If a spread came first, Node 20 would give each unit a hidden class of its own.
    deployer: 'helm-controller',
    ...(chart.chart?.kind === 'local' ? noteDownload(built, chart.chart.path, chart.at) : built),
    ...identity,
    inputs: chart.valuesFiles.length ? [...built.inputs, ...chart.valuesFiles.map(({ path }) => path)] : built.inputs,
    gaps: [...built.gaps, ...(await celGaps(spec))],
    spec,
    source: chart.source,
    chartName: chart.chartName,
    chartSpec: chart.chartSpec,
    valuesFiles: chart.valuesFiles,
    values: values.merged,
    doubts: values.gaps.length ? ['values-unseen'] : [],
    ...driftSettings(spec.at('driftDetection')),
    release,
    leavesChartOpen: false,
    mayHideKustomizations: false,
    treatment: treatmentUnder(release),
    rendering: () => renderingOf(unit),
    target: () => targetOf(unit),
    lifecycle: () => lifecycleOf(unit),
  };
  return unit;
}

function placeOf({ chart, pinned = false }: ReleaseChart): ChartPlace {
  if (!chart) return { is: 'unknown' };
  return chart.kind === 'local' ? { is: 'local', path: chart.path } : { is: 'remote', pinned };
}

async function build(context: DeployContext, inputs: ReleaseInputs): Promise<Rendered> {
  const { chart, gap, failure } = inputs.chart;
  const failures = [...(failure ? [failure] : []), ...inputs.values.failures];
  if (failures.length || !chart) return rendered({ failures, gaps: gap ? [withoutFluxObjects(gap)] : [] });

  const packed = await packedValuesOf(context, inputs.chart);
  const output = await renderChart(context, { ...requestOf(inputs, packed), chart });
  if (!output.objects.length) return { ...output, gaps: [...output.gaps, ...packed.gaps].map(withoutFluxObjects) };
  const gaps = [...output.gaps, ...packed.gaps, ...inputs.values.gaps];
  const finished = excusing(await postRender(context, inputs, output), gaps[0]?.reason, gaps[0]?.remedy ?? '');
  const all = concatRendered([{ ...output, objects: [], gaps }, finished]);
  return { ...all, gaps: all.gaps.map(withoutFluxObjects) };
}

function requestOf(
  { spec, name, namespace, chart, values, home }: ReleaseInputs,
  packed: PackedValues,
): Omit<ChartRequest, 'chart'> {
  const install = spec.at('install');
  return {
    at: chart.at.origin,
    release: name,
    namespace: namespace.text(),
    values: values.layers,
    defaults: chart.defaults ?? packed.defaults,
    valuesUnseen: values.gaps.length > 0 || packed.gaps.length > 0,
    mode: 'release',
    helm: majorOf(helmIn(installationOf(home))),
    skipCrds: install.at('crds').value === 'Skip' || install.at('skipCRDs').value === true,
    skipSchema: install.at('disableSchemaValidation').value === true,
    versionSuffix: hasRevisionInVersion(spec, chart, installationOf(home)) ? REVISION : undefined,
  };
}

/** Follows helm-controller's `mutateChartWithSourceRevision`, and source-controller's `buildFromTarballArtifact`. */
function hasRevisionInVersion(
  spec: Field,
  { chart, chartSpec }: ReleaseChart,
  { version, gate }: Installation,
): boolean {
  const kind = spec.at('chartRef', 'kind').value;
  if (kind !== 'OCIRepository' && kind !== 'ExternalArtifact')
    return chart?.kind === 'local' && chartSpec.at('reconcileStrategy').value === 'Revision';
  // Whoever has a chart that cannot take the digest turns it off, so that gate must be in view.
  return !version.assumed && !gate('helm-controller', 'DisableChartDigestTracking')?.value;
}

/** Charts that are out of view are assumed to hold no Flux objects. */
function withoutFluxObjects(gap: Gap): Gap {
  const { hides } = gap;
  return hides ? { ...gap, hides: (reference) => !isFluxGroup(reference.group ?? '') && hides(reference) } : gap;
}
