import { defineRule } from '../../src/analysis/index.ts';

export default defineRule({
  id: 'input/unreadable',
  level: 'error',
  messages: {
    unreadable: {
      problem: 'this file cannot be read as YAML: {{cause}}',
      effect: 'nothing in it is deployed or checked',
      fix: 'mend the file, or move it out of what is deployed',
    },
  },
  *checkUnit(unit) {
    for (const { kind, message, at } of unit.failures) {
      if (kind === 'unreadable') yield { message: 'unreadable', data: { cause: message }, at, unit };
    }
  },
});
