/** How Argo CD deploys an Application. */

import { memoize } from '../../base/collections.ts';
import { IN_CLUSTER } from '../../kube/argo-application.ts';
import { isCrd } from '../../kube/crds.ts';
import { hasDoubt } from '../../model/doubt.ts';
import type { KubeObject } from '../../model/object.ts';
import { isInFullView } from '../../model/rendered.ts';
import type { DeployTarget, Force, Lifecycle, Rendering } from '../../model/units/behavior.ts';
import type { ArgoUnit, Unit } from '../../model/world.ts';
import { mayShareTarget } from '../../tools/argo/destinations.ts';
import { cascades } from '../../tools/argo/finalizers.ts';
import { argoHookOf, hasPolicy, isTracked } from '../../tools/argo/hooks.ts';
import { applicationOption, applyMethodOf, objectOption, optionInForce } from '../../tools/argo/sync-options.ts';
import { hasKeepPolicy } from '../../tools/helm/release.ts';

export const renderingOf = memoize(({ set, generation, sources }: ArgoUnit): Rendering => {
  const unseen = sources.filter((source) => !isInFullView(source));
  return {
    generatedBy: set,
    generatedFrom: generation?.elements ?? [],
    paths: sources.map(({ field, directory, tool }) => ({
      written: field.at('path'),
      directory,
      byPlugin: tool === 'plugin',
    })),
    releaseNames: [],
    unseenChartNames: unseen
      .flatMap(({ field }) => [field.at('chart'), field.at('helm', 'releaseName')])
      .flatMap((name) => name.text() ?? []),
    hidesOnlyCharts:
      unseen.length > 0 && unseen.every(({ field, tool }) => tool === 'helm' || field.at('chart').present),
    inlineValues: sources.map(({ field }) => field.at('helm')),
    readsValueFiles: true,
    substitution: undefined,
  };
});

export const deployTargetOf = memoize((unit: ArgoUnit): DeployTarget<Unit> => {
  const { server, name, namespace } = unit.destination;
  return {
    namespace,
    defaultNamespace: undefined,
    server: server === IN_CLUSTER.server || name === IN_CLUSTER.name ? '' : (server ?? name ?? ''),
    mayShareServerWith: (other) => mayShareTarget(unit, other),
  };
});

export const lifecycleOf = memoize(
  (unit: ArgoUnit): Lifecycle<Unit> => ({
    applierOf(object) {
      const isServerSide = applyMethodOf(unit, object) === 'server-side';
      return { isServerSide, name: `Argo CD's ${isServerSide ? 'server' : 'client'}-side apply` };
    },
    isPartial: (object) => optionInForce(unit, object, 'Validate=false') !== undefined,
    runsAsTest: () => false,
    deletesOnSuccess(object) {
      const hook = argoHookOf(object);
      return hook !== undefined && hasPolicy(hook, 'HookSucceeded');
    },
    // Before a client-side apply it runs `kubectl auth reconcile`, which recreates a binding whose role has changed.
    updatesInPlace: (object) => !object.kind.endsWith('RoleBinding') || applyMethodOf(unit, object) !== 'client-side',
    forceOn: (before, after) => forceOn(unit, before, after),
    prunes: (object, previous) => previous.deployer === 'argo' && prunes(previous, unit, object),
    cascadesTo: () => (cascades(unit) ? unit.objects.filter((object) => isDeletedWith(unit, object)) : []),
    reinstallCause: () => undefined,
    heldBy: hasDoubt(unit, 'sources-assumed') ? 'revision' : undefined,
  }),
);

function forceOn(unit: ArgoUnit, before: KubeObject, after: KubeObject): Force | undefined {
  const at = objectOption(unit, after, 'Force=true');
  if (!at && !objectOption(unit, before, 'Force=true')) return undefined;
  const isReplaced = [before, after].some((object) => applyMethodOf(unit, object) === 'replace');
  // Deleting a CRD would delete its custom resources, so Argo CD replaces one by an update.
  const recreates = isReplaced ? !isCrd(after) : applyMethodOf(unit, after) === 'client-side';
  return recreates ? { at } : undefined;
}

/** The options that spare an object are those of gitops-engine's `pruneObject`. */
function prunes(before: ArgoUnit, after: ArgoUnit, object: KubeObject): boolean {
  const isSpared = (['Prune=false', 'Prune=confirm'] as const).some(
    (option) =>
      objectOption(before, object, option) ?? (applicationOption(before, option) && applicationOption(after, option)),
  );
  const refusesToEmpty = !after.objects.length && after.spec.at('syncPolicy', 'automated', 'allowEmpty').value !== true;
  const isAutomated = [before, after].some((unit) => unit.automated?.prune);
  return isAutomated && !refusesToEmpty && !isSpared && isTracked(object) && !isCrd(object);
}

/** Follows the application controller's `shouldBeDeleted`. */
const isDeletedWith = (unit: ArgoUnit, object: KubeObject): boolean =>
  isTracked(object) &&
  !isCrd(object) &&
  !hasKeepPolicy(object) &&
  !optionInForce(unit, object, 'Delete=false') &&
  !optionInForce(unit, object, 'Delete=confirm');
