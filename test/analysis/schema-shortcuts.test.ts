import fc from 'fast-check';
import { expect, it } from 'vitest';
import { expressionFaults } from '../../src/analysis/schema/expressions.ts';
import { plainlyHolds } from '../../src/analysis/schema/shortcuts.ts';
import { bundledPatterns } from '../../src/kube/schema/bundled.ts';
import { Schema } from '../../src/kube/schema/schema.ts';
import { matches } from '../../src/tools/cel/program.ts';

const properties = { a: { type: 'string' }, b: { type: 'string', default: 'x' }, c: { type: 'array', items: {} } };
const siteOf = (rule, value) => ({
  path: [],
  value,
  schema: new Schema({ type: 'object', properties, 'x-kubernetes-validations': [{ rule }] }),
});

const { formula } = fc.letrec((tie) => ({
  formula: fc.oneof(
    { maxDepth: 4 },
    fc.constantFrom(
      'has(self.a)',
      '!has(self.b)',
      "self.b == 'x'",
      "self.b != 'y'",
      '(has(self.c) && size(self.c) > 0)',
      '(!has(self.c) || size(self.c) == 0)',
    ),
    tie('formula').map((inner) => `!(${inner})`),
    fc.tuple(tie('formula'), fc.constantFrom('&&', '||'), tie('formula')).map((parts) => parts.join(' ')),
  ),
}));
const text = fc.constantFrom('x', 'y', null);
const object = fc.record({ a: text, b: text, c: fc.constantFrom([], [1]) }, { requiredKeys: [] });

it('gives the verdict of the CEL engine on the rules that it can read', () => {
  const agrees = (rule, value) => {
    const site = siteOf(rule, value);
    expect(plainlyHolds(site)).toBe(expressionFaults(site, true, undefined).length === 0);
  };
  fc.assert(fc.property(formula, object, agrees), { seed: 1, numRuns: 500 });
});

it('leaves any other rule or pattern to the engines', () => {
  expect(plainlyHolds(siteOf("!(self.a.startsWith('z'))", { a: 'x' }))).toBe(false);
  expect(plainlyHolds({ path: [], value: 'aa', schema: new Schema({ pattern: '^(a+)+$' }) })).toBe(false);
});

it('reads each bundled pattern as RE2 does', () => {
  const pieces = ['10', '.5', 'm', 'h', 'https://', 'oci://', '@a', '/', '[0]', '-', 'A', '\n'];
  const agrees = (parts) => {
    const value = parts.join('');
    for (const [pattern, native] of bundledPatterns) expect(native.test(value)).toBe(matches(value, pattern));
  };
  fc.assert(fc.property(fc.array(fc.constantFrom(...pieces), { maxLength: 4 }), agrees), { seed: 1, numRuns: 300 });
});
