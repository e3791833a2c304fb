import { memoize, uniqueBy } from '../../base/collections.ts';
import { findHelm } from '../../host/helm.ts';
import type { MissingDependency, RenderedChart } from '../../model/chart.ts';
import { anything, attempt, buildFailure, Failure, type Gap, type Rendered } from '../../model/rendered.ts';
import type { RenderContext } from '../context.ts';
import { type Chart, familyOf } from './chart/load.ts';
import { isEnabled, keyOfDependency } from './chart/members.ts';
import { isSchema, isSelfContained } from './chart/schema.ts';
import { skeletonJobs } from './fallback/skeleton.ts';
import { examine } from './probes/examine.ts';
import { Prober } from './probes/prober.ts';
import { withUnseenHooks } from './probes/unseen-hooks.ts';
import type { ChartRequest } from './request.ts';
import { crdsOf } from './run/crds.ts';
import { install } from './run/install.ts';
import type { Rendering } from './run/rendering.ts';
import { Plan } from './run/setup.ts';
import { findUnusedValues, readerOf } from './values/unused.ts';

const RELEASE_NAME = /^(?=.{1,53}$)[a-z\d](?:[-a-z\d]*[a-z\d])?(?:\.[a-z\d](?:[-a-z\d]*[a-z\d])?)*$/;

const helmOf = memoize(({ cache, scratch }: RenderContext) => findHelm(cache, scratch));

export async function renderLoaded(
  context: RenderContext,
  request: ChartRequest,
  chart: Chart,
): Promise<Partial<Rendered>> {
  const type = chart.metadata.at('type');
  if (type.value === 'library')
    return request.open
      ? {}
      : { failures: [buildFailure(`${chart.name} is a library chart, which cannot be installed`, request.at)] };
  const plan = attempt(() => new Plan(context, request, chart));
  if (plan instanceof Failure) return { failures: [plan] };
  if (!RELEASE_NAME.test(plan.release)) {
    const cause = `Helm refuses the release name ${plan.release}: it takes at most 53 lower-case letters, digits, dashes and dots`;
    return { failures: [buildFailure(cause, request.at)] };
  }
  const { missingDependencies, gaps } = dependenciesOf(plan);
  const facts = { ...describe(plan), missingDependencies };
  const helm = await helmOf(context);
  if (typeof helm === 'string') {
    const remedy = 'install Helm 3 or 4 (https://helm.sh/docs/intro/install/) and put it on PATH';
    const gap = { reason: `chart ${chart.name} is not rendered, as ${helm}`, remedy, at: request.at, hides: anything };
    return { objects: skeletonJobs(plan), gaps: [gap, ...gaps], charts: [facts] };
  }
  const task = { plan, helm };
  const { variant, output, failure, gaps: repairs } = await install(task, missingDependencies.length > 0);
  const crds = request.skipCrds ? [] : attempt(() => crdsOf(plan));
  if (crds instanceof Failure) return { gaps, failures: [crds], charts: [facts] };
  if (!output) return { gaps: [...gaps, ...repairs], failures: failure ? [failure] : [], charts: [facts] };
  const prober = new Prober();
  const rendering = { task, variant, output };
  const isWhole = !gaps.length && !repairs.length;
  const [examined, unusedValues] = await Promise.all([
    examine(rendering, prober),
    isWhole ? findUnusedValues(rendering) : [],
  ]);
  return {
    objects: [...crds, ...withUnseenHooks(examined.objects, rendering)],
    gaps: [...gaps, ...repairs, ...prober.gaps, ...outputGaps(rendering), ...schemaGaps(plan)],
    charts: [{ ...facts, ...examined.facts, unusedValues, ...(isWhole && { mayRead: readerOf(plan) }) }],
  };
}

function describe({ chart, request, release, namespace }: Plan): Omit<RenderedChart, 'missingDependencies'> {
  return {
    name: chart.name,
    version: chart.metadata.at('version').text() ?? '',
    directory: request.chart.kind === 'local' ? request.chart.path : undefined,
    release,
    namespace,
    standInRelease: release !== request.release,
  };
}

/** A missing dependency that is switched off is a gap too, but hides nothing. */
function dependenciesOf({ members, effective }: Plan): { missingDependencies: MissingDependency[]; gaps: Gap[] } {
  const all = members.flatMap((member) =>
    [...member.chart.missing].map(([entry, gap]) => ({
      member,
      entry,
      gap,
      enabled: isEnabled(entry, member, effective),
    })),
  );
  const enabled = all.filter((missing) => missing.enabled);
  return {
    missingDependencies: enabled.map(({ member, entry }) => ({
      name: entry.at('name').text() ?? '',
      alias: entry.at('alias').text(),
      entry,
      values: effective.at(...member.scope, keyOfDependency(entry)),
    })),
    gaps: uniqueBy([...enabled, ...all], ({ entry }) => entry).map(({ gap, enabled }) =>
      enabled ? gap : { ...gap, hides: undefined },
    ),
  };
}

const outputGaps = ({ task: { plan }, output }: Rendering): Gap[] =>
  output.documents
    .filter(({ fault }) => fault)
    .map(({ source, fault }) => ({
      reason: `Helm accepts a document of ${source} that is not standard YAML: ${fault}`,
      remedy: 'correct its indentation or quoting',
      at: plan.find(source)?.file.at() ?? plan.request.at,
      hides: anything,
    }));

function schemaGaps({ chart, request }: Plan): Gap[] {
  const schemas = request.skipSchema ? [] : familyOf(chart).flatMap(({ files }) => files.filter(isSchema));
  return schemas
    .filter((file) => !isSelfContained(file))
    .map((file) => ({
      reason: 'the values are not checked against a schema that refers to other files, or is not JSON',
      remedy: 'bundle what it refers to into values.schema.json',
      at: file.at(),
    }));
}
