import { existsSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, it } from 'vitest';
import { commitAll, makeRepository } from '../support/repository.ts';
import { synclint } from '../support/run.ts';
import { application, chart, fluxApp, job, kustomization } from '../support/samples.ts';

const BASELINE = '.synclint-baseline.json';
const TYPO = job({ spec: '  backofLimit: 1\n' });

async function init(files) {
  const cwd = makeRepository(files);
  const { stdout } = await synclint(cwd, ['init', '--from', 'tools/synclint@v1']);
  return { cwd, stdout, has: (file) => existsSync(join(cwd, file)) };
}

const rendered = async (cwd) => {
  const { status, stdout } = await synclint(cwd, ['render']);
  return { status, stdout };
};

it('gives the baseline a name that an Application of the root does not read', async () => {
  const files = { 'argo/app.yaml': application({ path: '.' }), 'job.yaml': TYPO };
  const { cwd, has, stdout } = await init(files);
  expect([has(BASELINE), has('.synclint-baseline'), has('.pre-commit-config.yaml')]).toEqual([false, true, true]);
  expect(stdout).toContain('--no-baseline');
  commitAll(cwd);
  expect(await rendered(cwd)).toEqual(await rendered(makeRepository(files)));
  expect((await synclint(cwd)).status).toBe(0);
  expect((await synclint(cwd, ['init'])).stdout).toContain('Nothing was changed.');
});

it('asks for the name of that baseline to be added to a configuration that is there', async () => {
  const files = { 'argo/app.yaml': application({ path: '.' }), 'job.yaml': TYPO, '.synclint.yaml': 'failOn: error\n' };
  const { cwd, stdout } = await init(files);
  expect(stdout).toContain('Add "baseline: .synclint-baseline" to .synclint.yaml.');
  expect(readFileSync(join(cwd, '.synclint.yaml'), 'utf8')).toBe('failOn: error\n');
});

it('writes nothing that a Kustomization of the root would read, until .sourceignore hides it', async () => {
  const source = `apiVersion: source.toolkit.fluxcd.io/v1
kind: GitRepository
metadata: {name: flux-system, namespace: flux-system}
spec: {interval: 1m, url: 'https://github.com/acme/fleet', ref: {branch: main}}
`;
  const sync = `${source}---\n${kustomization({ name: 'flux-system', path: './' })}`;
  const files = { 'flux-system/gotk-sync.yaml': sync, 'job.yaml': job() };
  const before = await rendered(makeRepository(files));
  const { cwd, has, stdout } = await init(files);
  expect(stdout).toContain('Did not write .synclint.yaml: Kustomization flux-system/flux-system would read it');
  expect(stdout).toContain('list .synclint.yaml, .pre-commit-config.yaml in .sourceignore');
  expect(stdout).not.toContain('pre-commit install');
  expect([has('.synclint.yaml'), has('.pre-commit-config.yaml'), has(BASELINE)]).toEqual([false, false, true]);
  expect(await rendered(cwd)).toEqual({ ...before, status: 0 });

  writeFileSync(join(cwd, '.sourceignore'), '.synclint.yaml\n.pre-commit-config.yaml\n.github/\n');
  await synclint(cwd, ['init']);
  expect([has('.synclint.yaml'), has('.pre-commit-config.yaml')]).toEqual([true, true]);
  expect(await rendered(cwd)).toEqual(before);
});

it('allows for a sync from elsewhere where the root holds plain manifests, and only there', async () => {
  const { has, stdout } = await init({ 'job.yaml': TYPO });
  expect([has(BASELINE), has('.synclint-baseline')]).toEqual([false, true]);
  expect(stdout).toContain("If Flux syncs this repository's root");
  for (const files of [
    { 'app/job.yaml': TYPO },
    { 'job.yaml': TYPO, 'kustomization.yaml': 'resources: [job.yaml]\n' },
    chart('.', { 'templates/job.yaml': TYPO }),
  ])
    expect((await init(files)).has(BASELINE)).toBe(true);
});

it('takes a stray HelmRelease for no cluster', async () => {
  const release = `apiVersion: helm.toolkit.fluxcd.io/v2
kind: HelmRelease
metadata: {name: old, namespace: default}
spec: {interval: 1h, chartRef: {kind: OCIRepository, name: old}}
`;
  const { stdout } = await init(fluxApp({ 'base/oncall/release.yaml': release }));
  expect(stdout).toMatch(/1 HelmRelease\n +Clusters +1 for Flux \(clusters\/prod\)/);
});
