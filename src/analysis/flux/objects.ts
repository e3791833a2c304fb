import { flatMap } from '../../base/collections.ts';
import type { KubeObject } from '../../model/object.ts';
import type { Cluster, Unit, World } from '../../model/world.ts';

/** An object in one cluster. It has no unit when it only stands beside the roots. */
export interface ClusterObject {
  readonly object: KubeObject;
  readonly cluster: Cluster;
  readonly unit: Unit | undefined;
}

/** Every object of a kind in every cluster, but for those that their unit is told to leave alone. */
export const objectsOfKind = (world: World, group: string, kind: string): ClusterObject[] =>
  flatMap(world.clusters, (cluster) =>
    cluster
      .all(group, kind)
      .map((object) => ({ object, cluster, unit: cluster.ownerOf(object) }))
      .filter(({ object, unit }) => unit?.treatment(object).role !== 'skipped'),
  );
