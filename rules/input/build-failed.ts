import { defineRule, hasDoubt, isPathOfAny, respelling, type Unit, type World } from '../../src/analysis/index.ts';

export default defineRule({
  id: 'input/build-failed',
  level: 'error',
  messages: {
    failed: {
      problem: 'the build fails: {{cause}}',
      effect: 'none of its objects is deployed or checked',
    },
  },
  *checkUnit(unit, world) {
    for (const { kind, message, at, related: causes, typo } of unit.failures) {
      if (kind !== 'build') continue;
      const related = [
        ...causes,
        { at: hasDoubt(unit, 'open-input') ? undefined : unit.declaredAt, label: unit.label },
      ];
      const isSafe = !typo?.mayDelete && !isPathOfAny(unit.cluster.units, typo?.meant);
      const fix = respelling(at, typo?.written, typo?.meant, isSafe);
      const level = isBypassed(unit, world) ? 'warning' : 'error';
      yield { message: 'failed', data: { cause: message }, level, at, unit, related, fix };
    }
  },
});

/** A `helm` command is often left from before a controller took over its chart, which then deploys all the same. */
function isBypassed({ deployer, charts: [chart] }: Unit, world: World): boolean {
  if (deployer !== 'helm' || chart?.directory === undefined) return false;
  const deploys = (other: Unit) =>
    !hasDoubt(other, 'open-input') &&
    !other.failures.length &&
    other.charts.some(({ directory }) => directory === chart.directory);
  return world.units('argo', 'helm-controller').some(deploys);
}
