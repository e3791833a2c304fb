import { flatMap } from '../base/collections.ts';
import { childPath } from '../base/path.ts';
import { startAll } from '../base/pause.ts';
import type { DeployContext } from '../deployers/deployer.ts';
import { hasDoubt } from '../model/doubt.ts';
import { type KubeObject, referenceId } from '../model/object.ts';
import { fileOf, type Origin } from '../model/origin.ts';
import type { Gap } from '../model/rendered.ts';
import type { Unit } from '../model/world.ts';
import { filesBehindUnit } from './behind.ts';
import { type ClusterTraits, GrowingCluster } from './cluster.ts';
import { hasSameSpec, WorkList } from './work-list.ts';

/** The `Chart.yaml` of each chart of this repository that the unit renders, without subcharts. */
export const chartFilesOf = ({ charts }: Unit): string[] =>
  charts.flatMap(({ directory }) => (directory ? childPath(directory, 'Chart.yaml') : []));

/** Under guessed values, the charts that a unit's own chart depends on stay open, so all their branches are judged. */
function deployedBy(unit: Unit): readonly string[] {
  if (unit.leavesChartOpen) return [];
  return hasDoubt(unit.parent, 'values-guessed') ? chartFilesOf(unit) : unit.inputs;
}

/** All clusters found so far, and what their units have read. */
export class WorldBuilder {
  readonly context: DeployContext;
  readonly gaps: Gap[] = [];
  /** For each file behind a failure, the gap to report if it is passed over. */
  readonly behind = new Map<string, Gap>();
  hasEntryPoint = false;
  readonly #lists: WorkList[] = [];
  /** The declarations on the work lists of all clusters, by kind, namespace and name. */
  readonly #declarations = new Map<string, KubeObject[]>();
  readonly #counted = new Set<Unit>();
  readonly #reached = new Set<string>();
  readonly #deployed = new Set<string>();
  /** The units whose files are not yet in `#deployed`. Only a repository with charts asks for that. */
  readonly #deploying: Unit[] = [];

  constructor(context: DeployContext) {
    this.context = context;
  }

  get clusters(): GrowingCluster[] {
    const withRemotes = (cluster: GrowingCluster): GrowingCluster[] => [
      cluster,
      ...[...cluster.remotes.values()].flatMap(withRemotes),
    ];
    return this.#lists.flatMap((list) => withRemotes(list.cluster));
  }

  get hasUnits(): boolean {
    return [...this.#counted].some((unit) => !hasDoubt(unit, 'open-input'));
  }

  addCluster(name: string, traits?: ClusterTraits): WorkList {
    const cluster = new GrowingCluster(name, this.context.versions, traits);
    const list = new WorkList(this.context, cluster, this.#declarations);
    this.hasEntryPoint ||= cluster.hasEntryPoint && !hasDoubt(cluster, 'retired');
    this.#lists.push(list);
    return list;
  }

  /** Builds all that is on the work lists. */
  async grow(): Promise<void> {
    await startAll(
      this.#lists.filter((list) => list.hasWork),
      this.context.pause,
      (list) => list.run(),
    );
    for (const unit of flatMap(this.clusters, (cluster) => cluster.units)) {
      if (this.#counted.has(unit)) continue;
      this.#counted.add(unit);
      if (hasDoubt(unit, 'open-input')) continue;
      for (const input of unit.inputs) if (!this.#reached.has(input)) this.#reached.add(this.#real(input));
      this.#deploying.push(unit);
      if (unit.failures.some(({ at }) => this.context.overlaps(fileOf(at))) && !hasDoubt(unit.cluster, 'retired'))
        this.putBehind(filesBehindUnit(this.context.repository, unit), unit.label, unit.declaredAt);
    }
  }

  /** Records the files that `culprit` would lead to. Its failure must be reported, or they would be skipped in silence. */
  putBehind(files: Iterable<string>, culprit: string, at: Origin): void {
    const gap = { reason: `what ${culprit} leads to is not checked while it fails`, remedy: 'mend its error', at };
    for (const file of files) if (!this.behind.has(file)) this.behind.set(file, gap);
  }

  /**
   * Records a gap and answers true if a would-be root or open input lies behind a failure. It then lacks the namespace,
   * patches and values that its parent would give it, so its findings could not be trusted.
   */
  skipWithGap(file: string): boolean {
    const gap = this.behind.get(file);
    if (gap && !this.gaps.includes(gap)) this.gaps.push(gap);
    return gap !== undefined;
  }

  isReached(file: string): boolean {
    return this.#reached.has(file) || this.#reached.has(this.#real(file));
  }

  /** Whether a unit reads the file that is not a trial install and has all its values in view. */
  isDeployed(file: string): boolean {
    for (const unit of this.#deploying.splice(0))
      for (const input of deployedBy(unit)) this.#deployed.add(this.#real(input));
    return this.#deployed.has(this.#real(file));
  }

  /** Whether some cluster has this very declaration already. */
  hasBuilt(declaration: KubeObject): boolean {
    return hasSameSpec(this.#declarations.get(referenceId(declaration)), declaration);
  }

  fileOf(object: KubeObject): string {
    return this.#real(fileOf(object.origin));
  }

  #real(file: string): string {
    return this.context.repository.tree.realPath(file);
  }
}
