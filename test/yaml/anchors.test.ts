import { expect, it } from 'vitest';
import { anchorFinder, isAnchored, parseLastDocument } from '../../src/yaml/anchors.ts';
import { scalarText, valuesAt } from '../../src/yaml/nodes.ts';

it('resolves an alias to the last anchor of its name before it', () => {
  const { root, resolve } = parseLastDocument('x: 0\n---\na: &n 1\nb: &n 2\nc: *n\nd: &n 3\n');
  expect(scalarText(resolve(valuesAt(root, 'c')[0]))).toBe('2');
  expect(parseLastDocument('a: [').root).toBeUndefined();
});

it('lists the anchors along a path', () => {
  const along = anchorFinder('&a kind: Pod\n&b list:\n  - &c name: x\n    port: 1\n  - &d y\n');
  const shown = (...path) => along(path).map(({ anchor, depth }) => anchor + depth);
  expect(shown()).toEqual(['a0']);
  expect(shown('list', 0, 'name')).toEqual(['b1', 'c2', 'c3']);
  expect(shown('list', 0, 'port')).toEqual(['b1', 'c2']);
  expect(shown('list', 1, 'absent')).toEqual(['b1', 'd2']);
});

it('finds an anchor below a path, also in embedded YAML', () => {
  const files = { textOf: () => 'a: {b: &n 1}\nc: *n\nd: "e: &m 1"\n' };
  const at = (...path) => ({ kind: 'yaml', file: 'f', document: 0, path });
  expect(['a', 'c', 'd'].map((key) => isAnchored(files, at(key)))).toEqual([true, false, false]);
  expect(isAnchored(files, { kind: 'embedded', host: at('d'), document: 0, path: ['e'] })).toBe(true);
});
