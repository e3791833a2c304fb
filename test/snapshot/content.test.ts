import { expect, it } from 'vitest';
import { Content } from '../../src/snapshot/content.ts';

const TEXT = 'name: café # synclint-ignore';
const marked = Buffer.from(`\uFEFF${TEXT}`, 'utf16le');

it.each([
  ['UTF-8', Buffer.from(TEXT)],
  ['UTF-8 with a byte-order mark', Buffer.from(`\uFEFF${TEXT}`)],
  ['UTF-16LE', marked],
  ['UTF-16BE', Buffer.from(marked).swap16()],
])('finds a word in %s that has not been decoded yet', (_, bytes) => {
  const found = ['synclint', 'café', 'absent'].map((word) => new Content('', bytes).matches(word));
  expect(found).toEqual([true, true, false]);
});
