import { isUtf8 } from 'node:buffer';
import fc from 'fast-check';
import { expect, it } from 'vitest';
import { bytesOf, stringOf } from '../../../src/render/gotemplate/bytes.ts';

const piece = fc.oneof(
  fc.string({ unit: 'binary', maxLength: 2 }).map((text) => [...Buffer.from(text)]),
  fc.array(fc.constantFrom(0x80, 0x90, 0xa0, 0xbf, 0xc0, 0xc2, 0xe0, 0xed, 0xf0, 0xf4, 0xf8, 0xff), { maxLength: 4 }),
);

it('keeps any bytes in a string, and reads each character among them', () => {
  fc.assert(
    fc.property(fc.array(piece), (pieces) => {
      const bytes = Buffer.from(pieces.flat());
      const text = stringOf(bytes);
      expect(bytesOf(text)).toEqual(bytes);
      const characters = bytes.toString().replaceAll('\ufffd', '');
      expect(text.replace(/[\udc80-\udcff\ufffd]/gu, '')).toBe(characters);
      expect(text === bytes.toString()).toBe(isUtf8(bytes));
    }),
    { seed: 1, numRuns: 2000 },
  );
});
