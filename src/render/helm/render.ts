import { uniqueBy } from '../../base/collections.ts';
import { findHelm } from '../../host/helm.ts';
import { isDnsSubdomain } from '../../kube/names.ts';
import { MAX_RELEASE_NAME, type MissingDependency, type RenderedChart } from '../../model/chart.ts';
import { anything, attempt, buildFailure, Failure, type Gap, type Rendered } from '../../model/rendered.ts';
import type { RenderContext } from '../context.ts';
import { type Chart, withSubcharts } from './chart/load.ts';
import { isEnabled, keyOfDependency } from './chart/members.ts';
import { isSchema, isSelfContained } from './chart/schema.ts';
import { crdsOf } from './crds.ts';
import { skeletonJobs } from './fallback/skeleton.ts';
import { withUnseenHooks } from './fallback/unseen-hooks.ts';
import { install } from './install.ts';
import type { ChartRequest } from './request.ts';
import { examine } from './rerender/examine.ts';
import { Rerenderer } from './rerender/rerenderer.ts';
import { Release } from './run/release.ts';
import type { Rendering } from './run/rendering.ts';
import { findUnusedValues, readerOf } from './values/unused.ts';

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
  const release = attempt(() => new Release(context, request, chart));
  if (release instanceof Failure) return { failures: [release] };
  // Follows Helm's `ValidateReleaseName`.
  if (release.name.length > MAX_RELEASE_NAME || !isDnsSubdomain(release.name)) {
    const cause = `Helm refuses the release name ${release.name}: it takes at most ${MAX_RELEASE_NAME} lower-case letters, digits, dashes and dots`;
    return { failures: [buildFailure(cause, request.at)] };
  }
  const { missingDependencies, gaps } = dependenciesOf(release);
  const facts = { ...describe(release), missingDependencies };
  const helm = await context.memory.get('helm', () => findHelm(context.cache, context.scratch));
  if (typeof helm === 'string') {
    const remedy = 'install Helm 3 or 4 (https://helm.sh/docs/intro/install/) and put it on PATH';
    const gap = { reason: `chart ${chart.name} is not rendered, as ${helm}`, remedy, at: request.at, hides: anything };
    return { objects: skeletonJobs(release), gaps: [gap, ...gaps], charts: [facts] };
  }
  const setup = { release, helm };
  const { variant, output, failure, gaps: repairs } = await install(setup, missingDependencies.length > 0);
  const crds = request.skipCrds ? [] : attempt(() => crdsOf(release));
  if (crds instanceof Failure) return { gaps, failures: [crds], charts: [facts] };
  if (!output) return { gaps: [...gaps, ...repairs], failures: failure ? [failure] : [], charts: [facts] };
  const rerenderer = new Rerenderer();
  const rendering = { setup, variant, output };
  const isWhole = !gaps.length && !repairs.length;
  const [examined, unusedValues] = await Promise.all([
    examine(rendering, rerenderer),
    isWhole ? findUnusedValues(rendering) : [],
  ]);
  return {
    objects: [...crds, ...withUnseenHooks(examined.objects, rendering)],
    gaps: [...gaps, ...repairs, ...rerenderer.gaps, ...outputGaps(rendering), ...schemaGaps(release)],
    charts: [{ ...facts, ...examined.facts, unusedValues, ...(isWhole && { mayRead: readerOf(release) }) }],
  };
}

function describe({ chart, request, name, namespace }: Release): Omit<RenderedChart, 'missingDependencies'> {
  return {
    name: chart.name,
    version: chart.metadata.at('version').text() ?? '',
    directory: request.chart.kind === 'local' ? request.chart.path : undefined,
    release: name,
    namespace,
    standInRelease: name !== request.release,
  };
}

/** Each missing dependency is a gap. One that is disabled hides no objects. */
function dependenciesOf({ members, effective }: Release): { missingDependencies: MissingDependency[]; gaps: Gap[] } {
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

const outputGaps = ({ setup: { release }, output }: Rendering): Gap[] =>
  output.documents
    .filter(({ fault }) => fault)
    .map(({ source, fault }) => ({
      reason: `Helm accepts a document of ${source} that is not standard YAML: ${fault}`,
      remedy: 'correct its indentation or quoting',
      at: release.find(source)?.file.at() ?? release.request.at,
      hides: anything,
    }));

function schemaGaps({ chart, request }: Release): Gap[] {
  const schemas = request.skipSchema ? [] : withSubcharts(chart).flatMap(({ files }) => files.filter(isSchema));
  return schemas
    .filter((file) => !isSelfContained(file))
    .map((file) => ({
      reason: 'the values are not checked against a schema that refers to other files, or is not JSON',
      remedy: 'bundle what it refers to into values.schema.json',
      at: file.at(),
    }));
}
