import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { readFileSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { expect, it, onTestFinished } from 'vitest';
import { CLI, runBuilt } from '../support/built.ts';
import { commitAll, git, makeDirectory, makeRepository, writeFiles } from '../support/repository.ts';
import { chart, fluxApp, job } from '../support/samples.ts';

/** Starts a watch. `next` waits for its next report, and gives what that wrote. */
function watching(cwd, ...args) {
  const child = spawn(process.execPath, [CLI, '--watch', ...args], { cwd, env: { ...process.env, FORCE_COLOR: '' } });
  onTestFinished(() => child.kill());
  let output = { stdout: '', stderr: '' };
  for (const name of ['stdout', 'stderr']) child[name].on('data', (text) => (output[name] += text));
  async function next(isDone = () => true) {
    await expect.poll(() => output.stderr.includes('watching') && isDone(output), { timeout: 30_000 }).toBe(true);
    const report = output;
    output = { stdout: '', stderr: '' };
    return report;
  }
  const shows = (text) => next(({ stdout, stderr }) => (stdout + stderr).includes(text));
  return { child, next, shows };
}

it("prints the command's report, then another after each change, until it is interrupted", async () => {
  const cwd = makeRepository(fluxApp());
  const watch = watching(cwd);
  expect((await watch.shows('Units:')).stdout).toBe(runBuilt(cwd).stdout);
  writeFiles(cwd, { 'app/job.yaml': `# moved\n${job()}` });
  expect((await watch.shows('app/job.yaml:8')).stdout).toBe(runBuilt(cwd).stdout);
  writeFiles(cwd, { '.synclint.yaml': 'rulez: {}\n' });
  expect((await watch.shows('synclint: .synclint.yaml:1: ')).stdout).toBe('');
  rmSync(join(cwd, '.synclint.yaml'));
  await watch.shows('app/job.yaml:8');
  watch.child.kill('SIGINT');
  expect(await once(watch.child, 'exit')).toEqual([null, 'SIGINT']);
});

it('does not answer its own report, which it writes into the repository', async () => {
  const cwd = makeRepository(fluxApp());
  const watch = watching(cwd, '--format', 'line', '--format', 'sarif=report.sarif');
  await watch.shows('app/job.yaml:7');
  writeFiles(cwd, { 'app/job.yaml': `# moved\n${job()}` });
  expect((await watch.shows('app/job.yaml:8')).stdout).not.toContain('app/job.yaml:7');
  expect(readFileSync(join(cwd, 'report.sarif'), 'utf8')).toContain('"startLine": 8');
});

it('judges the change from a base that moves', async () => {
  const cwd = makeRepository(fluxApp());
  writeFiles(cwd, { 'app/other.yaml': job({ name: 'other' }) });
  git(cwd, 'add', '-A');
  const watch = watching(cwd, '--base', 'HEAD', '--new-only');
  await watch.shows('1 already in the base revision');
  commitAll(cwd);
  expect((await watch.shows('2 already in the base revision')).stdout).toContain('No errors or warnings');
});

it('follows values outside the repository, and subcharts that Git ignores', async () => {
  const config = (name) => `apiVersion: v1\nkind: ConfigMap\nmetadata:\n  name: ${name}\n`;
  const outside = makeDirectory({ 'values.yaml': 'name: fine\n' });
  const cwd = makeRepository({
    '.gitignore': 'shop/charts/\n',
    ...chart('shop', { 'templates/a.yaml': config('{{ .Values.name }}') }),
    'shop/charts/sub/Chart.yaml': 'apiVersion: v2\nname: sub\nversion: 1.0.0\n',
  });
  const watch = watching(cwd, '--values', join(outside, 'values.yaml'));
  await watch.shows('in 1 object');
  writeFiles(cwd, { 'shop/charts/sub/templates/b.yaml': config('b') });
  await watch.shows('in 2 objects');
  writeFiles(outside, { 'values.yaml': 'name: Not_Fine\n' });
  expect((await watch.shows('Not_Fine')).stdout).toContain('1 error');
});

it.each([
  [['--fix'], '--watch cannot go with --fix'],
  [['-'], 'standard input cannot be watched'],
  [['missing'], 'missing: no such file or directory'],
  [['--rule', 'no/such=off'], 'no/such'],
  [['--new-only'], '--new-only needs --base'],
])('refuses %j at once', (args, complaint) => {
  const { status, stderr } = runBuilt(makeRepository(fluxApp()), ['--watch', ...args]);
  expect([status, stderr]).toEqual([2, expect.stringContaining(complaint)]);
});
