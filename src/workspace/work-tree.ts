import { resolve } from 'node:path';
import { basename, isUnder } from '../base/path.ts';
import { CONFIG_FILES } from '../engine/config.ts';
import type { LintOptions } from '../engine/options.ts';
import { openProject, type Project } from '../engine/project.ts';
import { isRegularFile, pathWithin, realPathOf } from '../host/disk-tree.ts';
import { QueryCache } from '../snapshot/queries.ts';
import { Snapshot } from './snapshot.ts';

/** What these hold decides which files count, or how they are read. */
const SETTINGS_FILES = [...CONFIG_FILES, '.gitignore'];

/** The files on disk, as of the last change that the workspace was told of. */
export class WorkTree {
  readonly snapshot: Snapshot;
  readonly #options: LintOptions;

  private constructor(options: LintOptions, snapshot: Snapshot) {
    this.#options = options;
    this.snapshot = snapshot;
  }

  static async open(options: LintOptions): Promise<WorkTree> {
    const project = await openProject(options);
    return new WorkTree(options, new Snapshot(project, project.checkout, new QueryCache()));
  }

  /** The work tree once these paths have changed; with none, any. Other files are not read again. */
  async after(changed: readonly string[] | undefined): Promise<WorkTree> {
    const { project: old, cache, files } = this.snapshot;
    const inside = changed?.map((path) => this.#treePath(path));
    const edited = inside?.filter((path) => path !== undefined && this.#isOnlyEdited(path));
    if (inside && edited?.length === inside.length) {
      const stale = new Set(edited);
      const contents = files.contents.without((file) => stale.has(file));
      return new WorkTree(this.#options, new Snapshot(old, old.checkout, cache, contents));
    }

    const project = await openProject(this.#options);
    const { checkout } = project;
    // Results are kept by what they read of the files, so other settings need a new cache.
    if (settingsOf(project) !== settingsOf(old))
      return new WorkTree(this.#options, new Snapshot(project, checkout, new QueryCache()));
    // Contents are filed under real paths, and an editor may name a file by a link to it.
    const stale = inside?.flatMap((path) => (path === undefined ? '.' : [path, old.checkout.tree.realPath(path)])) ?? [
      '.',
    ];
    const isStale = (file: string) => !old.isOwn(file) || stale.some((path) => isUnder(file, path));
    const contents = files.contents.without(isStale, checkout.tree);
    return new WorkTree(this.#options, new Snapshot(project, checkout, cache, contents));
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

  #treePath(name: string): string | undefined {
    const { cwd, root } = this.snapshot.project;
    return pathWithin(root, realPathOf(resolve(cwd, name)));
  }

  /** It was a plain file and still is, so the list of files stands and Git need not be asked again. */
  #isOnlyEdited(path: string): boolean {
    const { root, checkout, configFile, schemas } = this.snapshot.project;
    const onDisk = resolve(root, path);
    const isSetting =
      SETTINGS_FILES.includes(basename(path)) ||
      onDisk === configFile ||
      schemas.some((directory) => pathWithin(directory.path, onDisk) !== undefined);
    return (
      !isSetting &&
      checkout.tree.kind(path) === 'file' &&
      checkout.tree.realPath(path) === path &&
      isRegularFile(onDisk)
    );
  }
}

const settingsOf = ({ root, versions }: Project): string => JSON.stringify([root, versions]);
