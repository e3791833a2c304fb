import { expect, it } from 'vitest';
import { dumpDocument, dumpInGoStyle } from '../../src/yaml/dump.ts';

it('prints a shared value twice, and shows each string as asked', () => {
  const list = ['x'];
  expect(dumpDocument({ a: list, b: list }, (text) => text.toUpperCase())).toBe('a:\n  - X\nb:\n  - X\n');
});

it("prints lists and quotes in Go's style", () => expect(dumpInGoStyle({ a: ['1'] })).toBe('a:\n- "1"\n'));
