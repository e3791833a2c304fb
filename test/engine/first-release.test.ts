import { readFileSync } from 'node:fs';
import { expect, it } from 'vitest';
import { makeRepository } from '../support/repository.ts';
import { briefly, synclint } from '../support/run.ts';

const FILES = readFileSync(new URL('first-release.txtar', import.meta.url), 'utf8');

const report = async (...args) =>
  JSON.parse((await synclint(makeRepository(FILES), ['--format', 'json', ...args])).stdout);

it('finds what the first release found with its configuration', async () => {
  expect(briefly(await report('--no-baseline'))).toEqual([
    'error input/build-failed apps/broken/kustomization.yaml:2',
    'error acme/job-deadline apps/shop/migrate.yaml:6',
    'error flux/job-ttl apps/shop/migrate.yaml:7',
    'error helm/hook-invalid charts/web/prod.yaml:1',
    'error argo/annotation-invalid vendor/apps/jobs/seed.yaml:6',
    'warning acme/own-registry vendor/apps/jobs/seed.yaml:11',
  ]);
});

it('hides all of that with the baseline of the first release', async () => {
  expect(await report()).toMatchObject({ findings: [], summary: { baselined: 6, ignored: 1 } });
});
