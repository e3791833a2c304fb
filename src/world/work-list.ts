import { isDeepStrictEqual } from 'node:util';
import { getOrMake, groupBy, memoize } from '../base/collections.ts';
import { startAll } from '../base/pause.ts';
import type { Controller, DeployContext, Placement } from '../deployers/deployer.ts';
import { controllerOf } from '../deployers/index.ts';
import { type KubeObject, type Reference, referenceId } from '../model/object.ts';
import { anything } from '../model/rendered.ts';
import type { Unit } from '../model/world.ts';
import type { Repository } from '../snapshot/repository.ts';
import { GrowingCluster, isCopyOf } from './cluster.ts';
import { isolateAll } from './isolate.ts';

/** A chart can declare an Application that renders the chart again under a new name. */
const MAX_DEPTH = 32;
const MAX_DECLARATIONS = 20_000;

interface Task {
  readonly declaration: KubeObject;
  readonly controller: Controller;
  readonly cluster: GrowingCluster;
  readonly parent: Unit | undefined;
  /** The declarations that led here, the root first. */
  readonly lineage: readonly KubeObject[];
  readonly entryPoint: boolean;
}

const idOf = memoize((declaration: KubeObject) => referenceId(declaration));

export const hasSameSpec = (others: readonly KubeObject[] | undefined, declaration: KubeObject): boolean =>
  others?.some((other) => isDeepStrictEqual(other.at('spec').value, declaration.at('spec').value)) ?? false;

const declarationsAmong = memoize((objects: readonly KubeObject[]) => objects.filter(controllerOf));

export function placementIn(cluster: GrowingCluster, parent?: Unit, entryPoint = false): Placement {
  return { cluster, parent, entryPoint, remote: (key) => cluster.remote(key), addGap: (gap) => cluster.gaps.push(gap) };
}

/** Grows one cluster: a declaration becomes units, and the declarations among their objects go back on the list. */
export class WorkList {
  readonly cluster: GrowingCluster;
  readonly #context: DeployContext;
  readonly #declarations: Map<string, KubeObject[]>;
  readonly #seen = new Map<string, KubeObject[]>();
  readonly #abandoned = new Set<string>();
  #tasks: Task[] = [];

  /** `declarations` is shared by all lists, and each adds those of its own cluster. */
  constructor(context: DeployContext, cluster: GrowingCluster, declarations: Map<string, KubeObject[]>) {
    this.#declarations = declarations;
    this.#context = context;
    this.cluster = cluster;
  }

  addRoot(declaration: KubeObject, entryPoint = false): void {
    this.#enqueue(declaration, { cluster: this.cluster, parent: undefined, lineage: [], entryPoint });
  }

  /** Adds a unit that no object declares. */
  addUnit(unit: Unit): void {
    this.#admit(unit, this.cluster, []);
  }

  get hasWork(): boolean {
    return this.#tasks.length > 0;
  }

  async run(): Promise<void> {
    while (this.#tasks.length) {
      const needs = this.#tasks.map((task) => this.#unmetNeeds(task));
      const ready = this.#tasks.filter((_, index) => !needs[index]?.length);
      this.#tasks = this.#tasks.filter((_, index) => needs[index]?.length);
      if (!ready.length) this.#abandon(needs.flat());
      const built = await startAll(ready, this.#context.pause, async (task) => ({
        task,
        units: await this.#build(task),
      }));
      for (const { task, units } of built) {
        for (const unit of units) this.#admit(unit, task.cluster, [...task.lineage, task.declaration]);
      }
    }
  }

  #build({ controller, declaration, cluster, parent, entryPoint }: Task): Promise<Unit[]> {
    return isolateAll(declaration.title, declaration.origin, cluster.gaps, () =>
      controller.build(this.#context, declaration, placementIn(cluster, parent, entryPoint)),
    );
  }

  #admit(unit: Unit, home: GrowingCluster, lineage: readonly KubeObject[]): void {
    const cluster = unit.cluster instanceof GrowingCluster ? unit.cluster : home;
    home.declare(unit, lineage.at(-1));
    cluster.receive(unit);
    for (const object of declarationsAmong(unit.objects)) {
      if (unit.treatment(object).role === 'skipped') continue;
      this.#enqueue(object, { cluster, parent: unit, lineage, entryPoint: false });
    }
  }

  #enqueue(declaration: KubeObject, place: Omit<Task, 'declaration' | 'controller'>): void {
    const { cluster, lineage, parent, entryPoint } = place;
    const controller = controllerOf(declaration);
    if (!controller || (lineage.length && this.#isOwnAncestor(declaration, place))) return;
    const id = idOf(declaration);
    // Two different definitions of one name are both built, so that a rule can compare them.
    const twins = getOrMake(this.#seen, cluster === this.cluster ? id : `${cluster.name}\0${id}`, () => []);
    if (hasSameSpec(twins, declaration)) return;
    twins.push(declaration);
    if (cluster === this.cluster) getOrMake(this.#declarations, id, () => []).push(declaration);
    if (lineage.length < MAX_DEPTH && this.#seen.size < MAX_DECLARATIONS) {
      this.#tasks.push({ declaration, controller, cluster, parent, lineage, entryPoint });
    } else {
      cluster.gaps.push({
        reason: `Kustomizations or Applications are nested past the limit of ${MAX_DEPTH} levels or 20,000 declarations`,
        remedy: 'look for one that declares itself under a new name',
        at: declaration.origin,
        hides: anything,
      });
    }
  }

  /** A root that manages itself, or a cycle. In a remote cluster the same name is another object. */
  #isOwnAncestor(declaration: KubeObject, { cluster, lineage }: Pick<Task, 'cluster' | 'lineage'>): boolean {
    const isSame = (ancestor: KubeObject) =>
      ancestor.is(declaration.group, declaration.kind) && isCopyOf(ancestor, declaration);
    return lineage.some(isSame) && cluster.declaredBy(declaration).length > 0;
  }

  #unmetNeeds({ controller, declaration, cluster }: Task): Partial<Reference>[] {
    return controller.needs(declaration, cluster).filter((need) => {
      const { group = '', kind = '', namespace, name } = need;
      const isThere = name !== undefined && cluster.find({ group, kind, namespace, name }).is === 'found';
      return !isThere && !this.#abandoned.has(referenceId(need));
    });
  }

  /**
   * Every task waits. Stop waiting for what the repository never spells out; failing that, for what most tasks want;
   * and only then for what has asked to go last.
   */
  #abandon(unmet: readonly Partial<Reference>[]): void {
    const needs = [...groupBy(unmet, referenceId).values()];
    const named = needs.filter(([need]) => need.name !== undefined).sort((a, b) => b.length - a.length);
    const hopeless = named.filter(([need]) => !isSpeltOut(this.#context.repository, need));
    const chosen = hopeless.length ? hopeless : named.length ? named.slice(0, 1) : needs;
    for (const [need] of chosen) this.#abandoned.add(referenceId(need));
  }
}

/** Whether some file writes or generates an object of that kind and holds its name. */
function isSpeltOut(repository: Repository, { kind = '', name = '' }: Partial<Reference>): boolean {
  const maker = new RegExp(`^kind:\\s*["']?${kind.replace(/\W/g, '.')}\\b|^(configMap|secret)Generator:`, 'm');
  return repository.mentioning(maker).some((file) => repository.text(file).includes(name));
}
