import { defineRule, hasDoubt, isPathOfAny, respelling } from '../../src/analysis/index.ts';

export default defineRule({
  id: 'input/build-failed',
  level: 'error',
  messages: {
    failed: {
      problem: 'the build fails: {{cause}}',
      effect: 'none of its objects is deployed or checked',
    },
  },
  *checkUnit(unit) {
    for (const { kind, message, at, related: causes, typo } of unit.failures) {
      if (kind !== 'build') continue;
      const related = [
        ...causes,
        { at: hasDoubt(unit, 'open-input') ? undefined : unit.declaredAt, label: unit.label },
      ];
      const isSafe = !typo?.mayDelete && !isPathOfAny(unit.cluster.units, typo?.meant);
      const fix = respelling(at, typo?.written, typo?.meant, isSafe);
      yield { message: 'failed', data: { cause: message }, at, unit, related, fix };
    }
  },
});
