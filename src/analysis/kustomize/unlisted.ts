/** Finds the manifests and directories that lie among what a kustomization lists, and that nothing applies. */
import { getOrMake, groupBy, memoize } from '../../base/collections.ts';
import { basename, dirname, isUnder, isYamlFile } from '../../base/path.ts';
import type { KubeObject } from '../../model/object.ts';
import type { Listing, OverlayView } from '../../model/overlays.ts';
import type { Unit, World } from '../../model/world.ts';
import { type Usage, unreachedIn, usageOf } from './usage.ts';

export interface Unlisted extends Placement {
  /** What a kustomization would have to list: a file, or a directory that has a kustomization. */
  readonly path: string;
  /** That file, or the directory's kustomization. */
  readonly file: string;
  readonly objects: readonly [KubeObject, ...KubeObject[]];
  /** The entry of a kustomization that nothing builds, if that is all that names it. */
  readonly deadEntry: Listing | undefined;
}

interface Placement {
  /** The directory of the kustomization in use that would list it. */
  readonly owner: string;
  /** The entries in use that name its neighbours. */
  readonly neighbours: readonly Listing[];
  /** The directory that holds it and them. */
  readonly among: string;
  /**
   * `own`: the owner alone lists what is there. `environment`: it bears the name of the owner's environment.
   * `shared`: several kustomizations pick from there, so the owner is a guess.
   */
  readonly layout: 'own' | 'environment' | 'shared';
}

export function unlistedIn(world: World): Unlisted[] {
  const unreached = unreachedIn(world).filter((file) => isNearOverlay(file, world.overlays()));
  if (!unreached.length) return [];
  const usage = usageOf(world);
  const { overlays } = usage;
  if (!usage.directories.size) return [];
  const isInUse = ({ by }: Listing) => usage.directories.has(by);
  const isListed = (path: string) => overlays.listingsOf(path).some(isInUse);
  const inUse = new Map<string, readonly Listing[]>();
  const listedIn = (directory: string) =>
    getOrMake(inUse, directory, () => manifestsByDirectory(overlays).get(directory)?.filter(isInUse) ?? []);

  return unreached.flatMap((file) => {
    if (isListed(file)) return [];
    const isOverlay = overlays.fileIn(dirname(file)) === file;
    const path = isOverlay ? dirname(file) : file;
    if (path === '.' || isListed(path) || overlays.isCommentedOut(path)) return [];
    const placement = placementOf(path, listedIn(dirname(path)), usage);
    const [deadEntry] = overlays.listingsOf(path);
    if (!placement || (deadEntry && !isAbandoned(deadEntry, usage))) return [];
    if (isOverlay && !isLikeNeighbours(path, placement, usage)) return [];
    const files = isOverlay ? [...overlays.closureOf(path)].filter((inner) => isUnder(inner, path)) : [file];
    const [first, ...others] = files.flatMap((each) => manifestsIn(world, each));
    return first ? [{ ...placement, path, file, objects: [first, ...others], deadEntry }] : [];
  });
}

/** The entries of all kustomizations that name a resource or a patch, by the directory that it lies in. */
const manifestsByDirectory = memoize((overlays: OverlayView) =>
  groupBy(
    overlays.directories
      .flatMap((directory) => overlays.listingsIn(directory))
      .filter(({ role }) => role === 'resource' || role === 'patch'),
    ({ path }) => dirname(path),
  ),
);

/** Most files lie nowhere near a kustomization, and then it need not be worked out which are in use. */
function isNearOverlay(file: string, overlays: OverlayView): boolean {
  const [among, above] = [dirname(file), dirname(dirname(file))];
  return Boolean(overlays.fileIn(among) ?? overlays.fileIn(above)) || manifestsByDirectory(overlays).has(among);
}

function placementOf(path: string, neighbours: readonly Listing[], usage: Usage): Placement | undefined {
  const among = dirname(path);
  if (usage.directories.has(among)) {
    const isBroken = !usage.overlays.listingsIn(among).length && usage.buildersOf(among).some(hasFailed);
    return isBroken ? undefined : { owner: among, neighbours, among, layout: 'own' };
  }
  const [first] = neighbours;
  if (!first) return placementByName(path, usage);
  const environment = environmentOf(path, neighbours, usage);
  if (environment) return { owner: environment, neighbours, among, layout: 'environment' };
  const isOwn = isUnder(among, first.by) && neighbours.every(({ by }) => by === first.by);
  return { owner: likeliestOwner(path, neighbours), neighbours, among, layout: isOwn ? 'own' : 'shared' };
}

const hasFailed = ({ failures }: Unit): boolean => failures.length > 0;

/** Places a file by its name: `shop/ks.yaml` belongs to the kustomization above if that lists `blog/ks.yaml`. */
function placementByName(path: string, { directories, overlays }: Usage): Placement | undefined {
  const owner = dirname(dirname(path));
  if (!directories.has(owner) || overlays.fileIn(dirname(path))) return undefined;
  const neighbours = overlays
    .listingsIn(owner)
    .filter((listing) => dirname(dirname(listing.path)) === owner && basename(listing.path) === basename(path));
  return neighbours.length ? { owner, neighbours, among: owner, layout: 'own' } : undefined;
}

/** For `shop/staging.yaml`, the innermost overlay in a directory `staging` that takes in something from `shop`. */
function environmentOf(path: string, neighbours: readonly Listing[], usage: Usage): string | undefined {
  const { overlays } = usage;
  const name = basename(path).replace(/\.ya?ml$/, '');
  const takers = new Set(neighbours.map(({ by }) => by));
  for (const taker of takers) for (const { by } of overlays.listingsOf(taker)) takers.add(by);
  return [...takers].find((taker) => usage.directories.has(taker) && taker.split('/').includes(name));
}

/** Of the kustomizations that list a file's neighbours, the one whose path shares most words with it. */
function likeliestOwner(path: string, neighbours: readonly Listing[]): string {
  const words = new Set(path.split(/[/.]/));
  const shared = (directory: string) => directory.split('/').filter((part) => words.has(part)).length;
  const owners = [...groupBy(neighbours, ({ by }) => by)];
  owners.sort(([a, ofA], [b, ofB]) => shared(b) - shared(a) || ofB.length - ofA.length);
  return owners[0]?.[0] ?? '.';
}

/** Whether a file is listed only by the kustomization beside it, which no overlay includes and no unit could build. */
const isAbandoned = ({ role, by, path }: Listing, usage: Usage): boolean =>
  role === 'resource' &&
  by === dirname(path) &&
  usage.overlays.listingsOf(path).length === 1 &&
  !usage.overlays.listingsOf(by).length &&
  !usage.mayBeTarget(by);

/** A directory is meant to be listed if its neighbours are, unless it is an overlay or is deployed by itself. */
function isLikeNeighbours(path: string, { layout, neighbours }: Placement, usage: Usage): boolean {
  const { overlays } = usage;
  const buildsOnNeighbour = overlays
    .listingsIn(path)
    .some((inner) => inner.path === dirname(path) || neighbours.some((neighbour) => neighbour.path === inner.path));
  return (
    layout === 'own' &&
    neighbours.some((neighbour) => overlays.fileIn(neighbour.path)) &&
    !buildsOnNeighbour &&
    !usage.mayBeTarget(path)
  );
}

/** Tools other than Kubernetes also write `apiVersion` and `kind`, but seldom a name under `metadata`. */
export function manifestsIn({ repository }: World, file: string): KubeObject[] {
  if (!isYamlFile(file) || !repository.mentions(file, 'apiVersion')) return [];
  return repository.writtenIn(file).filter(({ name, group }) => name && !OF_TOOLS.test(group));
}

/** The groups of files that configure a command, and that no cluster serves. */
const OF_TOOLS =
  /^(?:skaffold|kustomize\.config\.k8s\.io|viaduct\.ai|k3d\.io|eksctl\.io|backstage\.io|kpt\.dev|(?:cli|chainsaw)\.kyverno\.io)$/;
