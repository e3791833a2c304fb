import { getOrStart } from '../base/collections.ts';
import type { Pause } from '../base/pause.ts';
import type { Comparison } from '../engine/diff/index.ts';
import { isWantedUnit } from '../engine/gaps.ts';
import { warnOfIdleOptions } from '../engine/idle-options.ts';
import { lintSession } from '../engine/lint.ts';
import type { LintOptions } from '../engine/options.ts';
import { openProject } from '../engine/project.ts';
import type { Revision } from '../engine/session.ts';
import type { GitRange } from '../host/git-range.ts';
import { warningsAbout } from '../model/base-flaws.ts';
import type { Result } from '../model/result.ts';
import type { Rule } from '../model/rule.ts';
import type { Unit, World } from '../model/world.ts';
import { buildWorld } from '../world/index.ts';
import type { WorkspaceDownloads } from './downloads.ts';
import { type Equipment, equip, type Services } from './equipment.ts';
import type { Jobs } from './jobs.ts';
import type { Snapshot } from './snapshot.ts';
import { WorkTree } from './work-tree.ts';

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
  readonly #services: Services;
  readonly #downloads: WorkspaceDownloads;
  readonly #revisions = new WeakMap<Snapshot, Promise<Revision>>();
  #workTree: WorkTree;
  /** Settles when the work tree has taken in every change so far. */
  #update: Promise<void> = Promise.resolve();

  private constructor(options: LintOptions, rules: readonly Rule[], equipment: Equipment, workTree: WorkTree) {
    this.#options = options;
    this.#rules = rules;
    this.#workTree = workTree;
    this.#jobs = equipment.jobs;
    this.#services = equipment.services;
    this.#downloads = equipment.downloads;
  }

  /** `rules` are the built-in ones. */
  static async open(options: LintOptions, rules: readonly Rule[]): Promise<Workspace> {
    const equipment = equip(options);
    return new Workspace(
      options,
      rules,
      equipment,
      await WorkTree.open(() => openProject(options, equipment.downloads)),
    );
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

  /** The sides of the change that `--base` and `--head` name. Each `id` is an `at` for `snapshot`. */
  async range(base: string, head?: string): Promise<GitRange> {
    const { rangeOf } = await import('../host/git-range.ts');
    return rangeOf(this.#workTree.snapshot.project.root, base, head);
  }

  /** The snapshot from which a lint with this `--base` judges the work tree. */
  async baseSnapshot(base: string): Promise<Snapshot> {
    const { baseOfWorkTree } = await import('../host/git-range.ts');
    const side = baseOfWorkTree(this.#workTree.snapshot.project.root, base);
    for (const warning of warningsAbout(side)) this.#options.onWarning?.(warning);
    return this.snapshot({ at: side.id });
  }

  /** All that is deployed from a snapshot, and its files with the downloads among them. */
  revision(snapshot: Snapshot, { signal }: Cancellable = {}): Promise<Revision> {
    return this.#jobs.run(signal, (pause) => this.#build(snapshot, pause));
  }

  /** All that is deployed from a snapshot. */
  async world(snapshot: Snapshot, options: Cancellable = {}): Promise<World> {
    return (await this.revision(snapshot, options)).world;
  }

  /** With a `base`, the change from it is judged too. */
  lint(snapshot: Snapshot, { base, signal }: Cancellable & { base?: Snapshot | undefined } = {}): Promise<Result> {
    return this.#jobs.run(signal, async (pause) => {
      const revisionOf = async (each: Snapshot) => this.#withSchemas(each, await this.#build(each, pause));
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

  /** What differs between the objects that two snapshots deploy, and what follows from that. */
  diff(
    snapshots: Record<'before' | 'after', Snapshot>,
    paths: readonly string[],
    { signal }: Cancellable = {},
  ): Promise<Comparison> {
    return this.#jobs.run(signal, async (pause) => {
      const { compare } = await import('../engine/diff/index.ts');
      const before = await this.#build(snapshots.before, pause);
      const after = await this.#build(snapshots.after, pause);
      warnOfIdleOptions(this.#options, [...before.world.units(), ...after.world.units()]);
      return compare(snapshots.after.project, paths, { before, after }, pause);
    });
  }

  /** Cancels all work, and removes the temporary files. */
  async close(): Promise<void> {
    await this.#jobs.close();
    this.#services.scratch.remove();
  }

  /** Only rules need schemas, so the other commands download none. */
  async #withSchemas({ project, cache }: Snapshot, revision: Revision): Promise<Revision> {
    if (!project.givenSchemas) return revision;
    const context = { ...this.#services, memory: cache.memory };
    const scope = { isWanted: project.isWanted, isWantedUnit: (unit: Unit) => isWantedUnit(project, unit) };
    return { ...revision, world: await project.givenSchemas.loadFor(context, revision.world, scope) };
  }

  /** What a build finds missing is downloaded, and may name more, so it runs again until nothing new has come. */
  #build(snapshot: Snapshot, pause: Pause): Promise<Revision> {
    return getOrStart(this.#revisions, snapshot, async () => {
      const { project, cache } = snapshot;
      const { versions, givenSchemas, overlaps, isAimedAt, config } = project;
      const findGivenSchema = givenSchemas?.find;
      const settings = { versions, findGivenSchema, overlaps, isAimedAt, variables: config.variables };
      for (let current = snapshot.withDownloads(), round = 1; ; round++) {
        const { repository } = current;
        const context = { ...this.#services, ...settings, memory: cache.memory, repository, pause };
        const world = await buildWorld(context, project.worldRequest);
        await this.#downloads.fetchWanted(round);
        current = current.withDownloads();
        if (current.repository !== repository) continue;
        cache.endBuild();
        return { repository, world };
      }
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
