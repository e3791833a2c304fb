import { compareText } from '../base/collections.ts';
import type { Project } from '../engine/project.ts';
import { memoryTree } from '../host/tree.ts';
import { Contents } from '../snapshot/content.ts';
import { withDownloadedCharts } from '../snapshot/downloaded-charts.ts';
import { type Checkout, Files } from '../snapshot/files.ts';
import { Queries, type QueryCache } from '../snapshot/queries.ts';
import { Repository } from '../snapshot/repository.ts';
import { isIgnoredByGit } from '../tools/git/ignore.ts';

/** One state of a project's files, with the configuration that it is read under. It never changes. */
export class Snapshot {
  readonly project: Project;
  readonly files: Files;
  readonly cache: QueryCache;
  readonly repository: Repository;
  /** Of the downloads, when it was made. */
  readonly #version: number | undefined;

  constructor(project: Project, checkout: Checkout, cache: QueryCache, contents?: Contents) {
    this.project = project;
    this.files = new Files(checkout, contents ?? new Contents(checkout.tree, cache.contents));
    this.cache = cache;
    this.#version = checkout.downloads?.version;
    this.repository = new Repository(new Queries(this.files, cache));
  }

  /** The same with all that has been downloaded since it was made. If nothing has, it is this very one. */
  withDownloads(): Snapshot {
    const { checkout, contents } = this.files;
    return this.#version === checkout.downloads?.version
      ? this
      : new Snapshot(this.project, checkout, this.cache, contents);
  }

  /** The same with other bytes in some files, which need not exist. */
  with(edits: ReadonlyMap<string, Buffer>): Snapshot {
    const { project, cache } = this;
    const { checkout, contents } = this.files;
    const added = [...edits.keys()].filter((file) => checkout.tree.kind(file) === undefined);
    if (!added.length) return new Snapshot(project, checkout, cache, contents.with(edits));
    const tree = memoryTree(new Map(added.map((file) => [file, Buffer.alloc(0)])), checkout.tree);
    const listed = added.filter((file) => !isIgnoredByGit(this.repository, file));
    const files = [...checkout.files, ...listed.filter((file) => !project.isExcluded(file))].sort(compareText);
    const git = checkout.git && { ...checkout.git, untracked: [...checkout.git.untracked, ...listed] };
    return new Snapshot(project, { ...checkout, tree, files, git }, cache, contents.with(edits, tree));
  }

  /** The same project at a Git revision. */
  async at(revision: string, isEditedLater: (file: string) => boolean): Promise<Snapshot> {
    const { project, repository, cache } = this;
    const { openRevision } = await import('../host/git-revision.ts');
    const { tree, files } = openRevision(project.root, revision, repository.tree, isEditedLater);
    // A file that has since been deleted was tracked then.
    const git = repository.git && { ...repository.git, tracked: new Set([...repository.git.tracked, ...files]) };
    const checkout = {
      ...project.checkout,
      tree: project.withMounts(withDownloadedCharts(tree, repository)),
      files: files.filter((file) => !project.isExcluded(file)),
      git,
    };
    return new Snapshot(project, checkout, cache);
  }
}
