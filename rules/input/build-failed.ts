import { defineRule, hasDoubt } from '../../src/analysis/index.ts';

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
    for (const { kind, message, at, related: causes } of unit.failures) {
      if (kind !== 'build') continue;
      const related = [
        ...causes,
        { at: hasDoubt(unit, 'open-input') ? undefined : unit.declaredAt, label: unit.label },
      ];
      yield { message: 'failed', data: { cause: message }, at, unit, related };
    }
  },
});
