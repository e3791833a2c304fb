import { expect, test } from 'vitest';
import { parseValues } from '../../src/yaml/parse.ts';
import { repeatsIn } from '../../src/yaml/repeats.ts';

const repeats = (text: string) =>
  repeatsIn(text, parseValues(text, 'kubectl')).map(
    ({ document, path, loses }) => `${document} ${path.join('.')} ${loses ? 'loses' : 'keeps'}`,
  );

test.each([
  ['a: 1\nb: {a: 1}\n', []],
  ['a: 1\na: 2\n', ['0 a loses']],
  ['a: 1\n"a": 1\n', ['0 a keeps']],
  ['a:\na: 2\n', ['0 a keeps']],
  ['a: {x: 1}\na: {x: 1, z: 2}\n', ['0 a keeps']],
  ['a: [1, 2]\na: [2]\n', ['0 a loses']],
  ['a: 1\n---\nlist:\n  - name: x\n    name: z\n', ['1 list.0.name loses']],
  ['a: &a {x: 1}\nb: &b {z: 1}\nc: {<<: *a, <<: *b, x: 2}\n', []],
  ['a: &a [1]\nb: *a\nb: *a\n', ['0 b keeps']],
])('the repeated keys of %j', (text, expected) => {
  expect(repeats(text)).toEqual(expected);
});
