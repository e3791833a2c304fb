import { expect, it, vi } from 'vitest';
import { lint } from '../../src/index.ts';
import { makeDirectory } from '../support/repository.ts';
import { job } from '../support/samples.ts';

const clock = vi.hoisted(() => ({ limit: undefined }));
vi.mock('../../src/host/time-limit.ts', async (original) => {
  const { withinTime } = await original();
  return { withinTime: (limit, work) => withinTime(clock.limit ?? limit, work) };
});

function lintWithRule(condition, limit) {
  clock.limit = limit;
  const rule = JSON.stringify({ id: 'acme/slow', match: { kind: 'Job' }, message: '{{detail}}', ...condition });
  const files = { '.synclint.yaml': 'customRules: [rule.json]\n', 'rule.json': rule, 'job.yaml': job({ spec: '' }) };
  return lint({ cwd: makeDirectory(files) });
}

it.each([
  ['nest', `${'[0,1,2,3,4,5,6,7,8,9].all(x, '.repeat(12)}true${')'.repeat(12)}`],
  ['double a list', `[[1]]${'.map(x, x + x)'.repeat(40)}.size() > 0`],
])('ends comprehensions that %s at a cost limit', async (_, cel) => {
  expect((await lintWithRule({ cel })).findings).toMatchObject([{ message: expect.stringContaining('cost limit') }]);
});

it('ends a schema whose references multiply', async () => {
  const to = (level) => ({ $ref: `#/definitions/d${level}` });
  const levels = Array.from({ length: 60 }, (_, level) => [`d${level}`, { allOf: [to(level + 1), to(level + 1)] }]);
  const schema = { ...to(0), definitions: { ...Object.fromEntries(levels), d60: { type: 'object' } } };
  await expect(lintWithRule({ schema }, 50)).rejects.toThrow(
    'rule.json:1: rule acme/slow took longer than the limit of 10 s',
  );
});

it('takes a schema that refers to itself for a broken rule', async () => {
  await expect(lintWithRule({ schema: { allOf: [{ $ref: '#' }] } })).rejects.toThrow(
    'rule.json:1: schema is not valid',
  );
});
