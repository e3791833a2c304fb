/** The words for why an object is not deleted. That it is not has been decided by the unit's `Lifecycle`. */

import { isCrd } from '../../../kube/crds.ts';
import type { ArgoUnit, Unit } from '../../../model/world.ts';
import { cascades } from '../../../tools/argo/finalizers.ts';
import { optionInForce } from '../../../tools/argo/sync-options.ts';
import { isMarked } from '../../../tools/flux/markers.ts';
import { hasKeepPolicy } from '../../../tools/helm/release.ts';
import type { OwnedObject } from '../../changes/pairs.ts';

/** `how` follows "Flux deletes it", and `why` follows "It stays in the cluster, since". */
export type Fate =
  | { readonly is: 'deleted'; readonly how: string; readonly condition?: string | undefined }
  | { readonly is: 'kept'; readonly why: string };

export const kept = (why: string): Fate => ({ is: 'kept', why });

/** An object that waits for someone to confirm is deleted only then. */
const CONFIRMED: Fate = { is: 'deleted', how: '', condition: 'once someone confirms that' };
const OPTED_OUT = 'it is marked prune: disabled';
const KEEP_POLICY = 'it has helm.sh/resource-policy: keep';
const ARGO_CRD = 'Argo CD does not track CRDs';

/** For an object that leaves a unit which stays. */
export function whyNotPruned(owned: OwnedObject, after: Unit): Fate {
  const { unit, object } = owned;
  switch (unit.deployer) {
    case 'flux':
      return kept(isMarked(object, 'prune', 'disabled') ? OPTED_OUT : 'prune is off');
    case 'helm':
    case 'helm-controller':
      return kept(whyHelmKeeps(owned) ?? 'the release is never upgraded');
    case 'argo':
      return whyArgoKeeps(unit, owned, after);
    case 'none':
      return kept(OPTED_OUT);
  }
}

function whyArgoKeeps(unit: ArgoUnit, { object }: OwnedObject, after: Unit): Fate {
  if (unit.treatment(object).role === 'hook') return kept('Argo CD does not prune hooks');
  if (isCrd(object)) return kept(ARGO_CRD);
  if (optionInForce(unit, object, 'Prune=false')) return kept('Prune=false is set');
  if (optionInForce(unit, object, 'Prune=confirm')) return CONFIRMED;
  const prunes = [unit, after].some((each) => each.deployer === 'argo' && each.automated?.prune);
  return kept(
    prunes && !after.objects.length
      ? 'automated sync does not empty an Application without allowEmpty'
      : 'automated prune is off; a sync by hand with prune deletes it',
  );
}

/** For an object of a unit whose declaration is deleted, or whose release is uninstalled. */
export function whyNotDeletedWithUnit(owned: OwnedObject): Fate | undefined {
  const { unit, object } = owned;
  const suspended = unit.lifecycle().heldBy === 'suspension' && `its ${unit.declaration?.kind} is suspended`;
  switch (unit.deployer) {
    case 'flux':
      if (isMarked(object, 'prune', 'disabled')) return kept(OPTED_OUT);
      return kept(suspended || (unit.prune.value ? 'the deletionPolicy is Orphan' : 'prune is off'));
    case 'helm':
    case 'helm-controller':
      return kept(whyHelmKeeps(owned) ?? (suspended || 'the release is not uninstalled'));
    case 'argo':
      return whyArgoOrphans(unit, owned);
    case 'none':
      return kept(suspended || OPTED_OUT);
  }
}

function whyArgoOrphans(unit: ArgoUnit, { object }: OwnedObject): Fate | undefined {
  const { declaration, set } = unit;
  if (!cascades(unit))
    return kept(
      set && !declaration?.at('metadata', 'finalizers').items().length
        ? 'the ApplicationSet has preserveResourcesOnDeletion'
        : 'the Application has no resources finalizer',
    );
  if (isCrd(object)) return kept(ARGO_CRD);
  if (hasKeepPolicy(object)) return kept(KEEP_POLICY);
  if (optionInForce(unit, object, 'Delete=false')) return kept('Delete=false is set');
  // Whether a hook is still there, and is then deleted, shows only in the cluster.
  return optionInForce(unit, object, 'Delete=confirm') && CONFIRMED;
}

function whyHelmKeeps({ unit, object }: OwnedObject): string | undefined {
  if (object.provenance.chartCrd) return 'Helm never deletes what comes from crds/';
  if (unit.treatment(object).role === 'hook') return 'Helm does not delete old hooks';
  return hasKeepPolicy(object) ? KEEP_POLICY : undefined;
}
