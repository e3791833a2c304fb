/** How helm-controller deploys a HelmRelease, where that differs from Helm on its own. */

import { memoize } from '../../base/collections.ts';
import type { Field } from '../../model/field.ts';
import type { ChangedSetting, DeployTarget, Lifecycle, Rendering } from '../../model/units/behavior.ts';
import { mayEqual } from '../../model/unknown.ts';
import type { HelmReleaseUnit, Unit } from '../../model/world.ts';
import { causedBy } from '../../model/write.ts';
import { uninstalledBy } from '../../tools/helm/release.ts';
import { releaseLifecycle } from '../helm/behavior.ts';
import { hasPinnedSource, isSuspended, serverOf } from './declaration.ts';

export const renderingOf = memoize(
  ({ spec, release, chartName, values }: HelmReleaseUnit): Rendering => ({
    generatedBy: undefined,
    generatedFrom: [],
    paths: [],
    releaseNames: chartName ? [release.name, chartName] : [release.name],
    unseenChartNames: [],
    hidesOnlyCharts: true,
    inlineValues: [values, spec.at('postRenderers')],
    readsValueFiles: false,
    substitution: undefined,
  }),
);

export const targetOf = memoize(
  (unit: HelmReleaseUnit): DeployTarget<Unit> => ({
    namespace: unit.release.namespace,
    defaultNamespace: unit.release.namespace,
    server: serverOf(unit),
    mayShareServerWith: undefined,
  }),
);

export const lifecycleOf = memoize((unit: HelmReleaseUnit): Lifecycle<Unit> => {
  const helm = releaseLifecycle(unit);
  // The source of a remote chart holds none of this repository's files, so its pin holds back no change to them.
  const isPinned = unit.release.chart.is === 'local' && hasPinnedSource(unit);
  return {
    ...helm,
    updatesInPlace: (object, previous) => helm.updatesInPlace(object, previous) && !reinstallCause(previous, unit),
    cascadesTo: () => (isSuspended(unit) ? [] : uninstalledBy(unit)),
    reinstallCause: (previous) => reinstallCause(previous, unit),
    heldBy: isSuspended(unit) ? 'suspension' : isPinned ? 'revision' : undefined,
  };
});

/** Follows helm-controller's `ReleaseTargetChanged`. */
function reinstallCause(before: Unit, after: HelmReleaseUnit): ChangedSetting | undefined {
  if (before.deployer !== 'helm-controller') return undefined;
  // The controller goes by the name in Chart.yaml. The directory or address stands in only where that is not in view.
  const areLoaded = before.charts.length > 0 && after.charts.length > 0;
  const oldSettings = identifyingSettings(before, areLoaded);
  const inPlace = after.spec.at('upgrade', 'chartNameChangeStrategy').value === 'InPlaceUpdate';
  for (const [setting, field] of identifyingSettings(after, areLoaded)) {
    const old = oldSettings.get(setting);
    const differs = old?.present && field.present && !mayEqual(old.text(), field.text());
    if (differs && !(inPlace && setting === 'chart name')) return { setting, before: old, after: field };
  }
  return undefined;
}

function identifyingSettings(unit: HelmReleaseUnit, isLoaded: boolean): Map<string, Field> {
  const { spec, chartSpec, release, declaration } = unit;
  const chartName = isLoaded ? unit.charts[0]?.name : unit.chartName;
  const storage = spec.at('storageNamespace');
  return new Map([
    ['target namespace', causedBy(spec.at('targetNamespace'), release.namespace)],
    ['storage namespace', causedBy(storage, storage.text() || declaration?.namespace)],
    ['release name', causedBy(spec.at('releaseName'), release.name)],
    ['chart name', causedBy(chartSpec.at('chart').ifPresent() ?? spec.at('chartRef', 'name'), chartName)],
  ]);
}
