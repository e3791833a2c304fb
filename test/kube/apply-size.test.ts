import { expect, test } from 'vitest';
import { ANNOTATIONS_LIMIT, oversizeOnApply } from '../../src/kube/apply-size.ts';
import { objectOf } from '../analysis/argo/objects.ts';

const holding = (text: string) => objectOf('v1', 'ConfigMap', 'big', { data: { text } });

test.each([
  ['x', 1],
  ['"', 2],
  ['é', 2],
  ['<', 6],
])('%s takes %i bytes', (character, bytes) => {
  const count = Math.floor(ANNOTATIONS_LIMIT / bytes);
  expect(oversizeOnApply(holding(character.repeat(count - 300)))).toBeUndefined();
  expect(oversizeOnApply(holding(character.repeat(count)))).toBeGreaterThan(ANNOTATIONS_LIMIT);
});

test('an annotation counts twice, but an old copy of the object not at all', () => {
  const annotatedWith = (key: string) =>
    objectOf('v1', 'ConfigMap', '', { metadata: { name: 'big', annotations: { [key]: 'x'.repeat(140_000) } } });
  expect(oversizeOnApply(annotatedWith('note'))).toBeGreaterThan(280_000);
  expect(oversizeOnApply(annotatedWith('kubectl.kubernetes.io/last-applied-configuration'))).toBeUndefined();
});
