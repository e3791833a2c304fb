import { getOrMake, groupBy } from '../base/collections.ts';
import { ancestors, dirname, resolvePath } from '../base/path.ts';
import { isKustomizationFile } from '../kube/kustomization-files.ts';
import { startOf } from '../model/origin.ts';
import type { Listing, OverlayView } from '../model/overlays.ts';
import type { Rendered } from '../model/rendered.ts';
import type { RenderContext } from '../render/context.ts';
import { buildKustomization, kustomizationFileIn } from '../render/kustomize/index.ts';
import { listingsOf } from '../render/kustomize/references.ts';
import type { Repository } from '../snapshot/repository.ts';
import { isolateRender } from './isolate.ts';

/** Which kustomization lists what. It holds no repository, so it serves every snapshot with the same kustomizations. */
class Overlays implements OverlayView {
  readonly directories: readonly string[];
  readonly #kustomizations: ReadonlyMap<string, Kustomization>;
  readonly #includedBy: ReadonlyMap<string, readonly Listing[]>;
  readonly #commented: ReadonlySet<string>;
  readonly #closures = new Map<string, ReadonlySet<string>>();
  readonly #targets = new Map<string, ReadonlySet<string>>();
  #below: ReadonlyMap<string, readonly { directory: string }[]> | undefined;

  constructor(kustomizations: ReadonlyMap<string, Kustomization>) {
    const all = [...kustomizations.values()];
    this.directories = [...kustomizations.keys()];
    this.#kustomizations = kustomizations;
    this.#includedBy = groupBy(
      all.flatMap(({ listings }) => listings),
      ({ path }) => path,
    );
    this.#commented = new Set(all.flatMap(({ commentedOut }) => commentedOut));
  }

  has(directory: string): boolean {
    return this.#kustomizations.has(directory);
  }

  fileIn(directory: string): string | undefined {
    return this.#kustomizations.get(directory)?.file;
  }

  listingsIn(directory: string): readonly Listing[] {
    return this.#kustomizations.get(directory)?.listings ?? [];
  }

  listingsOf(path: string): readonly Listing[] {
    return this.#includedBy.get(path) ?? [];
  }

  isIncluded(path: string): boolean {
    return this.#includedBy.has(path);
  }

  /** Whether the file is a patch or the input of a generator. */
  isFragment(file: string): boolean {
    return this.isIncluded(file) && this.listingsOf(file).every(({ role }) => role !== 'resource');
  }

  /** The outermost kustomizations that include `path`. Components are left out, since they cannot be built alone. */
  outermost(path: string): string[] {
    const reaching = this.#reaching(path);
    const tops = [...reaching].filter((directory) => !this.isIncluded(directory));
    // If none is outermost, they include each other in a cycle, and building any one of them reports that.
    return (tops.length ? tops : [...reaching].sort().slice(0, 1)).filter((top) => !this.isComponent(top)).sort();
  }

  /** The paths at which a deployer could be pointed so that it would probably read `path`. */
  targetsReaching(path: string): ReadonlySet<string> {
    return getOrMake(this.#targets, path, () => {
      const kustomizations = [...this.#reaching(path)];
      // Pointed at a directory without a kustomization, a deployer may read everything below it.
      const holders = [path, ...kustomizations].flatMap((each) => [each, ...ancestors(each)]);
      return new Set([...kustomizations, ...holders.filter((holder) => !this.has(holder))]);
    });
  }

  closureOf(target: string): ReadonlySet<string> {
    return getOrMake(this.#closures, target, () => {
      const closure = new Set(this.has(target) ? [target] : this.#directoriesBelow(target));
      for (const path of closure) for (const listing of this.listingsIn(path)) closure.add(listing.path);
      return closure;
    });
  }

  isCommentedOut(path: string): boolean {
    return this.#commented.has(path) && !this.isIncluded(path);
  }

  isComponent(directory: string): boolean {
    return this.#kustomizations.get(directory)?.isComponent ?? false;
  }

  /** The kustomizations whose build reads `path`. */
  #reaching(path: string): Set<string> {
    const reaching = new Set(this.has(path) ? [path] : this.listingsOf(path).map(({ by }) => by));
    for (const directory of reaching) for (const { by } of this.listingsOf(directory)) reaching.add(by);
    return reaching;
  }

  #directoriesBelow(path: string): string[] {
    this.#below ??= groupBy(
      this.directories.flatMap((directory) => [...ancestors(directory)].map((holder) => ({ holder, directory }))),
      ({ holder }) => holder,
    );
    return (this.#below.get(path) ?? []).map(({ directory }) => directory);
  }
}

interface Kustomization {
  readonly file: string | undefined;
  readonly listings: readonly Listing[];
  readonly commentedOut: readonly string[];
  readonly isComponent: boolean;
}

/** People also give a kustomization's file name to the manifest of a Flux Kustomization. */
const FLUX_MANIFEST = /^apiVersion:\s*["']?kustomize\.toolkit\./m;

export const overlaysOf = (repository: Repository): Overlays =>
  repository.query('overlays', (read) => {
    const files = read.files.filter((file) => isKustomizationFile(file) && !read.mentions(file, FLUX_MANIFEST));
    const directories = [...new Set(files.map(dirname))];
    return new Overlays(new Map(directories.map((directory) => [directory, kustomizationIn(read, directory)])));
  });

const kustomizationIn = (repository: Repository, directory: string): Kustomization =>
  repository.query(`overlay ${directory}`, (read) => {
    const file = kustomizationFileIn(read, directory);
    const text = (file && read.textOf(file)) ?? '';
    const comments = file && text.includes('#') ? read.comments(file) : [];
    return {
      file,
      listings: listingsOf(read, directory).map((listing) => ({ ...listing, path: read.tree.realPath(listing.path) })),
      commentedOut: comments.flatMap((comment) => {
        const entry = /^[#\s]*(?:-\s+["']?|(?=\.\/\w))([^\s"']+)/.exec(comment.string() ?? '')?.[1];
        return (entry && resolvePath(directory, entry)) ?? [];
      }),
      isComponent: /^kind:\s*["']?Component\b/m.test(text),
    };
  });

/** Builds a kustomization that no deployer asks for, with the most lenient settings that any deployer has. */
export function buildOverlay(context: RenderContext, directory: string): Promise<Rendered> {
  return context.repository.query(`overlay build ${directory}`, (repository) => {
    const at = startOf(kustomizationFileIn(repository, directory) ?? directory);
    return isolateRender(`kustomization ${directory}`, at, () =>
      buildKustomization({ ...context, repository }, { directory, at, inflatesCharts: true }),
    );
  });
}
