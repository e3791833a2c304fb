import { expect, it } from 'vitest';
import { isAnchored, parseLastDocument } from '../../src/yaml/anchors.ts';
import { scalarText, valuesAt } from '../../src/yaml/nodes.ts';

it('resolves an alias to the last anchor of its name before it', () => {
  const { root, resolve } = parseLastDocument('x: 0\n---\na: &n 1\nb: &n 2\nc: *n\nd: &n 3\n');
  expect(scalarText(resolve(valuesAt(root, 'c')[0]))).toBe('2');
  expect(parseLastDocument('a: [').root).toBeUndefined();
});

it('finds an anchor below a path, also in embedded YAML', () => {
  const files = { textOf: () => 'a: {b: &n 1}\nc: *n\nd: "e: &m 1"\n' };
  const at = (...path) => ({ kind: 'yaml', file: 'f', document: 0, path });
  expect(['a', 'c', 'd'].map((key) => isAnchored(files, at(key)))).toEqual([true, false, false]);
  expect(isAnchored(files, { kind: 'embedded', host: at('d'), document: 0, path: ['e'] })).toBe(true);
});
