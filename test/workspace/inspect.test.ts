import { expect, it } from 'vitest';
import { graph, render, UsageError } from '../../src/index.ts';
import { makeRepository } from '../support/repository.ts';
import { synclint } from '../support/run.ts';
import { fluxApp, job, kustomization } from '../support/samples.ts';

const VARIABLE = ['$', '{NAME}'].join('');
const SUBSTITUTE = '  postBuild:\n    substituteFrom: [{kind: Secret, name: vars}]\n';
const files = fluxApp({
  'clusters/prod/app.yaml': kustomization() + SUBSTITUTE,
  'app/job.yaml': job({ name: VARIABLE }),
  'clusters/prod/broken.yaml': kustomization({ name: 'broken', path: './broken' }),
  'broken/kustomization.yaml': 'resources: [missing.yaml]\n',
});

it('renders plain data, with variables as they are written', async () => {
  const rendering = await render({ cwd: makeRepository(files), unit: 'flux-system/app' });
  expect(rendering.units).toMatchObject([
    {
      label: 'Kustomization flux-system/app',
      deployer: 'flux',
      cluster: 'clusters/prod',
      file: 'clusters/prod/app.yaml',
      objects: [{ kind: 'Job', metadata: { name: VARIABLE } }],
      failures: [],
    },
  ]);
  expect(JSON.parse(JSON.stringify(rendering))).toStrictEqual(rendering);
});

it('gives a failed build as data, and throws on what was asked wrongly', async () => {
  const cwd = makeRepository(files);
  expect((await render({ cwd, paths: ['broken'] })).units).toMatchObject([
    { objects: [], failures: [expect.stringContaining('missing.yaml')] },
  ]);
  await expect(render({ cwd, unit: 'ap' })).rejects.toThrow(UsageError);
  await expect(render({ cwd, unit: 'app', paths: ['app'] })).rejects.toThrow('not both');
});

it('gives the graph that the command prints', async () => {
  const cwd = makeRepository(files);
  expect(await graph({ cwd })).toStrictEqual(JSON.parse((await synclint(cwd, ['graph', '--format=json'])).stdout));
});

it.each([render, graph])('can be cancelled', async (inspect) => {
  const signal = AbortSignal.abort(new Error('enough'));
  await expect(inspect({ cwd: makeRepository(files), signal })).rejects.toThrow('enough');
});
