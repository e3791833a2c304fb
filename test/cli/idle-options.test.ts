import { expect, it } from 'vitest';
import { makeRepository } from '../support/repository.ts';
import { synclint } from '../support/run.ts';
import { chart, fluxApp, job } from '../support/samples.ts';

const OPTIONS = ['--set', 'a=b', '--values', 'mine.yaml', '--deployer', 'argo'];
const repository = () =>
  makeRepository(fluxApp({ ...chart('web', { 'templates/job.yaml': job() }), 'mine.yaml': 'a: c\n' }));
const idleIn = ({ stderr }) => stderr.match(/--\w+(?= had no effect)/g) ?? [];

it.each([[[]], [['render']], [['graph']]])('%j says which options apply to nothing', async (command) => {
  const cwd = repository();
  const idle = await synclint(cwd, [...command, ...OPTIONS, 'app']);
  expect(idleIn(idle)).toEqual(['--values', '--set', '--deployer']);
  expect(idle.status).toBe((await synclint(cwd, [...command, 'app'])).status);
  expect(idleIn(await synclint(cwd, [...command, ...OPTIONS, 'web']))).toEqual([]);
});

it('lets plain manifests take a deployer, but no values', async () => {
  const cwd = makeRepository({ 'job.yaml': job(), 'mine.yaml': 'a: c\n' });
  expect(idleIn(await synclint(cwd, OPTIONS))).toEqual(['--values', '--set']);
});
