/** What the deletion of a claim, Namespace or CRD costs. */

import { kindDefinedBy } from '../../kube/crds.ts';
import type { KubeObject } from '../../model/object.ts';
import type { Cluster, Unit } from '../../model/world.ts';
import { retentionOf } from '../storage.ts';
import { namespaceOf } from '../submitted.ts';
import type { OwnedObject, Pair } from './pairs.ts';

/** How much a deletion loses. It is `little` for a volume that is retained, or a CRD that nothing uses. */
export type DataLoss = 'data' | 'little' | 'nothing';

/** `lost` is the object as the base revision has it. */
export function dataLossOf(cluster: Pair<Cluster>, lost: OwnedObject): DataLoss {
  const { unit, object } = lost;
  if (object.kind === 'Namespace') return namespaceLoss(cluster, lost);
  if (object.kind === 'PersistentVolumeClaim') return retentionOf(object, unit.cluster) ? 'little' : 'data';
  const { group, kind } = kindDefinedBy(object);
  return cluster.after.find(object).is === 'found' || cluster.after.all(group, kind).length ? 'data' : 'little';
}

function namespaceLoss({ before, after }: Pair<Cluster>, { unit: owner, object: { name } }: OwnedObject): DataLoss {
  const unitsIn = (cluster: Cluster) => cluster.units.filter((unit) => unit.target().server === owner.target().server);
  const contents = (cluster: Cluster) =>
    unitsIn(cluster).flatMap((unit) => unit.objects.filter((object) => namespaceOf(unit, object) === name));
  const hidesContents = (cluster: Cluster) =>
    unitsIn(cluster).some((unit) => targetOf(unit) === name && unit.gaps.some((gap) => gap.hides));
  const hasTemplates = (object: KubeObject) => object.at('spec', 'volumeClaimTemplates').items().length > 0;
  const held = contents(before);
  const claims = held.filter((object) => object.is('', 'PersistentVolumeClaim'));
  if (contents(after).length || hidesContents(before) || hidesContents(after) || held.some(hasTemplates)) return 'data';
  if (claims.some((claim) => !retentionOf(claim, owner.cluster))) return 'data';
  return claims.length ? 'little' : 'nothing';
}

/** Where a unit's objects go. A Kustomization that names no namespace probably fills its own. */
const targetOf = (unit: Unit): string | undefined =>
  unit.target().namespace ?? (unit.deployer === 'flux' ? unit.declaration?.namespace : undefined);
