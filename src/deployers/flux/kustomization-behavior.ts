/** How kustomize-controller deploys a Kustomization. */

import { memoize } from '../../base/collections.ts';
import { isBuiltInGroup, RBAC_GROUP } from '../../kube/kinds.ts';
import type { KubeObject } from '../../model/object.ts';
import type { Behavior, DeployTarget, Force, Lifecycle, Rendering, Treatment } from '../../model/units/behavior.ts';
import type { FluxUnit, Unit } from '../../model/world.ts';
import { deletesOnRemoval } from '../../tools/flux/deletion-policy.ts';
import { hasMarkers, hasMergeAnnotation, isMarked, markerFields } from '../../tools/flux/markers.ts';
import { hasPinnedSource, isSuspended, serverOf } from './declaration.ts';

export function fluxUnit(parts: Omit<FluxUnit, 'deployer' | keyof Behavior<Unit>>): FluxUnit {
  const unit: FluxUnit = {
    // If a spread came first, Node 20 would give each unit a hidden class of its own.
    deployer: 'flux',
    ...parts,
    leavesChartOpen: false,
    mayHideKustomizations: true,
    treatment: (object) =>
      hasMarkers(object)
        ? { role: roleOf(object), recreated: unit.force.value || isMarked(object, 'force', 'enabled') }
        : { role: 'tracked', recreated: unit.force.value },
    rendering: () => renderingOf(unit),
    target: () => targetOf(unit),
    lifecycle: () => lifecycleOf(unit),
  };
  return unit;
}

function roleOf(object: KubeObject): Treatment['role'] {
  if (isMarked(object, 'ssa', 'ignore') || isMarked(object, 'reconcile', 'disabled')) return 'skipped';
  return isMarked(object, 'ssa', 'ifnotpresent') ? 'create-only' : 'tracked';
}

const renderingOf = memoize(
  ({ spec, directory, substitution }: FluxUnit): Rendering => ({
    generatedBy: undefined,
    generatedFrom: [],
    paths: [{ written: spec.at('path'), directory, byPlugin: false }],
    releaseNames: [],
    unseenChartNames: [],
    hidesOnlyCharts: false,
    inlineValues: [],
    readsValueFiles: true,
    substitution,
  }),
);

const targetOf = memoize(
  (unit: FluxUnit): DeployTarget<Unit> => ({
    namespace: unit.spec.at('targetNamespace').text(),
    defaultNamespace: undefined,
    server: serverOf(unit),
    mayShareServerWith: undefined,
  }),
);

/**
 * Whether Flux reads it into its Go type and writes it out again before the apply. It does for the kinds of client-go,
 * apart from roles. Follows `UnstructuredList` in `ssa/normalize` of fluxcd/pkg.
 */
const isNormalized = (object: KubeObject): boolean =>
  isBuiltInGroup(object.group) &&
  !/^api(?:extensions|registration)\./.test(object.group) &&
  !object.is(RBAC_GROUP, 'Role', 'ClusterRole');

const lifecycleOf = memoize(
  (unit: FluxUnit): Lifecycle<Unit> => ({
    applierOf: (object) => ({ isServerSide: true, dropsUnknownFields: isNormalized(object), name: 'Flux' }),
    isPartial: hasMergeAnnotation,
    runsAsTest: () => false,
    deletesOnSuccess: () => false,
    updatesInPlace: () => true,
    forceOn: (before, after) => forceOn(unit, before, after),
    // The new revision may be applied before the Kustomization's own change is, so the old `prune` counts too.
    prunes: (object, previous) =>
      previous.deployer === 'flux' && (previous.prune.value || unit.prune.value) && isPrunable(object),
    cascadesTo: () => (deletesOnRemoval(unit) && !isSuspended(unit) ? unit.objects.filter(isPrunable) : []),
    reinstallCause: () => undefined,
    heldBy: isSuspended(unit) ? 'suspension' : hasPinnedSource(unit) ? 'revision' : undefined,
  }),
);

function forceOn(unit: FluxUnit, before: KubeObject, after: KubeObject): Force | undefined {
  if (unit.force.value) return { at: unit.force.at };
  if (isMarked(after, 'force', 'enabled')) return { at: markerFields(after, 'force').find((field) => field.present) };
  return isMarked(before, 'force', 'enabled') ? { at: undefined } : undefined;
}

const isPrunable = (object: KubeObject): boolean =>
  !isMarked(object, 'prune', 'disabled') && roleOf(object) !== 'skipped';
