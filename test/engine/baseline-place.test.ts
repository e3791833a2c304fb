import { existsSync, mkdirSync, readFileSync, rmSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, it } from 'vitest';
import { lint } from '../../src/index.ts';
import { runBuilt } from '../support/built.ts';
import { commitAll, git, makeDirectory, makeRepository, writeFiles } from '../support/repository.ts';
import { briefly, synclint } from '../support/run.ts';
import { application, fluxApp, job, kustomization } from '../support/samples.ts';

const DEFAULT = '.synclint-baseline.json';
const filesIn = (...path) => JSON.parse(readFileSync(join(...path), 'utf8')).findings.map(({ file }) => file);
const statusOf = async (cwd, ...args) => (await synclint(cwd, args)).status;

async function baselined(files = {}) {
  const cwd = makeRepository(fluxApp(files));
  expect(await statusOf(cwd, '--update-baseline')).toBe(0);
  return cwd;
}

describe('the default baseline', () => {
  it('is read from any directory, by the command and the library, and the report names it', async () => {
    const cwd = await baselined();
    expect(await synclint(cwd)).toMatchObject({
      status: 0,
      stdout: expect.stringContaining(`1 in the baseline ${DEFAULT}`),
    });
    expect(await lint({ cwd: join(cwd, 'app') })).toMatchObject({ findings: [], baseline: join('..', DEFAULT) });
    expect(await statusOf(makeDirectory(), cwd)).toBe(0);
  });

  it.each(['github', 'gitlab', 'junit', 'line', 'sarif'])('is named on standard error beside %s', async (format) => {
    const { stderr } = runBuilt(await baselined(), ['--format', format]);
    expect(stderr).toContain(DEFAULT);
  });

  it('is written at the root from a subdirectory, and keeps the entries of the others', async () => {
    const cwd = await baselined({
      'clusters/prod/seed.yaml': kustomization({ name: 'seed', path: './seed' }),
      'seed/job.yaml': job({ name: 'seed' }),
    });
    writeFiles(cwd, { 'app/job.yaml': '' });
    await synclint(join(cwd, 'app'), ['--update-baseline']);
    expect([filesIn(cwd, DEFAULT), existsSync(join(cwd, 'app', DEFAULT))]).toEqual([['seed/job.yaml'], false]);
  });

  it('gives way to one beside a configuration with root', async () => {
    const cwd = makeRepository({
      'a/.synclint.yaml': 'root: true\n',
      [DEFAULT]: 'damaged',
      [`a/${DEFAULT}`]: '{"version": 1, "findings": []}',
    });
    expect(await statusOf(cwd, 'a')).toBe(0);
  });

  it('is switched off by the option or the configuration, even if it is damaged', async () => {
    const cwd = await baselined();
    expect(await statusOf(cwd, '--no-baseline')).toBe(1);
    writeFiles(cwd, { [DEFAULT]: '<<<<<<< HEAD\n' });
    expect([await statusOf(cwd), await statusOf(cwd, '--no-baseline'), await statusOf(cwd, 'graph')]).toEqual([
      2, 1, 0,
    ]);
    writeFiles(cwd, { '.synclint.yaml': 'baseline: false\n' });
    expect([await statusOf(cwd), await statusOf(cwd, '--update-baseline')]).toEqual([1, 2]);
  });

  it('hides old findings beside --new-only, and counts each once', async () => {
    const cwd = await baselined();
    writeFiles(cwd, { 'app/old.yaml': job({ name: 'old' }) });
    commitAll(cwd);
    writeFiles(cwd, { 'app/new.yaml': job({ name: 'new' }) });
    git(cwd, 'add', '.');
    const result = await lint({ cwd, base: 'HEAD', newOnly: true });
    expect(briefly(result)).toEqual(['warning flux/job-ttl app/new.yaml:7']);
    expect(result).toMatchObject({ stale: [], summary: { baselined: 1, old: 1 } });
  });

  it('is no manifest and no custom rule, even if it is named', async () => {
    const rule = '{"id": "acme/any", "cel": "true", "message": "m"}';
    const cwd = await baselined({ '.synclint.yaml': 'customRules: ["*.json"]\n', 'rule.json': rule });
    expect(await lint({ cwd, paths: [DEFAULT] })).toMatchObject({ findings: [], gaps: [], summary: { units: 0 } });
    writeFiles(cwd, { [DEFAULT]: '{"apiVersion": "v1", "kind": ' });
    expect((await lint({ cwd, paths: [DEFAULT], baseline: false })).findings).toEqual([]);
  });

  it('still breaks an Application that syncs its directory, as it does in Argo CD', async () => {
    const cwd = makeRepository({ 'argo/app.yaml': application({ path: '.' }), 'job.yaml': job() });
    await synclint(cwd, ['--update-baseline']);
    expect(briefly(await lint({ cwd }))).toContain(`error input/build-failed ${DEFAULT}:1`);
  });

  it('is not read through a link that leaves the repository', async () => {
    const [other, cwd] = [await baselined(), makeRepository(fluxApp())];
    symlinkSync(join(other, DEFAULT), join(cwd, DEFAULT));
    await expect(lint({ cwd })).rejects.toThrow('must be a file of the repository');
  });
});

describe('a configured baseline', () => {
  it("starts at the configuration's directory, and is made with its own", async () => {
    const cwd = makeRepository(fluxApp({ 'ci/lint.yaml': 'baseline: known/findings.json\n' }));
    const run = (...args) => synclint(join(cwd, 'app'), ['--config', '../ci/lint.yaml', ...args]);
    expect(await run()).toMatchObject({
      status: 2,
      stderr: expect.stringContaining('create it with --update-baseline'),
    });
    expect((await run('render')).status).toBe(0);
    await run('--update-baseline');
    expect([filesIn(cwd, 'ci/known/findings.json'), (await run()).status]).toEqual([['app/job.yaml'], 0]);
  });

  it('beats the default, and gives way to the option', async () => {
    const cwd = await baselined();
    writeFiles(cwd, { '.synclint.yaml': 'baseline: none.json\n', 'none.json': '{"version": 1, "findings": []}' });
    expect([await statusOf(cwd), await statusOf(cwd, '--baseline', DEFAULT)]).toEqual([1, 0]);
  });

  it.each(['../outside.json', '.git/baseline.json', 'link/baseline.json'])('cannot be %s', async (name) => {
    const parent = makeDirectory(Object.fromEntries([['repository/.synclint.yaml', `baseline: ${name}\n`]]));
    const cwd = join(parent, 'repository');
    symlinkSync(parent, join(cwd, 'link'));
    await expect(lint({ cwd, updateBaseline: true })).rejects.toThrow('lies outside the repository');
    expect(existsSync(join(cwd, name))).toBe(false);
  });

  it.each(['true', '[a.json]'])('cannot be the value %s', async (value) => {
    const cwd = makeRepository({ '.synclint.yaml': `baseline: ${value}\n` });
    await expect(lint({ cwd })).rejects.toThrow('.synclint.yaml:1: baseline must be the name of a file, or false');
  });
});

describe('an update keeps the entries', () => {
  it('of a submodule that is not checked out', async () => {
    const cwd = await baselined();
    git(cwd, 'rm', '-rq', 'app');
    git(cwd, 'update-index', '--add', '--cacheinfo', `160000,${'1'.repeat(40)},app`);
    mkdirSync(join(cwd, 'app'));
    await synclint(cwd, ['--update-baseline']);
    expect(filesIn(cwd, DEFAULT)).toEqual(['app/job.yaml']);
  });

  it('of standard input, until it is given again', async () => {
    const cwd = makeRepository({ 'README.md': '' });
    await lint({ cwd, stdin: job(), deployer: 'flux', updateBaseline: true });
    await lint({ cwd, updateBaseline: true });
    expect(filesIn(cwd, DEFAULT)).toEqual(['-']);
    await lint({ cwd, stdin: job().replace('Job', 'Thing'), updateBaseline: true });
    expect(readFileSync(join(cwd, DEFAULT), 'utf8')).not.toContain('job-ttl');
  });

  it('of another repository, until it is given again', async () => {
    const repoURL = 'https://github.com/acme/other';
    const cwd = makeRepository({ 'app.yaml': application({ repoURL, path: 'app' }) });
    const other = makeDirectory({ 'app/job.yaml': job().replace('restartPolicy', 'restartPolcy') });
    await lint({ cwd, sources: { [repoURL]: other }, updateBaseline: true });
    const recorded = filesIn(cwd, DEFAULT);
    expect(recorded[0]).toMatch(/^\.\.\/.*app\/job.yaml$/);
    await lint({ cwd, updateBaseline: true });
    expect(filesIn(cwd, DEFAULT)).toEqual(recorded);
    rmSync(join(other, 'app/job.yaml'));
    await lint({ cwd, sources: { [repoURL]: other }, updateBaseline: true });
    expect(filesIn(cwd, DEFAULT)).not.toContain(recorded[0]);
  });
});
