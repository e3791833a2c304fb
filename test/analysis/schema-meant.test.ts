import { load } from 'js-yaml';
import { expect, it } from 'vitest';
import { meantBy } from '../../src/analysis/schema/meant.ts';
import { bundledKindOf } from '../../src/kube/schema/bundled.ts';
import { checkObject } from '../../src/kube/schema/check.ts';
import { Field } from '../../src/model/field.ts';
import { dotted } from '../../src/model/field-path.ts';
import { startOf } from '../../src/model/origin.ts';

const { schema } = bundledKindOf({ group: '', version: 'v1', kind: 'Pod' });

function guessFor(spec) {
  const pod = { spec: load(spec) };
  const unknown = checkObject(pod, schema).faults.find(({ is }) => is === 'unknown');
  const meant = meantBy(new Field(pod, startOf('pod.yaml')), schema, unknown);
  return meant && `${meant.by} ${dotted(meant.path)}`;
}

it.each([
  ['{node_selector: {a: b}}', 'slip spec.nodeSelector'],
  ['{toleration: [{key: a}]}', 'slip spec.tolerations'],
  ['{tolaretions: [{key: a}]}', 'spelling spec.tolerations'],
  ['{volumes: [{name: a, secret: {name: b}}]}', 'words spec.volumes[0].secret.secretName'],
  ['{containers: [{name: a}], env: [{name: A}]}', 'place spec.containers[0].env'],
  ['{containers: [{name: a, limits: {cpu: 1}}]}', 'place spec.containers[0].resources.limits'],
  ['{containers: [{name: a, securityContext: {fsGroup: 1}}]}', 'place spec.securityContext.fsGroup'],
  [
    '{containers: [{name: a}], securityContext: {privileged: true}}',
    'place spec.containers[0].securityContext.privileged',
  ],
])('takes %s for %s', (spec, guess) => {
  expect(guessFor(spec)).toBe(guess);
});

it.each([
  '{schedulingGroup: {podGroupName: a}}',
  '{workloadRef: {name: a, podGroup: b}}',
  '{volumes: [{name: a, projected: {sources: [{podCertificate: {userAnnotations: {a: b}}}]}}]}',
])('sees no slip in %s, which a later Kubernetes has', (spec) => {
  expect(guessFor(spec) ?? 'likeness').toMatch(/^likeness/);
});
