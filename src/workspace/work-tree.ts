import { resolve } from 'node:path';
import { ancestors, basename } from '../base/path.ts';
import { CONFIG_FILES } from '../engine/config.ts';
import type { Project } from '../engine/project.ts';
import { isRegularFile, pathWithin, realPathOf } from '../host/disk-tree.ts';
import { QueryCache } from '../snapshot/queries.ts';
import { Snapshot } from './snapshot.ts';

/** What these hold decides which files count, or how they are read. */
export const SETTINGS_FILES = [...CONFIG_FILES, '.gitignore'];

/** The files on disk, as of the last change that the workspace was told of. */
export class WorkTree {
  readonly snapshot: Snapshot;
  readonly #open: () => Promise<Project>;
  /** How many changes came before it. */
  readonly #version: number;
  /** For each path, the version that its last change led to. All versions share it. */
  readonly #changedIn: Map<string, number>;

  private constructor(open: () => Promise<Project>, snapshot: Snapshot, previous?: WorkTree) {
    this.#open = open;
    this.snapshot = snapshot;
    this.#version = previous ? previous.#version + 1 : 0;
    this.#changedIn = previous ? previous.#changedIn : new Map();
  }

  static async open(open: () => Promise<Project>): Promise<WorkTree> {
    const project = await open();
    return new WorkTree(open, new Snapshot(project, project.checkout, new QueryCache()));
  }

  /** The work tree once these paths have changed; with none, any. Other files are not read again. */
  async after(changed: readonly string[] | undefined): Promise<WorkTree> {
    const { tree } = this.snapshot.project.checkout;
    // A file outside the repository may be anything that the options name, so it counts as a change to everything.
    const paths = changed?.map((path) => this.#treePath(path) ?? '.') ?? ['.'];
    // An editor may name a file by a link to it.
    const stale = new Set([...paths, ...paths.map(tree.realPath)]);
    for (const path of stale) this.#changedIn.set(path, this.#version + 1);
    const snapshot = paths.every((path) => this.#isOnlyEdited(path))
      ? this.#edited(stale)
      : await this.#reopened(stale);
    return new WorkTree(this.#open, snapshot, this);
  }

  /** A revision reads the files that it shares with the work tree from disk, until they change there. */
  at(revision: string): Promise<Snapshot> {
    const hasChanged = (path: string) => (this.#changedIn.get(path) ?? 0) > this.#version;
    return this.snapshot.at(
      revision,
      (file) => this.#changedIn.size > 0 && [file, ...ancestors(file)].some(hasChanged),
    );
  }

  /** Unsaved text by its path in the tree. That of a file outside the repository is left out. */
  inTree(overlay: ReadonlyMap<string, string | Uint8Array>): Map<string, Buffer> {
    return new Map(
      [...overlay].flatMap(([name, content]) => {
        const path = this.#treePath(name);
        return path === undefined ? [] : [[path, Buffer.from(content)]];
      }),
    );
  }

  #edited(stale: ReadonlySet<string>): Snapshot {
    const { project, cache, files } = this.snapshot;
    return new Snapshot(
      project,
      project.checkout,
      cache,
      files.contents.without((file) => stale.has(file)),
    );
  }

  async #reopened(stale: ReadonlySet<string>): Promise<Snapshot> {
    const { project: old, cache, files } = this.snapshot;
    const project = await this.#open();
    const { checkout } = project;
    // A query's result is kept by what it read of the files, so other settings need a new cache.
    if (settingsOf(project) !== settingsOf(old)) return new Snapshot(project, checkout, new QueryCache(cache.memory));
    const isStale = (file: string) => !old.isOwn(file) || [file, ...ancestors(file)].some((path) => stale.has(path));
    return new Snapshot(project, checkout, cache, files.contents.without(isStale, checkout.tree));
  }

  #treePath(name: string): string | undefined {
    const { cwd, root } = this.snapshot.project;
    return pathWithin(root, realPathOf(resolve(cwd, name)));
  }

  /** It was a plain file and still is, so the list of files stands and Git need not be asked again. */
  #isOnlyEdited(path: string): boolean {
    const { root, checkout, allFiles, configFile, schemas } = this.snapshot.project;
    const onDisk = resolve(root, path);
    const isSetting =
      SETTINGS_FILES.includes(basename(path)) ||
      onDisk === configFile ||
      schemas.some((location) => 'path' in location && pathWithin(location.path, onDisk) !== undefined);
    return !isSetting && allFiles.includes(path) && checkout.tree.realPath(path) === path && isRegularFile(onDisk);
  }
}

const settingsOf = ({ root, versions }: Project): string => JSON.stringify([root, versions]);
