import { getOrMake } from '../../base/collections.ts';
import { basename, childPath, dirname, isDownloadedPath, isUnder, relativePath, resolvePath } from '../../base/path.ts';
import { nearest } from '../../base/spelling.ts';
import type { Field } from '../../model/field.ts';
import { respeltPath } from '../../model/nearest-path.ts';
import { startOf } from '../../model/origin.ts';
import { buildFailure, type DownloadUse, type Gap } from '../../model/rendered.ts';
import type { Repository } from '../../snapshot/repository.ts';
import type { RemoteGap } from '../../tools/flux/remote-bases.ts';
import { kustomizationFileIn, kustomizationFilesIn } from './kustomization.ts';
import { isRemote } from './references.ts';
import { type Downloaded, downloadOf, shownRemote } from './remote.ts';
import type { OlderKustomize } from './versions.ts';

const MAX_NESTING = 200;

/** Which files and directories of the repository a deployer does not get, as with `.sourceignore`. */
export interface FileFilter {
  /** Equal for filters that leave out the same, so that builds can be shared. */
  readonly id: string;
  /** Why the path is left out, if it is. */
  reasonFor(path: string, repository: Repository): string | undefined;
}

/** What a build has been reading. */
export interface Reads {
  readonly inputs: Set<string>;
  readonly downloads: Set<DownloadUse>;
}

/** What the deployer can see. */
interface View extends Reads {
  readonly repository: Repository;
  readonly filter?: FileFilter | undefined;
  /** Files that SOPS encrypted are decrypted before the build. */
  readonly decrypts: boolean;
  readonly version?: OlderKustomize;
  readonly isRootOnly?: boolean | undefined;
}

/** Resolves the paths that one kustomization names. */
export class Loader {
  readonly view: View;
  readonly directory: string;
  /** The directories of the kustomizations that led here, and this one. */
  readonly chain: readonly string[];
  readonly #joined = new Map<string, string | undefined>();

  constructor(view: View, directory: string, outer: readonly string[] = []) {
    this.view = view;
    this.directory = directory;
    this.chain = [...outer, directory];
  }

  /** Why the file or directory that `entry` names cannot be looked at, if it may well exist. */
  unseen(entry: Field, path = entry.text() ?? ''): Gap | RemoteGap | undefined {
    const remote = this.#remote(entry, path);
    if (remote && 'reason' in remote) return remote;
    const resolved = remote?.path ?? this.#join(path);
    const submodule = resolved && this.view.repository.emptySubmoduleOf(resolved);
    if (resolved !== undefined && !submodule && this.view.repository.kind(resolved)) return undefined;
    const gap = (reason: string, remedy: string) => ({ reason, remedy, at: entry.origin });
    if (entry.unknown) return gap(`the path ${path} is not known`, 'give its variables in .synclint.yaml');
    if (!submodule) return undefined;
    return isDownloadedPath(submodule)
      ? gap(`the submodule ${submodule} is never downloaded`, 'copy the base into the repository')
      : gap(`the submodule ${submodule} is not checked out`, 'run git submodule update --init');
  }

  /** The file or directory that `entry` names. Throws a `Failure` if the deployer would not find it. */
  resolve(entry: Field, path = entry.text() ?? ''): string {
    if (!path) throw buildFailure('this entry is empty, and should be a path', entry);
    const remote = this.#remote(entry, path);
    if (remote && 'path' in remote) return this.#use(remote, entry, shownRemote(path));
    const resolved = this.#join(path);
    if (resolved === undefined) throw buildFailure(`${path} lies outside the repository`, entry);
    if (!this.view.repository.kind(resolved)) {
      const meant = this.#nearestTo(resolved);
      const hint = meant ? `; did you mean ${relativePath(this.directory, meant)}?` : '';
      const typo = { written: path, meant: respeltPath(this.view.repository, resolved, path) };
      throw buildFailure(`${path} does not exist${hint}`, entry, typo);
    }
    this.checkNotWithheld(resolved, entry);
    if (this.view.isRootOnly) this.#checkIsBelow(resolved, entry, path);
    return resolved;
  }

  /** Follows kustomize's `RestrictionRootOnly`, which binds files and not bases. */
  #checkIsBelow(resolved: string, entry: Field, path: string): void {
    const { tree } = this.view.repository;
    if (tree.kind(resolved) !== 'file' || isUnder(tree.realPath(resolved), this.directory)) return;
    const cause = `${path} is not in or below ${this.directory}, and kustomize is run here without --load-restrictor LoadRestrictionsNone`;
    throw buildFailure(cause, entry);
  }

  /** Like `resolve`, for a file that is about to be read. */
  file(entry: Field, path = entry.text() ?? ''): string {
    const file = this.resolve(entry, path);
    if (this.view.repository.kind(file) !== 'file') throw buildFailure(`${path} is a directory, not a file`, entry);
    this.view.inputs.add(file);
    return file;
  }

  /** Its directory's kustomization. Throws a `Failure` if the deployer would find two. */
  kustomizationFile(): string | undefined {
    const { repository, filter, inputs } = this.view;
    const files = kustomizationFilesIn(repository, this.directory);
    const [file = files[0], another] = files.filter((path) => !filter?.reasonFor(path, repository));
    if (file) inputs.add(file);
    if (!another) return file;
    inputs.add(another);
    throw buildFailure(`a directory may have only one kustomization, and there is also ${file}`, startOf(another));
  }

  noteReads({ inputs, downloads }: Reads): void {
    for (const input of inputs) this.view.inputs.add(input);
    for (const download of downloads) this.view.downloads.add(download);
  }

  checkNotWithheld(path: string, entry: Field): void {
    const reason = this.view.filter?.reasonFor(path, this.view.repository);
    if (reason) throw buildFailure(`${path} is not there for the build: ${reason}`, entry);
  }

  /** The loader of a base or component. */
  enter(directory: string, entry: Field, view = this.view): Loader {
    const real = view.repository.tree.realPath(directory);
    const inner = this.chain.find((visited) => isUnder(visited, real));
    if (inner === real)
      throw buildFailure(
        `this is a cycle: ${[...this.chain.slice(this.chain.indexOf(real)), real].join(' → ')}`,
        entry,
      );
    if (inner)
      throw buildFailure(`kustomize takes it for a cycle when ${inner} includes ${real}, which holds it`, entry);
    if (this.chain.length > MAX_NESTING) {
      throw buildFailure(`kustomizations are nested deeper than the limit of ${MAX_NESTING} levels`, entry);
    }
    // The build goes on at the link's target. This records the way there, which a filter may close.
    const linked = real === directory ? undefined : kustomizationFileIn(view.repository, directory);
    if (linked) this.view.inputs.add(linked);
    return new Loader(view, real, this.chain);
  }

  #join(path: string): string | undefined {
    return getOrMake(this.#joined, path, () => (path.startsWith('/') ? undefined : resolvePath(this.directory, path)));
  }

  #remote(entry: Field, path: string): Downloaded | RemoteGap | undefined {
    const { repository } = this.view;
    return isRemote(path) && !repository.kind(this.#join(path) ?? '..')
      ? downloadOf(repository, path, entry, this.chain)
      : undefined;
  }

  #use({ path, isCloned }: Downloaded, entry: Field, url: string): string {
    const kind = this.view.repository.kind(path);
    if (!kind) {
      const meant = this.#nearestTo(path);
      throw buildFailure(
        `${path} does not exist in the repository that this names${meant ? `; did you mean ${meant}?` : ''}`,
        entry,
      );
    }
    if (isCloned && kind === 'file')
      throw buildFailure(`${path} is a file, and a remote base must be a directory`, entry);
    this.view.downloads.add({ path, at: entry.origin, url, isCloned });
    return path;
  }

  #nearestTo(path: string): string | undefined {
    const { tree } = this.view.repository;
    if (tree.kind(path)) return path;
    const parent = this.#nearestTo(dirname(path));
    const name = parent && nearest(basename(path), tree.list(parent));
    return parent && name && childPath(parent, name);
  }
}
