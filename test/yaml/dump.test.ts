import { expect, it } from 'vitest';
import { fromData } from '../../src/render/gotemplate/data.ts';
import { marshalYaml } from '../../src/render/gotemplate/encoding/yaml.ts';
import { dumpDocument } from '../../src/yaml/dump.ts';

it('prints a shared value twice, and shows each string as asked', () => {
  const list = ['x'];
  expect(dumpDocument({ a: list, b: list }, (text) => text.toUpperCase())).toBe('a:\n  - X\nb:\n  - X\n');
});

it("prints lists and quotes in Go's style", () => expect(marshalYaml(fromData({ a: ['1'] }))).toBe('a:\n- "1"\n'));
