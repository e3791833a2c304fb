/** How Helm deploys a release. helm-controller builds on the same answers. */

import { memoize } from '../../base/collections.ts';
import { hasDoubt } from '../../model/doubt.ts';
import type { KubeObject } from '../../model/object.ts';
import type { Applier, DeployTarget, Lifecycle, Rendering } from '../../model/units/behavior.ts';
import type { Release } from '../../model/units/helm.ts';
import type { HelmUnit, Unit } from '../../model/world.ts';
import { hasMergeAnnotation } from '../../tools/flux/markers.ts';
import { helmHookOf, treatmentUnder } from '../../tools/helm/hooks.ts';
import { isRenamed, kubeContextOf, whyDestroyed } from '../../tools/helm/identity.ts';
import {
  actionOf,
  isDeletedByHelm,
  isSameRelease,
  keepsNameOnUpgrade,
  type ReleaseUnit,
  runningAsHook,
} from '../../tools/helm/release.ts';
import type { OpenInput } from '../deployer.ts';

export function helmUnit(parts: OpenInput & Pick<HelmUnit, 'release' | 'invocation' | 'leavesChartOpen'>): HelmUnit {
  const unit: HelmUnit = {
    ...parts,
    deployer: 'helm',
    mayHideKustomizations: false,
    treatment: treatmentUnder(parts.release),
    rendering: () => renderingOf(unit),
    target: () => targetOf(unit),
    lifecycle: () => lifecycleOf(unit),
  };
  return unit;
}

const renderingOf = ({ release }: HelmUnit): Rendering => ({
  generatedBy: undefined,
  generatedFrom: [],
  paths: [],
  releaseNames: [release.name],
  unseenChartNames: [],
  hidesOnlyCharts: true,
  inlineValues: [],
  readsValueFiles: true,
  substitution: undefined,
});

const targetOf = ({ release }: HelmUnit): DeployTarget<Unit> => ({
  namespace: release.namespace,
  defaultNamespace: release.namespace,
  server: '',
  mayShareServerWith: undefined,
});

const lifecycleOf = memoize((unit: HelmUnit): Lifecycle<Unit> => {
  const lifecycle = releaseLifecycle(unit);
  // A trial install starts from an empty cluster, so there is nothing to update or prune.
  if (hasDoubt(unit, 'trial-install')) return { ...lifecycle, updatesInPlace: () => false, prunes: () => false };
  // Under another name or namespace Helm makes a second release, and only Terraform uninstalls the first.
  const leaves = (previous: Unit) => unit.invocation?.tool !== 'terraform' && !isSameRelease(previous, unit);
  const mayBeElsewhere = (previous: Unit) => kubeContextOf(previous) !== kubeContextOf(unit);
  const isNew = (before: Unit) =>
    mayBeElsewhere(before) || isRenamed({ before, after: unit }) || whyDestroyed({ before, after: unit }) !== undefined;
  return {
    ...lifecycle,
    updatesInPlace: (object, previous) => !isNew(previous) && lifecycle.updatesInPlace(object, previous),
    prunes: (object, previous) => !leaves(previous) && !mayBeElsewhere(previous) && lifecycle.prunes(object, previous),
  };
});

export function releaseLifecycle(unit: ReleaseUnit): Lifecycle<Unit> {
  const upgrades = actionOf(unit, 'upgrade') !== undefined;
  const applier = applierOf(unit.release);
  return {
    applierOf: () => applier,
    // Helm ignores Flux's annotation, but it still shows that the author left fields out on purpose.
    isPartial: hasMergeAnnotation,
    runsAsTest,
    deletesOnSuccess: (object) => helmHookOf(object)?.policies.includes('hook-succeeded') ?? false,
    updatesInPlace: (object) => upgrades && isSentOnUpgrade(unit, object) && keepsNameOnUpgrade(object),
    // `--force` replaces an object by an update, which the API server refuses just the same.
    forceOn: () => undefined,
    prunes: (object, previous) => upgrades && isDeletedByHelm(previous, object),
    // Nothing uninstalls a release when its command is taken out of a script.
    cascadesTo: () => [],
    reinstallCause: () => undefined,
    heldBy: undefined,
  };
}

function applierOf({ actions, version }: Release): Applier {
  if (!actions.some(({ serverSide }) => serverSide)) return { isServerSide: false, name: "Helm's client-side apply" };
  return { isServerSide: version.assumed ? undefined : true, name: 'Helm 4' };
}

function runsAsTest(object: KubeObject): boolean {
  const hook = helmHookOf(object);
  return hook !== undefined && !hook.dropped && hook.events.some((event) => event.startsWith('test'));
}

const isSentOnUpgrade = (unit: ReleaseUnit, object: KubeObject): boolean =>
  !helmHookOf(object) || runningAsHook(unit, object).some(({ name }) => name === 'upgrade');
