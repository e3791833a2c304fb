/** Which kustomizations are in use, and which units build them. */

import { getOrMake, memoize } from '../../base/collections.ts';
import { globMatcher, PATHSPEC } from '../../base/glob.ts';
import { dirname, isYamlFile, resolvePath } from '../../base/path.ts';
import { isKustomizationFile } from '../../kube/kustomization-files.ts';
import { hasDoubt } from '../../model/doubt.ts';
import type { OverlayView } from '../../model/overlays.ts';
import { replaceUnknowns } from '../../model/unknown.ts';
import type { Unit, World } from '../../model/world.ts';

export class Usage {
  readonly overlays: OverlayView;
  /** The directories of the kustomizations in use. */
  readonly directories: ReadonlySet<string>;
  readonly #world: World;
  readonly #builders = new Map<string, Unit[]>();
  #targets: readonly ((directory: string) => boolean)[] | undefined;

  constructor(world: World) {
    this.#world = world;
    this.overlays = world.overlays();
    // Beside real deployers, a kustomization that is open input is not known to be in use.
    const hasDeployer = world.units('flux', 'argo').length > 0;
    for (const unit of world.units().filter((unit) => !hasDoubt(unit, 'open-input') || !hasDeployer))
      for (const directory of directoriesOf(unit)) getOrMake(this.#builders, directory, () => []).push(unit);
    // An overlay of roots is applied by hand, and its cluster bears its name.
    const roots = world.clusters.filter(
      (cluster) => !hasDoubt(cluster, 'retired') && cluster.units.some((unit) => !hasDoubt(unit, 'open-input')),
    );
    const used = new Set([...this.#builders.keys(), ...roots.map(({ name }) => name.replace(/#.*/, ''))]);
    // A build that fails, or that a plugin runs, does not show all that it would read.
    for (const directory of used) for (const { path } of this.overlays.listingsIn(directory)) used.add(path);
    this.directories = new Set(this.overlays.directories.filter((directory) => used.has(directory)));
  }

  buildersOf(directory: string): readonly Unit[] {
    return this.#builders.get(directory) ?? [];
  }

  /** Whether some declaration has this path, or would with the right value for what is unknown in it. */
  mayBeTarget(directory: string): boolean {
    this.#targets ??= [...new Set(this.#world.units().flatMap(pathsOf))].map((path) =>
      globMatcher(replaceUnknowns(path, '*'), PATHSPEC),
    );
    return this.#targets.some((matches) => matches(directory));
  }
}

export const usageOf = memoize((world: World) => new Usage(world));

/** The YAML files that no unit reads, or would read but for a failure. */
export const unreachedIn = memoize((world: World): readonly string[] =>
  world.repository.files.filter(
    (file) => isYamlFile(file) && !world.isReached(file) && !world.behindFailures.has(file),
  ),
);

export const kustomizationsAmong = memoize((files: readonly string[]): readonly string[] =>
  files.filter(isKustomizationFile),
);

const overlaysAmong = memoize((files: readonly string[]) => [...new Set(kustomizationsAmong(files).map(dirname))]);

function directoriesOf(unit: Unit): Iterable<string> {
  const built = overlaysAmong(unit.inputs);
  // Only Argo CD has plugins.
  if (unit.deployer !== 'argo') return built;
  return new Set([
    ...built,
    ...unit.rendering().paths.flatMap(({ byPlugin, directory }) => (byPlugin && directory) || []),
  ]);
}

function pathsOf(unit: Unit): string[] {
  return unit.rendering().paths.flatMap(({ written }) => {
    const path = written.string();
    return (path && resolvePath('.', path)) || [];
  });
}
