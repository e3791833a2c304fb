import { expect, test } from 'vitest';
import { entryCovers } from '../../../src/analysis/argo/ignore-differences.ts';
import { fieldOf } from './objects.ts';

const PATH = ['spec', 'template', 'metadata', 'annotations', 'example.com/at'];

test.each<[object, boolean]>([
  [{}, false],
  [{ jsonPointers: ['/spec/template'] }, true],
  [{ jsonPointers: ['/spec/template/metadata/annotations/example.com~1at'] }, true],
  [{ jsonPointers: ['/spec/template/metadata/annotations/example.com/at'] }, false],
  [{ jsonPointers: ['spec'] }, false],
  [{ jsonPointers: ['/spec/temp'] }, false],
  [{ jqPathExpressions: ['.spec.template.metadata.annotations["example.com/at"]'] }, true],
  [{ jqPathExpressions: ['.spec.template.metadata'] }, true],
  [{ jqPathExpressions: ['.spec.replicas'] }, false],
  [{ jqPathExpressions: ['.metadata.annotations'] }, false],
  [{ managedFieldsManagers: ['kubectl-rollout'] }, true],
])('%j covers a pod annotation: %s', (content, covered) => {
  expect(entryCovers({ group: '*', kind: '*', content: fieldOf(content) }, PATH)).toBe(covered);
});
