import { expect, it } from 'vitest';
import { archiveOf, metadata } from '../render/helm/support.ts';
import { makeRepository } from '../support/repository.ts';
import { synclint } from '../support/run.ts';

it('quotes no bytes of a packaged chart', async () => {
  const archive = archiveOf({
    'db/Chart.yaml': metadata('db'),
    'db/templates/a.yaml': 'apiVersion: v1\nkind: ConfigMap\nmetadata: {name: Not_Valid}\n',
  });
  const cwd = makeRepository({ 'app/Chart.yaml': metadata('app'), 'app/charts/db-1.0.0.tgz': archive });
  expect((await synclint(cwd)).stdout).toMatch(/┌─ app\/charts\/db-1\.0\.0\.tgz:1:1\n +=/);
});
