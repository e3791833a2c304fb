import { defineRule, isDownloadedPath, isUnder, unitsOf } from '../../src/analysis/index.ts';

const effect = 'Flux keeps the chart that it packaged before, and the HelmRelease stays Ready';

export default defineRule({
  id: 'flux/chart-not-rebuilt',
  level: 'warning',
  messages: {
    values: {
      problem: 'an edit to {{file}} is not deployed until chart {{chart}} gets a new version',
      effect,
      fix: 'move these values to valuesFrom, or set reconcileStrategy: Revision, which upgrades on every commit',
    },
    chart: {
      problem: 'an edit to chart {{chart}} is not deployed until the version in its Chart.yaml changes',
      effect,
      fix: 'raise the version with every edit, or set reconcileStrategy: Revision, which upgrades on every commit',
    },
  },
  units: unitsOf('helm-controller'),
  *checkUnit(unit, world) {
    const { chartSpec, source, valuesFiles, declaration: object } = unit;
    const strategy = chartSpec.at('reconcileStrategy');
    if (source?.reference.kind !== 'GitRepository' || strategy.value === 'Revision' || strategy.unknown) return;
    const { chart } = unit.release;
    if (chart.is !== 'local' || isDownloadedPath(chart.path)) return;

    const outside = valuesFiles.find(({ path }) => !isUnder(path, chart.path));
    if (outside) {
      yield { message: 'values', data: { file: outside.path, chart: chart.path }, at: outside.at, unit, object };
    } else if (world.repository.kind(chart.path) === 'directory') {
      yield { message: 'chart', data: { chart: chart.path }, level: 'note', at: chartSpec.at('chart'), unit, object };
    }
  },
});
