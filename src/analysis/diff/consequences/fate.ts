/** Whether an object of the base is deleted once its unit lacks it, or once that unit is gone. */

import { memoize } from '../../../base/collections.ts';
import { hasDoubt } from '../../../model/doubt.ts';
import { type KubeObject, referenceId } from '../../../model/object.ts';
import type { HelmAction } from '../../../model/units/helm.ts';
import type { Unit, World } from '../../../model/world.ts';
import { changedAccessOf, isRenamed, whyDestroyed, whyElsewhere } from '../../../tools/helm/identity.ts';
import { isDeletedByHelm } from '../../../tools/helm/release.ts';
import { deletesApplications, isFullyGenerated, isOfSet, mayHide } from '../../changes/deletion.ts';
import { hasKnownName, isBuilt, type OwnedObject, type Pair } from '../../changes/pairs.ts';
import { uninstallingKeyOf } from '../../changes/uninstalled.ts';
import { invocationOf } from '../../helm/release.ts';
import { type Fate, kept, whyNotDeletedWithUnit, whyNotPruned } from './kept.ts';
import { homeOf, predecessorOf, successorOf } from './lineage.ts';

/** `undefined` if it cannot be known, or if the object was never in the cluster. */
export function fateOf(world: World, owned: OwnedObject): Fate | undefined {
  const { unit: before, object } = owned;
  if (hasDoubt(before, 'open-input') || hasDoubt(before, 'trial-install') || !hasKnownName(object)) return undefined;
  if (before.treatment(object).role === 'skipped' || before.lifecycle().deletesOnSuccess(object)) return undefined;
  const after = successorOf(world, before);
  const end = after ? replacementOf({ before, after }) : endOf(world, before);
  if (end?.is === 'kept') return end;
  if (end) {
    const isUninstalled = after !== undefined || before.deployer === 'helm';
    const isDeleted = isUninstalled ? isDeletedByHelm(before, object) : cascadeOf(before).has(object);
    return isDeleted ? end : whyNotDeletedWithUnit(owned);
  }
  if (!after || !isBuilt(after) || mayHide({ before, after }, object)) return undefined;
  if (before.target().server !== after.target().server || changedAccessOf({ before, after })) return undefined;
  if (!after.lifecycle().prunes(object, before)) return whyNotPruned(owned, after);
  return { is: 'deleted', how: PRUNED[after.deployer] };
}

const cascadeOf = memoize((unit: Unit): ReadonlySet<KubeObject> => new Set(unit.lifecycle().cascadesTo()));

const PRUNED: Record<Unit['deployer'], string> = {
  flux: ', since prune is on',
  argo: ', since automated prune is on',
  helm: ' on the upgrade',
  'helm-controller': ' on the upgrade',
  none: '',
};

/** What becomes of the old deployment as a whole, if the unit now stands for another. */
export function replacementOf(units: Pair<Unit>): Fate | undefined {
  const { before, after } = units;
  const uninstalled = { is: 'deleted', how: ' with the old release' } as const;
  if (whyDestroyed(units)) return uninstalled;
  const elsewhere = whyElsewhere(units);
  if (elsewhere) return kept(elsewhere);
  if (isRenamed(units))
    return invocationOf(before)?.resource ? uninstalled : kept('nothing uninstalls the old release');
  return after.lifecycle().reinstallCause(before) && uninstalled;
}

/** What Helm runs to deploy a unit of the work tree. */
export function actionFor(world: World, after: Unit): HelmAction['name'] {
  const before = predecessorOf(world, after);
  return before && !replacementOf({ before, after }) ? 'upgrade' : 'install';
}

const UNINSTALLED = { is: 'deleted', how: ' with the release' } as const;

const END_OF_RELEASE = {
  helm: kept('nothing uninstalls the release'),
  helmfile: { ...UNINSTALLED, condition: 'if the helmfile still lists that, as not installed' },
  terraform: UNINSTALLED,
};

/** Whether the declaration of a unit that the work tree lacks is deleted from the cluster. */
export function endOf(world: World, unit: Unit): Fate | undefined {
  if (hasDoubt(unit, 'open-input') || hasDoubt(unit, 'trial-install')) return undefined;
  const invocation = invocationOf(unit);
  if (uninstallingKeyOf(world, unit)) return UNINSTALLED;
  if (invocation) return END_OF_RELEASE[invocation.tool];
  const { declaration, parent } = unit;
  if (!declaration) return undefined;
  const source = unit.rendering().generatedBy ?? declaration;
  const deleted = { is: 'deleted', how: ` with its ${declaration.kind}` } as const;
  const home = homeOf(world, unit)?.after;
  const lookup = home?.find(source);
  if (home && lookup?.is === 'found') {
    if (!isOfSet(unit) || !hasKnownName(declaration) || !isFullyGenerated(world, home, lookup.object)) return undefined;
    return deletesApplications(lookup.object) ? deleted : kept('the ApplicationSet does not delete Applications');
  }
  // Whoever applied a root is out of view.
  if (!parent) return { ...deleted, condition: `if the ${source.kind} is deleted from the cluster` };
  const object = parent.objects.find((each) => referenceId(each) === referenceId(source));
  const fate = object && fateOf(world, { unit: parent, object });
  if (fate?.is === 'kept') return kept(`its ${source.kind} is not deleted`);
  return fate && { ...deleted, condition: fate.condition };
}
