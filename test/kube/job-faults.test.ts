import { expect, test } from 'vitest';
import { faultsOf } from '../../src/kube/validation/objects.ts';
import { unknownValue } from '../../src/model/unknown.ts';
import { jobCases } from './job-cases.ts';
import { sample } from './manifests.ts';

for (const { title, object, faults } of jobCases) {
  test(title, () => expect(faultsOf(object, '1.34').map(({ kind }) => kind)).toEqual(faults));
}

test.each([
  ['Job', 'POD.restartPolicy: ?'],
  ['Job', 'spec.template: ?'],
  ['Job', 'metadata.name: Migrate-?'],
  ['Job', 'POD.volumes: [{name: ?}], MAIN.volumeMounts: [{name: a, mountPath: /a}]'],
  ['Job', 'spec.completionMode: ?, spec.backoffLimitPerIndex: 1'],
  ['CronJob', 'spec.schedule: ?, spec.timeZone: ?'],
])('an unknown value is no fault: %s %s', (kind, edit) => {
  expect(faultsOf(sample(kind, 'job', edit.replaceAll('?', unknownValue('${X}'))), '1.34')).toEqual([]);
});
