import { childPath } from '../base/path.ts';
import type { DeployContext, Deployer } from '../deployers/deployer.ts';
import { deployers } from '../deployers/index.ts';
import { doubtsWhere } from '../model/doubt.ts';
import { startOf } from '../model/origin.ts';
import type { OverlayView } from '../model/overlays.ts';
import { type Unit, type World, worldOfUnits } from '../model/world.ts';
import { filesBehindUnit } from './behind.ts';
import { WorldBuilder } from './builder.ts';
import { isolateAll } from './isolate.ts';
import { type OpenInputs, renderOpenChart, variantsOf } from './open/charts.ts';
import { noteBrokenRoots, renderOpenManifests, renderStandardInput } from './open/manifests.ts';
import { addOpenUnit } from './open/unit.ts';
import { overlaysOf } from './overlays.ts';
import { isNotForUse } from './retired.ts';
import { buildRoots } from './roots.ts';
import { markStrays } from './strays.ts';
import { placementIn } from './work-list.ts';

export interface WorldRequest extends OpenInputs {
  /** Whether the repository is linted, and not only standard input. */
  readonly repository: boolean;
  readonly standardInput: boolean;
}

/** Works out who deploys what. The surest evidence goes first: entry points, commands, other roots, then open input. */
export async function buildWorld(context: DeployContext, request: WorldRequest): Promise<World> {
  const builder = new WorldBuilder(context);
  if (request.repository) {
    for (const deployer of Object.values(deployers)) await start(builder, deployer);
    await builder.grow();
    noteBrokenRoots(builder);
    const opened = await buildRoots(builder, request);
    const charts = openCharts(builder, request).filter(
      (chart) => !opened.has(chart) && !builder.skipWithGap(childPath(chart, 'Chart.yaml')),
    );
    const renders = await Promise.all([
      ...charts.map((chart) => renderOpenChart(context, chart, request)),
      renderOpenManifests(builder, request),
    ]);
    for (const render of renders.flat()) addOpenUnit(builder, render);
  }
  if (request.standardInput) addOpenUnit(builder, renderStandardInput(context.repository, request));
  await builder.grow();
  markStrays(builder);
  return worldOf(builder);
}

async function start(builder: WorldBuilder, deployer: Deployer): Promise<void> {
  const search = <T>(find: () => Promise<T[]> | undefined) =>
    isolateAll('the list of units', startOf('.'), builder.gaps, async () => (await find()) ?? []);
  const isUnused = ({ name }: { name: string }) => isNotForUse(builder.context, name);
  const entryPoints = await search(() => deployer.entryPoints?.(builder.context));
  // Bootstrap files show a real cluster, so the only one counts wherever it lies.
  const hasOneInUse = !entryPoints.every(isUnused);
  for (const { name, declaration, seeds } of entryPoints) {
    const doubts = doubtsWhere({ retired: hasOneInUse && isUnused({ name }) });
    const traits = { hasEntryPoint: true, doubts, seeds: new Set([...seeds, declaration]) };
    const list = builder.addCluster(name, traits);
    list.addRoot(declaration, true);
  }
  const standalones = await search(() => deployer.standalones?.(builder.context));
  await Promise.all(
    standalones.map(async (standalone) => {
      const { name } = standalone;
      const list = builder.addCluster(name, { doubts: doubtsWhere({ retired: isUnused(standalone) }) });
      const build = () => standalone.build(placementIn(list.cluster));
      for (const unit of await isolateAll(name, startOf(name), list.cluster.gaps, build)) list.addUnit(unit);
    }),
  );
}

/** The charts that no unit deploys, as far as they can affect what is reported. */
function openCharts(builder: WorldBuilder, inputs: OpenInputs): string[] {
  const { context } = builder;
  const isWanted = (chart: string) =>
    context.overlaps(chart) || variantsOf(context, chart, inputs).some(({ values }) => values.some(context.overlaps));
  return [
    ...context.repository.charts.filter(
      (chart) => !builder.isDeployed(childPath(chart, 'Chart.yaml')) && isWanted(chart),
    ),
    ...inputs.named.filter((file) => file.endsWith('.tgz') && !builder.isDeployed(file)),
  ];
}

function worldOf(builder: WorldBuilder): World {
  const { clusters, context } = builder;
  let overlays: OverlayView | undefined;
  const facts = {
    repository: context.repository,
    givenVersions: context.versions,
    findGivenSchema: context.findGivenSchema,
    gaps: [...builder.gaps, ...clusters.flatMap((cluster) => cluster.gaps)],
    isReached: (file: string) => builder.isReached(file),
    behindFailures: new Set(builder.behind.keys()),
    filesBehind: (unit: Unit) => filesBehindUnit(context.repository, unit),
    overlays: () => (overlays ??= overlaysOf(context.repository)),
  };
  const world = worldOfUnits(
    facts,
    clusters.flatMap((cluster) => cluster.units),
    clusters,
  );
  for (const cluster of clusters) cluster.world = world;
  return world;
}
