import { chmodSync, readFileSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { expect, it, vi } from 'vitest';
import { lint } from '../../src/index.ts';
import { CLI } from '../support/built.ts';
import { commitAll, git, makeDirectory, makeRepository, writeFiles } from '../support/repository.ts';
import { briefly } from '../support/run.ts';
import { application, fluxApp, job } from '../support/samples.ts';
import { withPath } from '../support/tools.ts';

const USUAL = ['warning flux/job-ttl app/job.yaml:7'];

it('lints without git on PATH, and says what that costs', async () => {
  const cwd = makeRepository(fluxApp());
  const result = await withPath([], () => lint({ cwd }), '');
  expect(briefly(result)).toEqual(USUAL);
  expect(result.gaps).toMatchObject([{ reason: expect.stringContaining('git is not installed') }]);
  await expect(withPath([], () => lint({ cwd, base: 'HEAD' }), '')).rejects.toThrow('git is not installed');
});

it("respects Git's refusal of another user's checkout, and gives the way out", async () => {
  const cwd = makeRepository(fluxApp());
  vi.stubEnv('GIT_TEST_ASSUME_DIFFERENT_OWNER', '1');
  for (const scope of ['GLOBAL', 'SYSTEM']) vi.stubEnv(`GIT_CONFIG_${scope}`, join(cwd, 'none'));
  vi.stubEnv('GIT_CONFIG_COUNT', '0');
  const result = await lint({ cwd });
  expect(briefly(result)).toEqual(USUAL);
  expect(result.gaps).toMatchObject([{ remedy: expect.stringContaining('safe.directory') }]);
});

it('lints a repository with no commits, also against HEAD', async () => {
  const cwd = makeDirectory(fluxApp());
  git(cwd, 'init', '-q');
  expect(briefly(await lint({ cwd, base: 'HEAD' }))).toEqual(USUAL);
});

it('takes a tracked file that was deleted as absent', async () => {
  const cwd = makeRepository(fluxApp({ 'app/old.yaml': job({ name: 'old' }) }));
  rmSync(join(cwd, 'app/old.yaml'));
  expect(briefly(await lint({ cwd }))).toEqual(USUAL);
});

it('knows the deployed branch with a detached HEAD', async () => {
  const cwd = makeRepository({ 'a.yaml': application().replace('    path:', '    targetRevision: main\n    path:') });
  git(cwd, 'checkout', '-q', '--detach');
  git(cwd, 'branch', '-qD', 'main');
  expect((await lint({ cwd })).findings).toMatchObject([{ rule: 'argo/source-missing', level: 'error' }]);
});

it("reads a submodule's files as tracked", async () => {
  const cwd = makeRepository({ 'a.yaml': application() });
  git(cwd, '-c', 'protocol.file.allow=always', 'submodule', '-q', 'add', makeRepository({ 'job.yaml': job() }), 'app');
  commitAll(cwd);
  expect((await lint({ cwd, base: 'HEAD' })).findings).toMatchObject([{ rule: 'argo/job-ttl' }]);
});

it.each(['the main work tree', 'a linked work tree'])('sees the index being committed under a hook in %s', (place) => {
  const main = makeRepository({ 'deploy/.synclint.yaml': 'root: true\n', 'deploy/a.yaml': application() });
  const hooks = makeDirectory({
    'pre-commit': `#!/bin/sh\n"${process.execPath}" "${CLI}" deploy --base HEAD --format json >report\nexit 0\n`,
  });
  chmodSync(join(hooks, 'pre-commit'), 0o755);
  const cwd = place.includes('linked') ? join(makeDirectory(), 'linked') : main;
  if (cwd !== main) git(main, 'worktree', 'add', '-q', cwd);
  writeFiles(cwd, Object.fromEntries(['a', 'b'].map((name) => [`deploy/app/${name}.yaml`, job({ name })])));
  git(cwd, 'add', '.');
  git(cwd, '-c', `core.hooksPath=${hooks}`, 'commit', '-qm', 'test', '--', 'deploy/app/a.yaml');
  const { findings } = JSON.parse(readFileSync(join(cwd, 'report'), 'utf8'));
  expect(findings.filter(({ rule }) => rule === 'input/untracked')).toMatchObject([
    { location: { file: 'deploy/app/b.yaml' } },
  ]);
  expect(git(cwd, 'show', '--name-only', '--format=')).toBe('deploy/app/a.yaml\n');
});
