import { Ajv2020 } from 'ajv/dist/2020.js';
import fc from 'fast-check';
import { expect, it } from 'vitest';
import { plainlyFits } from '../../../src/render/helm/values/schema/shortcut.ts';
import { STEP, translate } from '../../../src/render/helm/values/schema/translate.ts';

const key = fc.constantFrom('a', 'b', 'constructor');
const scalar = fc.constantFrom(null, true, 0, 1, 1.5, '', 'a');
const type = fc.constantFrom('null', 'boolean', 'integer', 'number', 'string', 'array', 'object');
const some = (item) => fc.uniqueArray(item, { minLength: 1, maxLength: 3 });

const { value, schema } = fc.letrec((tie) => {
  const keywords = {
    type: fc.oneof(type, some(type)),
    enum: some(scalar),
    minimum: fc.constant(1),
    maximum: fc.constant(1),
    minLength: fc.constant(1),
    required: some(key),
    properties: fc.dictionary(key, tie('schema')),
    additionalProperties: tie('schema'),
    items: tie('schema'),
    anyOf: some(tie('schema')),
    oneOf: some(tie('schema')),
    $ref: fc.constant('#/$defs/shared'),
  };
  const entry = fc.oneof(...Object.entries(keywords).map(([name, each]) => fc.tuple(fc.constant(name), each)));
  return {
    value: fc.oneof({ maxDepth: 2 }, scalar, some(tie('value')), fc.dictionary(key, tie('value'))),
    schema: fc.oneof({ maxDepth: 3 }, fc.boolean(), some(entry).map(Object.fromEntries)),
  };
});

it('passes only values that Ajv passes, and most of those', () => {
  const counts = { ajv: 0, shortcut: 0 };
  const property = fc.property(schema, fc.array(value, { minLength: 10 }), (written, values) => {
    const root = translate({ anyOf: [written], $defs: { shared: { type: 'string' } } }, 4, new Map());
    const ajv = new Ajv2020({ strict: false, meta: false, validateSchema: false, ownProperties: true });
    const validate = ajv.addKeyword(STEP).compile(root);
    for (const each of values) {
      const [isValid, fits] = [validate(each), plainlyFits(each, root)];
      expect(fits && !isValid).toBe(false);
      counts.ajv += isValid;
      counts.shortcut += fits;
    }
  });
  fc.assert(property, { seed: 1, numRuns: 500 });
  expect(counts.shortcut).toBeGreaterThan(counts.ajv / 2);
});

it('leaves a schema that refers to itself without end to Ajv', () => {
  expect(plainlyFits({}, translate({ $ref: '#' }, 4, new Map()))).toBe(false);
});
