import { uniqueBy } from '../../base/collections.ts';
import type { MissingDependency, RenderedChart } from '../../model/chart.ts';
import { anything, attempt, buildFailure, Failure, type Gap, type Rendered } from '../../model/rendered.ts';
import type { RenderContext } from '../context.ts';
import { branchesOf } from './branches/index.ts';
import { type Chart, templatesOf } from './chart/load.ts';
import { isEnabled, keyOfDependency } from './chart/members.ts';
import { checkChart } from './chart/validate.ts';
import { checkTokens } from './engine/parse.ts';
import { engine } from './engine/render.ts';
import { INSTALL_HELM } from './errors/gaps.ts';
import { lintChart } from './lint/index.ts';
import { examineValues } from './reads/index.ts';
import { checkRelease } from './release/checks.ts';
import { crdsOf } from './release/crds.ts';
import { type Install, install } from './release/install.ts';
import { Release } from './release/release.ts';
import type { Rendering } from './release/rendering.ts';
import { withUnseenHooks } from './release/unseen-hooks.ts';
import type { ChartRequest } from './request.ts';
import { examine } from './variants/examine.ts';
import { Rerenderer } from './variants/rerenderer.ts';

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
  const release = attempt(() => {
    const made = new Release(context, request, chart);
    checkChart(chart, made.helm);
    if (context.renderer !== 'helm') checkTokens(templatesOf(chart), made.helm);
    return made;
  });
  if (release instanceof Failure) return { failures: [release] };
  const { missingDependencies, gaps } = dependenciesOf(release);
  const lacksDependency = missingDependencies.length > 0;
  const checked = await checkRelease(release, lacksDependency);
  const installed: Install = checked.mayRender
    ? await installWithEither(release, lacksDependency)
    : { ...checked, gaps: [] };
  const { rendering, failure, gaps: repairs, isStopped } = installed;
  const facts = {
    ...describe(release),
    missingDependencies,
    isStopped,
    values: await examineValues(release, rendering?.printed),
    faults: lintChart(release, rendering),
    branches: isStopped ? undefined : branchesOf(release),
  };
  const crds = request.skipCrds ? [] : attempt(() => crdsOf(release));
  if (crds instanceof Failure) return { gaps, failures: [crds], charts: [facts] };
  if (!rendering)
    return { gaps: [...gaps, ...checked.gaps, ...repairs], failures: failure ? [failure] : [], charts: [facts] };
  const rerenderer = new Rerenderer();
  const examined = await examine(rendering, rerenderer);
  return {
    objects: [...crds, ...withUnseenHooks(examined.objects, rendering)],
    gaps: [...gaps, ...checked.gaps, ...repairs, ...rerenderer.gaps, ...outputGaps(rendering)],
    charts: [{ ...facts, ...examined.facts }],
  };
}

/** What the engine declines goes to the `helm` program, if there is one. */
async function installWithEither(release: Release, lacksDependency: boolean): Promise<Install> {
  const { context, chart, request } = release;
  const inProcess = context.renderer === 'helm' ? undefined : await install(release, engine, lacksDependency);
  if (inProcess && !inProcess.isDeclined) return inProcess;
  const program = await (await import('./program/render.ts')).findProgram(context);
  if (typeof program !== 'string') return install(release, program, lacksDependency);
  const reason = `chart ${chart.name} is not rendered, as ${program}`;
  return inProcess ?? { gaps: [{ reason, remedy: INSTALL_HELM, at: request.at, hides: anything }] };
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

const outputGaps = ({ release, documents }: Rendering): Gap[] =>
  documents
    .filter(({ fault }) => fault)
    .map(({ source, fault }) => ({
      reason: `Helm accepts a document of ${source} that is not standard YAML: ${fault}`,
      remedy: 'correct its indentation or quoting',
      at: release.find(source)?.file.at() ?? release.request.at,
      hides: anything,
    }));
