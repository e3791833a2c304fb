/** What is lost when a deployer deletes something. */
import { groupBy, memoize } from '../../base/collections.ts';
import { type KubeObject, referenceId } from '../../model/object.ts';
import type { Origin } from '../../model/origin.ts';
import type { Cluster, Unit } from '../../model/world.ts';
import { holdsData } from '../storage.ts';
import { type ClusterChange, hasKnownName, type OwnedObject } from './pairs.ts';

/** One edit, and all that is deleted because of it. */
export interface Deletion {
  readonly how: 'removed' | 'renamed' | 'moved' | 'reinstalled' | 'ungenerated';
  /** What leaves, at the base. For a release that is installed anew, its HelmRelease. */
  readonly subject: KubeObject;
  /** What takes its place in the work tree. */
  readonly successor?: OwnedObject | undefined;
  /** For a release that is installed anew, the setting that changes. */
  readonly setting?: string;
  readonly at: Origin;
  /** The unit of the work tree that deletes. */
  readonly unit: Unit | undefined;
  readonly cluster: ClusterChange;
  /** The claims, Namespaces and CRDs of the base that go. */
  readonly lost: readonly OwnedObject[];
}

export const isData = (object: KubeObject): boolean => object.is('', 'Namespace') || holdsData(object);

/** The data among `objects`, and what the units that they declare take with them. */
export function lostWith(
  home: Cluster,
  unit: Unit,
  objects: readonly KubeObject[],
  seen = new Set([unit]),
): OwnedObject[] {
  return objects.filter(hasKnownName).flatMap((object) => {
    if (isData(object)) return [{ unit, object }];
    const children = declaredChildrenOf(home, object).filter((child) => !seen.has(child));
    for (const child of children) seen.add(child);
    return children.flatMap((child) => lostWith(home, child, child.lifecycle().cascadesTo(), seen));
  });
}

const declaredIn = memoize((cluster: Cluster) =>
  groupBy(cluster.units, (unit) => referenceId(unit.rendering().generatedBy ?? unit.declaration ?? {})),
);

/** The units that an object declares or generates. */
export const declaredChildrenOf = (home: Cluster, object: KubeObject): readonly Unit[] =>
  declaredIn(home).get(referenceId(object)) ?? [];
