import { join } from 'node:path';
import { getOrStart } from '../base/collections.ts';
import type { Pause } from '../base/pause.ts';
import type { DeployContext } from '../deployers/deployer.ts';
import { lintSession } from '../engine/lint.ts';
import type { LintOptions } from '../engine/options.ts';
import { cacheDirectory, diskCache, noCache } from '../host/cache.ts';
import { networkAccess } from '../host/network/access.ts';
import { Scratch } from '../host/scratch.ts';
import type { Result } from '../model/result.ts';
import type { Rule } from '../model/rule.ts';
import type { World } from '../model/world.ts';
import { buildWorld } from '../world/index.ts';
import { Jobs } from './jobs.ts';
import type { Snapshot } from './snapshot.ts';
import { WorkTree } from './work-tree.ts';

/** Each edit of a large file of CRDs adds an entry. Downloads are kept for good, since a run without `--fetch` cannot replace one. */
const CACHE_KEPT_DAYS = 30;

export interface SnapshotRequest {
  /** A Git revision, in place of the work tree. */
  readonly at?: string | undefined;
  /** Unsaved text, by the path of its file. */
  readonly overlay?: ReadonlyMap<string, string | Uint8Array> | undefined;
}

export interface Cancellable {
  /** When it aborts, the work stops soon and rejects with its reason. What was finished stays in the caches. */
  readonly signal?: AbortSignal | undefined;
}

/**
 * The owner of a project's inputs, caches and temporary files. The command opens one for a run, and an editor keeps
 * one open. Paths are absolute, or relative to the `cwd` of its options.
 */
export class Workspace {
  readonly #options: LintOptions;
  readonly #rules: readonly Rule[];
  readonly #jobs: Jobs;
  readonly #services: Pick<
    DeployContext,
    'cache' | 'downloads' | 'scratch' | 'network' | 'renderer' | 'run' | 'runInTurn'
  >;
  readonly #worlds = new WeakMap<Snapshot, Promise<World>>();
  #workTree: WorkTree;
  /** Settles when the work tree has taken in every change so far. */
  #update: Promise<void> = Promise.resolve();

  private constructor(options: LintOptions, rules: readonly Rule[], workTree: WorkTree) {
    const jobs = new Jobs(options.onProgress);
    this.#options = options;
    this.#rules = rules;
    this.#workTree = workTree;
    this.#jobs = jobs;
    this.#services = {
      cache: options.cache === false ? noCache : diskCache(join(cacheDirectory(), 'renders'), CACHE_KEPT_DAYS),
      downloads: diskCache(join(cacheDirectory(), 'charts')),
      scratch: new Scratch(),
      network: networkAccess(options, process.env),
      renderer: options.renderer,
      run: (work) => jobs.runSlow(work),
      runInTurn: (work) => jobs.runInTurn(work),
    };
  }

  /** `rules` are the built-in ones. */
  static async open(options: LintOptions, rules: readonly Rule[]): Promise<Workspace> {
    return new Workspace(options, rules, await WorkTree.open(options));
  }

  /** Says that these files or directories have changed on disk. With no list, any may have. */
  changed(paths?: readonly string[]): void {
    const advance = async (stale: readonly string[] | undefined) => {
      this.#workTree = await this.#workTree.after(stale);
    };
    // An update fails when the configuration is broken. It then took in nothing, so the next one reads everything.
    this.#update = this.#update.then(
      () => advance(paths),
      () => advance(undefined),
    );
    this.#update.catch(() => {});
  }

  async snapshot({ at, overlay }: SnapshotRequest = {}): Promise<Snapshot> {
    await this.#update;
    const workTree = this.#workTree;
    const saved = at === undefined ? workTree.snapshot : await workTree.at(at);
    return overlay?.size ? saved.with(workTree.inTree(overlay)) : saved;
  }

  /** All that is deployed from a snapshot. */
  world(snapshot: Snapshot, { signal }: Cancellable = {}): Promise<World> {
    return this.#jobs.run(signal, (pause) => this.#build(snapshot, pause));
  }

  /** With a `base`, the change from it is judged too. */
  lint(snapshot: Snapshot, { base, signal }: Cancellable & { base?: Snapshot | undefined } = {}): Promise<Result> {
    return this.#jobs.run(signal, async (pause) => {
      const revisionOf = async (each: Snapshot) => ({
        repository: each.repository,
        world: await this.#build(each, pause),
      });
      const result = await lintSession(this.#rules, {
        project: snapshot.project,
        options: this.#options,
        repository: snapshot.repository,
        pause,
        build: (edits) => revisionOf(edits ? snapshot.with(edits) : snapshot),
        buildBase: base && (() => revisionOf(base)),
      });
      if (result.summary.fixed) this.changed();
      return result;
    });
  }

  /** Cancels all work, and removes the temporary files. */
  async close(): Promise<void> {
    await this.#jobs.close();
    this.#services.scratch.remove();
  }

  #build(snapshot: Snapshot, pause: Pause): Promise<World> {
    return getOrStart(this.#worlds, snapshot, async () => {
      const { project, repository, cache } = snapshot;
      const { versions, findGivenSchema, overlaps, isAimedAt, config } = project;
      const settings = { versions, findGivenSchema, overlaps, isAimedAt, variables: config.variables };
      const context = { ...this.#services, ...settings, memory: cache.memory, repository, pause };
      const world = await buildWorld(context, project.worldRequest);
      cache.endBuild();
      return world;
    });
  }
}

/** Opens a workspace, does the work, and closes it however that ends. */
export async function withWorkspace<T>(
  options: LintOptions,
  rules: readonly Rule[],
  work: (workspace: Workspace) => Promise<T>,
): Promise<T> {
  const workspace = await Workspace.open(options, rules);
  try {
    return await work(workspace);
  } finally {
    await workspace.close();
  }
}
