import { knownScope } from '../../kube/kinds.ts';
import { STAND_IN_RELEASE } from '../../model/chart.ts';
import { doubtsWhere, hasDoubt, type UnitDoubt } from '../../model/doubt.ts';
import { Field } from '../../model/field.ts';
import type { KubeObject } from '../../model/object.ts';
import { fileOf, type Origin } from '../../model/origin.ts';
import { attempt, concatRendered, type Gap, type Rendered, rendered } from '../../model/rendered.ts';
import type { HelmAction, Invocation, Release } from '../../model/units/helm.ts';
import { ifKnown, isUnknown } from '../../model/unknown.ts';
import type { HelmUnit } from '../../model/world.ts';
import { causedBy } from '../../model/write.ts';
import { renderChart } from '../../render/helm/index.ts';
import { majorOf } from '../../render/helm/request.ts';
import { checkAssignments, layersReadBy } from '../../render/helm/values/merge.ts';
import type { DeployContext, Placement } from '../deployer.ts';
import { mayReportOnChart } from '../reported.ts';
import { helmUnit } from './behavior.ts';
import { type ChartChoice, packagedOf } from './chart.ts';
import type { Inputs } from './inputs.ts';

/** A release as a command, a helmfile or Terraform describes it, before its chart is rendered. */
export interface ReleaseSpec extends Pick<Release, 'waiter' | 'version'> {
  readonly label: string;
  readonly declaredAt: Origin;
  /** Either may be absent or unknown. */
  readonly name: string | undefined;
  readonly namespace: string | undefined;
  readonly chart: ChartChoice;
  readonly actions: readonly HelmAction[];
  readonly inputs: Inputs;
  readonly invocation: Omit<Invocation, 'valueFiles' | 'files' | 'values' | 'request' | 'packaged' | 'isResolved'>;
  /** Those of the command. `inputs` adds the doubts about values. */
  readonly doubts: readonly UnitDoubt[];
  readonly skipCrds: boolean;
  readonly skipSchema: boolean;
}

/** The releases of one file, and what could not be read of it. */
export interface ReleaseFile {
  readonly name: string;
  readonly specs: readonly ReleaseSpec[];
  readonly gaps: readonly Gap[];
}

export async function unitOf(context: DeployContext, spec: ReleaseSpec, placement: Placement): Promise<HelmUnit> {
  const { label, declaredAt, chart, actions, waiter, version, inputs, invocation } = spec;
  const name = ifKnown(spec.name) ?? STAND_IN_RELEASE;
  const namespace = ifKnown(spec.namespace) ?? 'default';
  const release: Release = { name, namespace, chart: chart.place, actions, waiter, version };
  const own = rendered({
    inputs: [fileOf(declaredAt), ...inputs.files],
    gaps: [...(chart.gap ? [chart.gap] : []), ...inputs.gaps],
    failures: inputs.failures,
  });
  const all = concatRendered([own, await render(context, spec, own.inputs)]);
  const inNamespace = (object: KubeObject) =>
    object.namespace || knownScope(object.group, object.kind) === 'cluster'
      ? object
      : object.with(['metadata', 'namespace'], causedBy(declaredAt, namespace));
  return helmUnit({
    ...all,
    objects: all.objects.map(inNamespace),
    label,
    name,
    cluster: placement.cluster,
    declaredAt,
    doubts: [
      ...spec.doubts,
      ...doubtsWhere({ 'values-unseen': inputs.valuesUnseen, 'post-renderer-unseen': inputs.postRendered }),
    ],
    release,
    invocation: {
      ...invocation,
      valueFiles: inputs.valueFiles,
      files: own.inputs,
      values: inputs.layers.map((layer) => (layer.kind === 'values' ? layer.values : layer.assignment)),
      packaged: packagedOf(chart),
      isResolved: !isUnknown(spec.name) && !isUnknown(spec.namespace),
      request: JSON.stringify([name, namespace, chart.source], (_, part) =>
        part instanceof Field ? part.value : part,
      ),
    },
    leavesChartOpen: hasDoubt(spec, 'trial-install') || inputs.valuesUnseen,
  });
}

async function render(context: DeployContext, spec: ReleaseSpec, files: readonly string[]): Promise<Rendered> {
  const { chart, inputs } = spec;
  if (!chart.source || inputs.failures.length || !mayBeReported(context, spec, files)) return rendered();
  const helm = majorOf(spec.version);
  const clash = !inputs.valuesUnseen && attempt(() => checkAssignments(layersReadBy(helm, inputs.layers), chart.at));
  if (clash) return rendered({ failures: [clash] });
  return renderChart(context, {
    chart: chart.source,
    at: chart.at,
    release: ifKnown(spec.name),
    namespace: ifKnown(spec.namespace),
    values: inputs.layers,
    // Reused values are unseen too, but they are not reported as a gap, since the user asked to keep them.
    valuesUnseen: inputs.valuesUnseen || spec.actions.some((action) => action.reusesValues.value),
    mode: 'release',
    helm,
    skipCrds: spec.skipCrds,
    skipSchema: spec.skipSchema,
  });
}

/** Whether a finding about the chart's objects could point into what is reported on. */
function mayBeReported(context: DeployContext, { chart, version }: ReleaseSpec, files: readonly string[]): boolean {
  const pinned = version.shownAt ? [fileOf(version.shownAt)] : [];
  if ([...files, ...pinned, fileOf(chart.at)].some((file) => context.overlaps(file))) return true;
  return chart.place.is === 'local' && mayReportOnChart(context, chart.place.path);
}
