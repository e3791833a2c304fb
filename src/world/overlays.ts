import { getOrMake, groupBy, memoize } from '../base/collections.ts';
import { dirname, isUnder, resolvePath } from '../base/path.ts';
import { isKustomizationFile } from '../kube/kustomization-files.ts';
import { startOf } from '../model/origin.ts';
import type { Listing, OverlayView } from '../model/overlays.ts';
import type { Rendered } from '../model/rendered.ts';
import type { RenderContext } from '../render/context.ts';
import { buildKustomization, kustomizationFileIn } from '../render/kustomize/index.ts';
import { listingsOf } from '../render/kustomize/references.ts';
import type { Repository } from '../snapshot/repository.ts';
import { isolateRender } from './isolate.ts';

class Overlays implements OverlayView {
  readonly directories: readonly string[];
  readonly #repository: Repository;
  readonly #includes = new Map<string, readonly Listing[]>();
  readonly #includedBy: ReadonlyMap<string, readonly Listing[]>;
  readonly #closures = new Map<string, ReadonlySet<string>>();
  #commented: ReadonlySet<string> | undefined;

  constructor(repository: Repository) {
    this.#repository = repository;
    const files = repository.files.filter((file) => isKustomizationFile(file) && !this.#isOtherKind(file));
    this.directories = [...new Set(files.map(dirname))];
    const real = (listing: Listing) => ({ ...listing, path: repository.tree.realPath(listing.path) });
    for (const directory of this.directories)
      this.#includes.set(directory, listingsOf(repository, directory).map(real));
    this.#includedBy = groupBy([...this.#includes.values()].flat(), ({ path }) => path);
  }

  fileIn(directory: string): string | undefined {
    return this.#includes.has(directory) ? kustomizationFileIn(this.#repository, directory) : undefined;
  }

  listingsIn(directory: string): readonly Listing[] {
    return this.#includes.get(directory) ?? [];
  }

  listingsOf(path: string): readonly Listing[] {
    return this.#includedBy.get(path) ?? [];
  }

  isIncluded(path: string): boolean {
    return this.#includedBy.has(path);
  }

  /** A patch, or the input of a generator. */
  isFragment(file: string): boolean {
    return this.isIncluded(file) && this.listingsOf(file).every(({ role }) => role !== 'resource');
  }

  /** The kustomizations that reach `path` and that none includes. A component cannot stand alone. */
  outermost(path: string): string[] {
    const reaching = new Set(this.#includes.has(path) ? [path] : this.listingsOf(path).map(({ by }) => by));
    for (const directory of reaching) for (const { by } of this.listingsOf(directory)) reaching.add(by);
    const tops = [...reaching].filter((directory) => !this.isIncluded(directory));
    // With no top there is a cycle, and building any member reports it.
    return (tops.length ? tops : [...reaching].sort().slice(0, 1)).filter((top) => !this.isComponent(top)).sort();
  }

  /** Whether a deployer that is pointed at `target` would probably read `path`. */
  reaches(target: string, path: string): boolean {
    if (!this.#includes.has(target) && isUnder(path, target)) return true;
    return this.closureOf(target).has(path);
  }

  closureOf(target: string): ReadonlySet<string> {
    return getOrMake(this.#closures, target, () => this.#closure(target));
  }

  isCommentedOut(path: string): boolean {
    this.#commented ??= new Set(this.directories.flatMap((directory) => this.#commentedIn(directory)));
    return this.#commented.has(path) && !this.isIncluded(path);
  }

  #commentedIn(directory: string): string[] {
    const file = kustomizationFileIn(this.#repository, directory);
    const comments = file && this.#repository.textOf(file)?.includes('#') ? this.#repository.comments(file) : [];
    return comments.flatMap((comment) => {
      const entry = /^[#\s]*(?:-\s+["']?|(?=\.\/\w))([^\s"']+)/.exec(comment.string() ?? '')?.[1];
      return (entry && resolvePath(directory, entry)) ?? [];
    });
  }

  #closure(target: string): ReadonlySet<string> {
    const starts = this.#includes.has(target) ? [target] : this.directories.filter((path) => isUnder(path, target));
    const closure = new Set(starts);
    for (const path of closure) for (const listing of this.listingsIn(path)) closure.add(listing.path);
    return closure;
  }

  isComponent(directory: string): boolean {
    const file = kustomizationFileIn(this.#repository, directory);
    return file !== undefined && /^kind:\s*["']?Component\b/m.test(this.#repository.textOf(file) ?? '');
  }

  /** People also give this name to the manifest of a Flux Kustomization. */
  #isOtherKind(file: string): boolean {
    return /^apiVersion:\s*["']?kustomize\.toolkit\./m.test(this.#repository.textOf(file) ?? '');
  }
}

export const overlaysOf = memoize((repository: Repository) => new Overlays(repository));

/** Builds a kustomization that no deployer asks for, as permissively as any would. */
export function buildOverlay(context: RenderContext, directory: string): Promise<Rendered> {
  const at = startOf(kustomizationFileIn(context.repository, directory) ?? directory);
  return isolateRender(`kustomization ${directory}`, at, () =>
    buildKustomization(context, { directory, at, inflatesCharts: true }),
  );
}
