import { expect, it } from 'vitest';
import { editDistance, unknownName } from '../../src/base/spelling.ts';

it.each([
  ['replicas', 'replicas', 0],
  ['replicas', 'repilcas', 1],
  ['replicas', 'replica', 1],
  ['', 'abc', 3],
  ['abcdefgh', 'uvwxyzgh', 6],
])('counts the edits from %j to %j', (a, b, edits) => expect(editDistance(a, b)).toBe(edits));

it('suggests the nearest known name', () => {
  expect(unknownName('key', 'igonre', ['rules', 'ignore'])).toBe('unknown key "igonre"; did you mean "ignore"?');
});
