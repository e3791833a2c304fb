import { uniqueBy } from '../../base/collections.ts';
import { isUnder } from '../../base/path.ts';
import { normalizeUrl, shownUrl } from '../../base/url.ts';
import type { LintOptions } from '../../engine/options.ts';
import type { Project } from '../../engine/project.ts';
import { occupantOf } from '../../host/setup-files.ts';
import type { FoundVersion, Survey } from '../../model/init.ts';
import { fileOf } from '../../model/origin.ts';
import { showUnknowns } from '../../model/unknown.ts';
import { type Tool, type Version, versionOf } from '../../model/version.ts';
import type { Unit, World } from '../../model/world.ts';
import { installationOf } from '../../tools/flux/installation.ts';
import { withWorkspace } from '../workspace.ts';
import { SETUP_FILES } from './names.ts';
import { mayBeSyncedWhole, readersOf } from './syncs.ts';

/** `root` is Git's. */
export const survey = (root: string, options: LintOptions): Promise<Survey> =>
  withWorkspace(options, [], async (workspace) => {
    const snapshot = await workspace.snapshot();
    const world = await workspace.world(snapshot);
    const { project } = snapshot;
    const deployed = world.units().filter(({ doubts }) => !doubts.includes('open-input'));
    const countOf = (deployer: Unit['deployer']) => deployed.filter((unit) => unit.deployer === deployer).length;
    const directories = world.units().flatMap(({ charts }) => charts.flatMap(({ directory }) => directory ?? []));
    // A HelmRelease that no Kustomization applies is a stray file more often than a cluster.
    const starts = deployed.flatMap((unit) => (unit.deployer === 'flux' && isInUse(unit) ? unit.home.name : []));
    const destinations = deployed.flatMap((unit) =>
      unit.deployer === 'argo' ? (unit.destination.name ?? unit.destination.server ?? []) : [],
    );
    const absent = SETUP_FILES.filter((file) => occupantOf(root, file).is === 'absent');
    return {
      units: {
        kustomizations: countOf('flux'),
        helmReleases: countOf('helm-controller'),
        applications: countOf('argo'),
        releases: countOf('helm'),
        other: world.units().length - deployed.length + countOf('none'),
      },
      fluxClusters: outermost([...new Set(starts)])
        .map(project.shownText)
        .sort(),
      argoClusters: [...new Set(destinations.map(clusterNameOf))].sort(),
      ownCharts: [...new Set(directories)].filter(project.isOwn).map(project.shownPath).sort(),
      remoteChartUses: deployed.filter(usesRemoteChart).length,
      versions: versionsIn(world, deployed, project),
      baseline: project.baseline?.name,
      readers: await readersOf(workspace, snapshot, root, absent),
      mayBeSyncedWhole: mayBeSyncedWhole(world),
    };
  });

const isInUse = ({ cluster, doubts }: Unit): boolean =>
  !cluster.doubts.includes('retired') && !doubts.includes('maybe-leftover');

/** Without its bootstrap files, each directory of one cluster looks like a start of its own. */
const outermost = (paths: readonly string[]): string[] =>
  paths.filter((path) => !paths.some((other) => other !== path && isUnder(path, other)));

const clusterNameOf = (destination: string): string =>
  normalizeUrl(destination) === 'kubernetes.default.svc' ? 'in-cluster' : showUnknowns(shownUrl(destination));

function usesRemoteChart(unit: Unit): boolean {
  if (unit.deployer !== 'argo') return 'release' in unit && unit.release.chart.is === 'remote';
  const sources = [unit.spec.at('source'), ...unit.spec.at('sources').items()];
  return sources.some((source) => source.at('chart').present);
}

function versionsIn(world: World, deployed: readonly Unit[], project: Project): FoundVersion[] {
  const found = (tool: Tool, { number, assumed, shownAt }: Version): FoundVersion => {
    const file = shownAt ? project.shownPath(fileOf(shownAt)) : 'the configuration';
    return { tool, number, file: assumed ? undefined : file };
  };
  const ofDeployers = deployed.flatMap((unit) => {
    if ('home' in unit) return found('flux', installationOf(unit.home).version);
    if (unit.deployer === 'argo') return found('argo', unit.version);
    return unit.deployer === 'helm' ? found('helm', unit.release.version) : [];
  });
  const all = [...ofDeployers, found('kube', versionOf('kube', world.givenVersions))];
  return uniqueBy(all, ({ tool, number, file }) => `${tool} ${number} ${!file}`);
}
