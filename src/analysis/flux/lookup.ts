import { memoize, uniqueBy } from '../../base/collections.ts';
import { isFluxGroup } from '../../kube/kinds.ts';
import { type KubeObject, mayShareNamespace, type Reference, referenceId } from '../../model/object.ts';
import { fileOf } from '../../model/origin.ts';
import { isUnknown, mayEqual } from '../../model/unknown.ts';
import type { Cluster, World } from '../../model/world.ts';
import { isDeclared } from '../../tools/flux/kinds.ts';
import { type NearMiss, nearMissesIn } from '../near-miss.ts';

interface Found {
  readonly object: KubeObject;
  readonly cluster: Cluster;
}

/** Absent from a closed cluster (an error), or absent from any other in spite of a near miss (a warning). */
interface Unresolved {
  readonly level: 'error' | 'warning';
  readonly misses: readonly NearMiss[];
}

export const hasEntryPoint = memoize((cluster: Cluster): boolean =>
  cluster.units.some((unit) => unit.deployer === 'flux' && unit.entryPoint),
);

/** The clusters that may really be one with this: without entry points, nothing shows which roots belong together. */
export const peersOf = (cluster: Cluster): readonly Cluster[] =>
  isLoose(cluster) ? looseClusters(cluster.world) : [cluster];

const isLoose = memoize((cluster: Cluster) => !hasEntryPoint(cluster) && cluster.units.some(isDeclared));
const looseClusters = memoize((world: World) => world.clusters.filter(isLoose));

/** What `flux bootstrap` leaves in a cluster whose entry point is not in the repository. */
const isAssumedBootstrap = (cluster: Cluster, { kind, namespace, name }: Reference): boolean =>
  !hasEntryPoint(cluster) &&
  (kind === 'GitRepository' || kind === 'Kustomization') &&
  name === 'flux-system' &&
  mayShareNamespace(namespace, 'flux-system');

/** The source of an entry point is made before Flux starts, so it need not be written down. */
const isBootstrapSource = (cluster: Cluster, reference: Reference): boolean =>
  cluster.units.some(
    (unit) =>
      unit.deployer === 'flux' &&
      unit.entryPoint &&
      unit.source !== undefined &&
      referenceId(unit.source.reference) === referenceId(reference),
  );

/** The object in this cluster, else every one of that name among its peers. */
export function findAll(cluster: Cluster, reference: Reference): Found[] {
  const findIn = (place: Cluster): Found[] => {
    const lookup = place.find(reference);
    return lookup.is === 'found' ? [{ object: lookup.object, cluster: place }] : [];
  };
  const here = findIn(cluster);
  return here.length ? here : peersOf(cluster).flatMap(findIn);
}

/** Whether the object is in view, or an unresolved variable could make it so. */
export function mayResolve(cluster: Cluster, reference: Reference): boolean {
  const { group, kind, namespace, name } = reference;
  if (findAll(cluster, reference).length || [group, kind, namespace, name].some(isUnknown)) return true;
  if (isAssumedBootstrap(cluster, reference)) return true;
  const couldBe = (object: KubeObject) => mayEqual(object.name, name) && mayShareNamespace(object.namespace, namespace);
  return peersOf(cluster).some((peer) => peer.all(group, kind).some(couldBe));
}

/**
 * `undefined` when the reference resolves, or when nothing shows that it does not. The referrer is never offered as its
 * own near miss.
 */
export function unresolved(cluster: Cluster, reference: Reference, referrer?: KubeObject): Unresolved | undefined {
  if (mayResolve(cluster, reference)) return undefined;
  const missesIn = (clusters: readonly Cluster[]) =>
    uniqueBy(nearMissesIn(clusters, reference), ({ object }) => referenceId(object)).filter(
      ({ object }) => !referrer || referenceId(object) !== referenceId(referrer),
    );
  const near = missesIn([cluster]);
  const misses = near.length ? near : missesIn(peersOf(cluster));
  if (!misses.length && isBootstrapSource(cluster, reference)) return undefined;
  const certain = cluster.closed && isFluxGroup(reference.group) && cluster.find(reference).is === 'absent';
  if (certain) return { level: 'error', misses };
  return misses.length && !mayComeFromOutside(cluster, reference, misses) ? { level: 'warning', misses } : undefined;
}

/** Roots without an entry point may join a cluster that has one, or rely on a manifest that stands beside no root. */
function mayComeFromOutside(
  cluster: Cluster,
  { group, kind, namespace, name }: Reference,
  misses: readonly NearMiss[],
): boolean {
  if (hasEntryPoint(cluster)) return false;
  const { world } = cluster;
  if (world.clusters.some((other) => other.find({ group, kind, namespace, name }).is === 'found')) return true;
  const inView = new Set(misses.map(({ object }) => fileOf(object.origin)));
  return world.repository
    .written(group, kind)
    .filter((object) => object.name === name && mayShareNamespace(object.namespace, namespace))
    .map((object) => fileOf(object.origin))
    .some((file) => !inView.has(file) && !world.isReached(file));
}
