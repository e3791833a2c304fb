import { startOf } from '../model/origin.ts';
import { childPath } from '../model/path.ts';
import { type World, worldOfUnits } from '../model/world.ts';
import type { DeployContext, Deployer } from './deployer.ts';
import { deployers } from './deployers.ts';
import { Estate } from './estate.ts';
import { isolateAll } from './isolate.ts';
import { type OpenInputs, renderOpenChart, variantsOf } from './open-charts.ts';
import { renderOpenManifests, renderStandardInput } from './open-manifests.ts';
import { addOpenUnit } from './open-unit.ts';
import { overlaysOf } from './overlays.ts';
import { buildRoots } from './roots.ts';
import { siteIn } from './work-list.ts';

export interface Survey extends OpenInputs {
  /** Whether the repository is linted, and not only standard input. */
  readonly repository: boolean;
  readonly standardInput: boolean;
}

/** Works out who deploys what, from the surest start to the least: entry points, commands, other roots, open input. */
export async function buildWorld(context: DeployContext, survey: Survey): Promise<World> {
  const estate = new Estate(context);
  if (survey.repository) {
    for (const deployer of Object.values(deployers)) await start(estate, deployer);
    await estate.grow();
    const opened = await buildRoots(estate, survey);
    const charts = openCharts(estate, survey).filter((chart) => !opened.has(chart));
    const renders = await Promise.all([
      ...charts.map((chart) => renderOpenChart(context, chart, survey)),
      renderOpenManifests(estate, survey),
    ]);
    for (const render of renders.flat()) addOpenUnit(estate, render);
  }
  if (survey.standardInput) addOpenUnit(estate, renderStandardInput(context.repository, survey));
  await estate.grow();
  return worldOf(estate);
}

async function start(estate: Estate, deployer: Deployer): Promise<void> {
  const search = <T>(find: () => Promise<T[]> | undefined) =>
    isolateAll('the list of units', startOf('.'), estate.gaps, async () => (await find()) ?? []);
  for (const { name, declaration, seeds } of await search(() => deployer.entryPoints?.(estate.context))) {
    const list = estate.found(name, { hasEntryPoint: true, seeds: new Set([...seeds, declaration]) });
    list.addRoot(declaration, true);
  }
  const standalones = await search(() => deployer.standalones?.(estate.context));
  await Promise.all(
    standalones.map(async (standalone) => {
      const list = estate.found(standalone.name);
      const { name } = standalone;
      const build = () => standalone.build(siteIn(list.cluster));
      for (const unit of await isolateAll(name, startOf(name), list.cluster.gaps, build)) list.addUnit(unit);
    }),
  );
}

/** The charts that no unit deploys, as far as they can affect what is reported. */
function openCharts(estate: Estate, inputs: OpenInputs): string[] {
  const { context } = estate;
  const isWanted = (chart: string) =>
    context.overlaps(chart) || variantsOf(context, chart, inputs).some(({ values }) => values.some(context.overlaps));
  return [
    ...context.repository.charts.filter(
      (chart) => !estate.isDeployed(childPath(chart, 'Chart.yaml')) && isWanted(chart),
    ),
    ...inputs.named.filter((file) => file.endsWith('.tgz') && !estate.isDeployed(file)),
  ];
}

function worldOf(estate: Estate): World {
  const { clusters, context } = estate;
  const facts = {
    repository: context.repository,
    givenVersions: context.versions,
    findGivenSchema: context.findGivenSchema,
    gaps: [...estate.gaps, ...clusters.flatMap((cluster) => cluster.gaps)],
    isReached: (file: string) => estate.isReached(file),
    overlays: () => overlaysOf(context.repository),
  };
  const world = worldOfUnits(
    facts,
    clusters.flatMap((cluster) => cluster.units),
    clusters,
  );
  for (const cluster of clusters) cluster.world = world;
  return world;
}
