import { afterEach, expect, it, vi } from 'vitest';
import * as rules from '../../rules/index.ts';
import { kustomizeController } from '../../src/deployers/flux/kustomization.ts';
import { lintWith } from '../../src/engine/lint.ts';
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
    check: (world) =>
      world.units().flatMap((unit) =>
        unit.objects.map((object) => ({
          message: 'seen',
          data: { what: 'seen' },
          at: object,
          unit,
          object,
          ...flaw,
        })),
      ),
  };
  const result = await lintWith([fragile, rules.fluxJobTtl], { cwd: makeDirectory(fluxApp()) });
  expect(result.internalErrors).toEqual([
    expect.stringContaining(`rule acme/fragile could not ${task} for Job default/migrate`),
  ]);
  expect(briefly(result)).toEqual(['note acme/fragile app/job.yaml:1', TTL]);
});
