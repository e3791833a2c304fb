import { expect, it } from 'vitest';
import { lint } from '../../../src/index.ts';
import { makeDirectory } from '../../support/repository.ts';
import { briefly } from '../../support/run.ts';
import { withPath } from '../../support/tools.ts';
import { CHART } from './units.ts';

const job = (metadata, spec) => `apiVersion: batch/v1\nkind: Job\nmetadata:\n${metadata}\nspec:\n${spec}\n`;

it('judges flags, and what the text of a template shows of its Job, without helm', async () => {
  const cwd = makeDirectory({
    ...CHART,
    'charts/shop/templates/job.yaml': job('  name: migrate-{{ .Release.Revision }}', '  ttlSecondsAfterFinished: 60'),
    'charts/shop/templates/seed.yaml': job('  name: seed', '  backoffLimit: 1'),
    'deploy.sh': 'helm upgrade shop charts/shop --wait-for-jobs\nhelm upgrade shop charts/shop --wait\n',
  });
  const result = await withPath([], () => lint({ cwd }), makeDirectory());
  expect(briefly(result).sort()).toEqual([
    'note helm/job-immutable charts/shop/templates/seed.yaml:4',
    'note helm/job-not-awaited deploy.sh:2',
    'note helm/job-ttl charts/shop/templates/job.yaml:6',
    'warning helm/job-not-awaited deploy.sh:1',
  ]);
});
