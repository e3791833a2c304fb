import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { areWordVariants } from '../../src/analysis/needs/name-words.ts';

const word = fc.stringMatching(/^[a-z]{2,6}$/);
const words = fc.array(word, { minLength: 1, maxLength: 4 });

describe('areWordVariants', () => {
  it.each([
    ['shop-db', 'db-shop', true],
    ['shop-db', 'shopdb', true],
    ['shop-data', 'shop-data2', true],
    ['shop-1', 'shop-2', false],
    ['shop-prod', 'shop-staging', false],
    ['shop', 'shop-db-login', false],
  ])('%s and %s: %s', (a, b, expected) => {
    expect([areWordVariants(a, b), areWordVariants(b, a)]).toEqual([expected, expected]);
  });

  it('finds a word that is added anywhere', () => {
    const property = fc.property(words, word, fc.nat(4), (name, added, at) =>
      areWordVariants(name.join('-'), name.toSpliced(at, 0, added).join('-')),
    );
    fc.assert(property, { seed: 1 });
  });
});
