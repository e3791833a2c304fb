import { afterEach, expect, it, vi } from 'vitest';
import * as rules from '../../rules/index.ts';
import { kustomizeController } from '../../src/deployers/flux/kustomization.ts';
import { judge } from '../../src/engine/judge.ts';
import { lintWith } from '../../src/workspace/lint.ts';
import { makeDirectory } from '../support/repository.ts';
import { briefly, synclint } from '../support/run.ts';
import { fluxApp, job, kustomization } from '../support/samples.ts';

const TTL = 'warning flux/job-ttl app/job.yaml:7';

afterEach(() => vi.restoreAllMocks());

it('names the unit whose build throws, keeps the other findings, and exits 2', async () => {
  const { build } = kustomizeController;
  vi.spyOn(kustomizeController, 'build').mockImplementation((context, declaration, site) => {
    if (declaration.name === 'zoo') throw new TypeError('oops');
    return build(context, declaration, site);
  });
  const cwd = makeDirectory(
    fluxApp({
      'clusters/prod/zoo.yaml': kustomization({ name: 'zoo', path: './zoo' }),
      'zoo/job.yaml': job({ name: 'feed' }),
    }),
  );
  const stderr = 'synclint: internal error: Kustomization flux-system/zoo could not be built: oops\n';
  const run = await synclint(cwd, ['--format', 'json']);
  expect(run).toMatchObject({ status: 2, stderr });
  expect(briefly(JSON.parse(run.stdout))).toEqual([TTL]);
  expect(await synclint(cwd, ['render'])).toMatchObject({ status: 2, stderr });
});

const lost = {
  kind: 'template',
  document: 0,
  path: [],
  render: { id: 'a', fileOf: () => 'app/job.yaml', trace: () => Promise.reject(new Error('oops')) },
};

it.each([
  ['write its message', { data: {} }],
  ['plan its fix', { fix: { safe: true, edits: [{ remove: undefined }] } }],
  ['find the line', { at: lost }],
])('still reports a finding whose rule could not %s', async (task, flaw) => {
  const fragile = {
    id: 'acme/fragile',
    level: 'note',
    messages: { seen: { problem: '{{what}}' } },
    checkObject: ({ object, unit }) => [{ message: 'seen', data: { what: 'seen' }, at: object, unit, object, ...flaw }],
  };
  const result = await lintWith([fragile, rules.fluxJobTtl], { cwd: makeDirectory(fluxApp()) });
  expect(result.internalErrors).toEqual([
    expect.stringContaining(`rule acme/fragile could not ${task} for Job default/migrate`),
  ]);
  expect(briefly(result)).toEqual(['note acme/fragile app/job.yaml:1', TTL]);
});

const twoApps = () =>
  makeDirectory(
    fluxApp({
      'clusters/prod/zoo.yaml': kustomization({ name: 'zoo', path: './zoo' }),
      'zoo/job.yaml': job({ name: 'feed' }),
    }),
  );
const ruleWith = (checks) => ({
  id: 'acme/fragile',
  level: 'note',
  messages: { seen: { problem: 'seen' } },
  ...checks,
});
const throwing = (error) => () => {
  throw error;
};

it('names the unit on which a rule throws, and goes on to the next', async () => {
  const fragile = ruleWith({
    *checkUnit(unit) {
      if (unit.name === 'app') throw new TypeError('oops');
      if (unit.name === 'zoo') yield { message: 'seen', at: unit.objects[0], unit };
    },
  });
  const result = await lintWith([fragile], { cwd: twoApps() });
  expect(result.internalErrors).toEqual(['rule acme/fragile failed on Kustomization flux-system/app: oops']);
  expect(briefly(result)).toEqual(['note acme/fragile zoo/job.yaml:1']);
});

it.each([
  ['checkCluster', /^rule acme\/fragile failed on cluster \S+: oops$/],
  ['checkWorld', /^rule acme\/fragile failed: oops$/],
  ['load', /^rule acme\/fragile failed: oops$/],
])('runs the other rules when %s throws', async (step, line) => {
  const fragile = ruleWith({ [step]: throwing(new TypeError('oops')) });
  const result = await lintWith([fragile, rules.fluxJobTtl], { cwd: makeDirectory(fluxApp()) });
  expect(result.internalErrors).toEqual([expect.stringMatching(line)]);
  expect(briefly(result)).toEqual([TTL]);
});

const aborted = AbortSignal.abort().reason;
const tracedTooLate = { ...lost, render: { ...lost.render, trace: () => Promise.reject(aborted) } };

it.each([
  ['loads', { load: throwing(aborted) }],
  ['checks a unit', { checkUnit: throwing(aborted) }],
  ['has its line traced', { checkWorld: () => [{ message: 'seen', at: tracedTooLate }] }],
])('ends a run that is cancelled while a rule %s', async (_, checks) => {
  await expect(lintWith([ruleWith(checks)], { cwd: makeDirectory(fluxApp()) })).rejects.toBe(aborted);
});

it('runs no further rule once a pause throws', async () => {
  const [first, second] = [vi.fn(() => []), vi.fn(() => [])];
  const stop = new Error('stop');
  const pause = vi.fn().mockResolvedValueOnce(undefined).mockRejectedValue(stop);
  const active = [first, second].map((checkWorld) => ({ rule: ruleWith({ checkWorld }) }));
  await expect(judge({}, active, pause)).rejects.toBe(stop);
  expect([first.mock.calls.length, second.mock.calls.length]).toEqual([1, 0]);
});
