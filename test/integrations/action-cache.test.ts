import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, it } from 'vitest';
import { startGitServer } from '../fetch/git-server.ts';
import { packChart, startRepository } from '../fetch/servers.ts';
import { kustomization, marker } from '../fetch/sources-support.ts';
import { fluxSource, fromRepository, helmRelease } from '../fetch/support.ts';
import { makeRunner, runAction } from '../support/action.ts';
import { makeRepository } from '../support/repository.ts';
import { job } from '../support/samples.ts';

const LOGIN = 'me:hunter2';

const needsLogin = ({ headers }, response) =>
  headers.authorization !== `Basic ${btoa(LOGIN)}` && response.writeHead(401, { 'www-authenticate': 'Basic' }).end();

it('saves the downloads whenever they change, also when the lint fails, and never their login', async () => {
  const charts = await startRepository(
    [packChart('shop', '1.0.0', { 'templates/a.yaml': marker('a') })],
    undefined,
    needsLogin,
  );
  const gitServer = await startGitServer({ intercept: needsLogin });
  const platform = gitServer.repository('platform');
  platform.commit({ 'deploy/b.yaml': marker('b') });
  const cwd = makeRepository({
    'cluster/all.yaml': [
      fluxSource('HelmRepository', 'acme', `url: 'http://${LOGIN}@${charts.host}'`),
      helmRelease('shop', fromRepository()),
      fluxSource('GitRepository', 'platform', `url: 'http://${LOGIN}@${gitServer.host}/platform', ref: {branch: main}`),
      kustomization('platform', 'platform'),
    ].join(''),
  });
  const runner = makeRunner();
  const run = async (inputs = {}) => {
    const { status } = await runAction(cwd, { inputs: { fetch: true, args: '--strict', ...inputs }, runner });
    return { status, entries: runner.caches.size };
  };

  expect(await run()).toEqual({ status: 0, entries: 1 });
  expect(await run()).toEqual({ status: 0, entries: 1 });
  expect(charts.downloads()).toHaveLength(1);
  platform.commit({ 'deploy/job.yaml': job() });
  expect(await run({ cache: false })).toEqual({ status: 1, entries: 1 });
  expect(await run()).toEqual({ status: 1, entries: 2 });

  const saved = readdirSync([...runner.caches.values()].at(-1), { recursive: true, withFileTypes: true })
    .filter((entry) => entry.isFile())
    .map(({ parentPath, name }) => `${parentPath}/${name}\n${readFileSync(join(parentPath, name), 'latin1')}`)
    .join();
  expect(saved).toMatch(/\/charts\/.*\/sources\/.*got-b|\/sources\/.*got-b.*\/charts\//s);
  for (const secret of ['hunter2', btoa(LOGIN), charts.host, gitServer.host]) expect(saved).not.toContain(secret);
});
