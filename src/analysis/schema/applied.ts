/** The objects that reach an API server, and how each gets there. */

import { flatMap, memoize } from '../../base/collections.ts';
import { dirname } from '../../base/path.ts';
import { hasDoubt } from '../../model/doubt.ts';
import type { KubeObject } from '../../model/object.ts';
import { fileOf } from '../../model/origin.ts';
import { type Applier, UNKNOWN_APPLIER } from '../../model/units/behavior.ts';
import type { Cluster, Unit, World } from '../../model/world.ts';
import { blockedBy } from '../flux/order.ts';
import { isSubmitted } from '../submitted.ts';

export interface Applied {
  readonly object: KubeObject;
  readonly cluster: Cluster;
  /** The unit that applies it, or else the one that it declares. */
  readonly unit: Unit | undefined;
  /** It is a root or stands beside one, so whoever applies it is out of view. */
  readonly isRoot: boolean;
}

export const appliedIn = memoize((world: World): Applied[] => [
  ...flatMap(world.units(), (unit) =>
    unit.objects
      .filter((object) => isSubmitted(unit, object))
      .map((object) => ({ object, cluster: unit.cluster, unit, isRoot: false })),
  ),
  ...world.clusters.flatMap((cluster) =>
    (hasDoubt(cluster, 'retired') ? [] : cluster.objects)
      // An object that is in no file is a stand-in for what `flux bootstrap` makes, so it is not checked.
      .filter((object) => !cluster.ownerOf(object) && object.origin.kind === 'yaml' && !isLeftOut(world, object))
      .map((object) => ({ object, cluster, unit: cluster.declaredBy(object)[0], isRoot: true })),
  ),
]);

/** The manifests that a kustomization leaves out are not applied together, so a root among them speaks for no other. */
function isLeftOut({ overlays, repository }: World, { origin, provenance }: KubeObject): boolean {
  const file = fileOf(origin);
  if (provenance.kustomized || !overlays().fileIn(dirname(file))) return false;
  return !repository.mentions(file, DEPLOYER_GROUP);
}

const DEPLOYER_GROUP = /fluxcd\.|argoproj\.io/;

export function applierOf({ unit, object, isRoot }: Applied): Applier {
  // The deployer of loose manifests is only a guess, unless the user names it.
  if (!unit || isRoot || (hasDoubt(unit, 'deployer-assumed') && !unit.charts.length)) return UNKNOWN_APPLIER;
  return unit.lifecycle().applierOf(object);
}

/** Whether a field that its kind lacks makes the apply fail. `undefined` if that is not known. */
export function refusesUnknownFields(applied: Applied): boolean | undefined {
  const { isServerSide, dropsUnknownFields } = applierOf(applied);
  return dropsUnknownFields ? false : isServerSide;
}

/** What waits in vain if the object is refused. A root is not applied by the unit that it declares. */
export const blockedByRefusalOf = ({ unit, isRoot }: Applied) =>
  unit && !isRoot ? blockedBy(unit, 'applied') : undefined;
