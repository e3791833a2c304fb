import { expect, it } from 'vitest';
import { groupsDefinedBy } from '../../src/kube/chart-crds.ts';
import { Field } from '../../src/model/field.ts';
import { startOf } from '../../src/model/origin.ts';

it.each([
  ['cert-manager', {}, false, []],
  ['cert-manager', { installCRDs: true, crds: { enabled: false } }, true, ['cert-manager.io']],
  ['keda', {}, true, ['keda.sh']],
  ['keda', { crds: { install: false } }, false, []],
  ['traefik', {}, false, ['traefik.io']],
  ['traefik', {}, true, []],
  ['constructor', {}, false, []],
])('knows the groups of %s with %j, skipping crds/: %s', (chart, values, skips, groups) => {
  expect(groupsDefinedBy(chart, new Field(values, startOf('values.yaml')), skips)).toEqual(groups);
});
