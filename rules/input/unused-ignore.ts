import { defineRule, onlySlipOf, respelling } from '../../src/analysis/index.ts';

export default defineRule({
  id: 'input/unused-ignore',
  level: 'note',
  last: true,
  messages: {
    unused: {
      problem: 'this ignore hides no finding of {{rule}}',
      effect: 'it would hide a new fault that appears here',
      fix: 'remove it',
    },
    unknown: {
      problem: 'this ignore names {{rule}}, which is no rule',
      fix: '{{#if nearest}}write {{nearest}}{{else}}name a rule that `synclint rules` lists{{/if}}',
    },
    empty: { problem: 'this ignore names no rule, so it hides nothing', fix: 'write `# synclint-ignore RULE: reason`' },
  },
  *checkWorld(world) {
    for (const { rule, known, nearest, at } of world.unusedIgnores ?? []) {
      const fix = respelling(at, rule, nearest && onlySlipOf(rule, [nearest]));
      yield { message: known ? 'unused' : rule ? 'unknown' : 'empty', data: { rule, nearest }, at, fix };
    }
  },
});
