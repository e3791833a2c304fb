import { expect, test } from 'vitest';
import { faultsOfJob } from '../../src/kube/job-faults.ts';
import { unknownValue } from '../../src/model/unknown.ts';
import { jobCases } from './job-cases.ts';
import { sample } from './manifests.ts';

for (const { title, object, faults } of jobCases) {
  test(title, () => expect(faultsOfJob(object).map(({ kind }) => kind)).toEqual(faults));
}

test.each([
  ['Job', 'POD.restartPolicy: ?'],
  ['Job', 'spec.template: ?'],
  ['Job', 'metadata.name: Migrate-?'],
  ['Job', 'POD.volumes: [{name: ?}], MAIN.volumeMounts: [{name: a, mountPath: /a}]'],
  ['Job', 'spec.completionMode: ?, spec.backoffLimitPerIndex: 1'],
  ['CronJob', 'spec.schedule: ?, spec.timeZone: ?'],
])('an unknown value is no fault: %s %s', (kind, edit) => {
  expect(faultsOfJob(sample(kind, 'job', edit.replaceAll('?', unknownValue('${X}'))))).toEqual([]);
});
