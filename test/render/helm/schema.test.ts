import { expect, it } from 'vitest';
import { resolveValues } from '../../../src/render/helm/values/resolve.ts';
import { checkSchemas } from '../../../src/render/helm/values/schema.ts';
import { renderContext } from '../../support/render-context.ts';
import { chartOf, describeMajors, placeOf, runHelm, valuesFile } from './steps.ts';
import { metadata } from './support.ts';

const filesOf = (schema) => ({
  'Chart.yaml': metadata(),
  'values.schema.json': typeof schema === 'string' ? schema : JSON.stringify(schema),
});

async function check(files, values, helm = 4) {
  const { enabled, effective } = resolveValues(await chartOf(files), valuesFile(values), helm);
  return checkSchemas(renderContext(), enabled, effective, helm);
}

const draft = (number) => ({ $schema: `http://json-schema.org/draft-0${number}/schema#` });
const about = (a, more = {}) => ({ ...more, properties: { a } });
const withString = { definitions: { s: { type: 'string' } } };

/** A schema, and values for its key `a`. */
const CASES = [
  ['', 1],
  ['{"type": "object",}', 1],
  ['\ufeff{"required": ["b"]}', 1],
  [[], 1],
  [false, 1],
  [about({ type: 'integer' }), 1, 1.5],
  [about({ type: 'int' }), 1],
  [about({ type: 'string', nullable: true }), null],
  [about({ required: true }), 1],
  [about({ required: ['constructor'] }), {}],
  [about({ required: [] }, draft(4)), 1],
  [about({ required: ['b', 'b'] }), 1],
  [about({ enum: [] }), 1],
  [about({ enum: [1, 1] }), 1],
  [about({ enum: [1, 1] }, draft(7)), 1],
  [about({ enum: [] }, draft(6)), 1],
  [about({ description: null }), 1],
  [about({ examples: 'a' }, draft(7)), 1],
  [about({ examples: 'a' }, draft(6)), 1],
  [about({ id: 'a', $async: true, errorMessage: 1 }), 1],
  [about({ $id: '#/properties/a' }), 1],
  [about({ $id: '#/properties/a' }, draft(7)), 1],
  [about({ $id: '#/properties/a' }, { $schema: 'http://json-schema.org/schema#' }), 1],
  [about({ items: [{ type: 'string' }] }), ['a']],
  [about({ items: [] }, draft(7)), ['a']],
  [about({ items: [{ type: 'string' }], additionalItems: false }, draft(7)), ['a'], ['a', 'b']],
  [about({ prefixItems: [{ type: 'string' }] }, draft(7)), [1]],
  [about({ minimum: 1, exclusiveMinimum: true }, draft(4)), 1, 2],
  [about({ minimum: 1, exclusiveMinimum: true }), 2],
  [about({ const: 1 }, draft(4)), 2],
  [about({ multipleOf: 0.1 }), 0.3, 0.35],
  [about({ maxLength: 1 }), '😀'],
  [about({ pattern: '^(?!a)' }), 'b'],
  [about({ pattern: '(?i)^[[:alpha:]]\\z' }), 'B', '1'],
  [about({ dependencies: { b: ['c'] } }), { b: 1 }],
  [about({ allOf: [{ properties: { b: true } }], unevaluatedProperties: false }), { b: 1 }, { c: 1 }],
  [about({ oneOf: [{ type: 'number' }, { minimum: 1 }] }), 0, 1],
  [about({ propertyNames: { maxLength: 1 } }), { bb: 1 }],
  [about({ contains: { const: 1 } }), [2], []],
  [about({ $ref: '#/definitions/s', minLength: 2 }, withString), 'a'],
  [about({ $ref: '#/definitions/s', minLength: 2 }, { ...withString, ...draft(7) }), 'a', 1],
  [about({ $ref: '#/definitions/none' }), 1],
  [about({ $ref: '#/own/a%20b' }, { own: { 'a b': { type: 'string' } } }), 1],
  [about({ $ref: '#s' }, { $defs: { s: { $anchor: 's', type: 'string' } } }), 1],
  [about({ $ref: 's.json' }, { $defs: { s: { $id: 's.json', $ref: '#/definitions/s', ...withString } } }), 1, 'a'],
  [about({ format: 'email' }), 'a'],
  [about({ format: 'email' }, draft(7)), '', 'a@b', 'a.@b'],
  [about({ format: 'uri' }, draft(7)), '', 'a:b c', '/a'],
  [about({ format: 'hostname' }, draft(7)), 'a.b.', '*.a'],
  [about({ format: 'ipv4' }, draft(7)), '1.2.3.4', '1.2.3.4/8'],
  [about({ format: 'duration' }, draft(7)), '5m', 'PT5M'],
  [about({ format: 'int32' }, draft(7)), 'a'],
].flatMap(([schema, ...values]) => values.map((a) => [schema, { a }]));

describeMajors('a schema', (helm) => {
  // Both have the same validator, so each takes half of the cases.
  it.each(CASES.filter((_, index) => index % 2 === helm % 2))('%j judges %j as in Helm', async (schema, values) => {
    const { complaint, unchecked } = await check(filesOf(schema), values, helm);
    const { status, stderr } = runHelm(helm, ['template'], filesOf(schema), values);
    expect([Boolean(complaint), unchecked], stderr).toEqual([status !== 0, []]);
  });
});

it.each([
  [about({ pattern: '^x' }), 'hunter2', "prod.yaml#a at a: the value does not match pattern '^x'", false],
  [about({ minimum: 5 }), 4, 'prod.yaml#a at a: minimum: want 5', false],
  [about({ type: 'string', enum: ['b'] }), 4, 'prod.yaml#a at a: got number, want string', false],
  [
    about({ additionalProperties: false }),
    { b: 1 },
    "prod.yaml#a.b at a: additional properties 'b' not allowed",
    false,
  ],
  [about({ required: ['b', 'c'], maxProperties: 0 }), { d: 1 }, "prod.yaml#a at a: missing properties 'b', 'c'", true],
  [about({ items: { pattern: '^v' } }), [''], "prod.yaml#a.0 at a.0: the value does not match pattern '^v'", true],
])('%j complains of %j', async (schema, a, text, wantsValue) => {
  const { complaint } = await check(filesOf(schema), { a });
  const cause = complaint.cause.replace("the values break the chart's schema", '');
  expect([placeOf(complaint.at.origin) + cause, complaint.wantsValue]).toEqual([text, wantsValue]);
});

it('points into a schema that Helm cannot compile', async () => {
  const { complaint } = await check(filesOf(about({ type: 'int' })), {});
  expect(placeOf(complaint.at.origin)).toBe('app/values.schema.json#properties.a.type');
});

it('checks the values of a subchart against its own schema', async () => {
  const sub = Object.entries(filesOf(about({ type: 'string' }))).map(([name, text]) => [`charts/app/${name}`, text]);
  const { complaint } = await check({ 'Chart.yaml': metadata('top'), ...Object.fromEntries(sub) }, { app: { a: 1 } });
  expect(placeOf(complaint.at.origin)).toBe('prod.yaml#app.a');
});

it('takes an unknown value to fit', async () => {
  const schema = about({ anyOf: [{ required: ['c'] }, { properties: { b: { type: 'integer' } } }] });
  expect(await check(filesOf(schema), { a: { b: 'unkn0wn24z' } })).toEqual({ unchecked: [] });
});

const doubling = Array.from({ length: 60 }, (_, at) => ({ allOf: Array(2).fill({ $ref: `#/$defs/${at + 1}` }) }));

it.each([
  ['refers to another file', about({ $ref: 'other.json' })],
  ['has another metaschema', { $schema: 'https://schemas.invalid/meta' }],
  ['refers to itself without end', { $ref: '#' }],
  ['doubles its work at each level', { $ref: '#/$defs/0', $defs: { ...doubling, 60: false } }],
  ['is nested without measure', `${'{"not":'.repeat(50_000)}{}${'}'.repeat(50_000)}`],
])('leaves unchecked a schema that %s', async (_, schema) => {
  expect(await check(filesOf(schema), { a: 1 })).toEqual({ unchecked: [expect.anything()] });
});

it('does not backtrack in a pattern', async () => {
  const { complaint } = await check(filesOf(about({ pattern: '^(a+)+$' })), { a: `${'a'.repeat(100)}!` });
  expect(complaint.cause).toMatch(/does not match/);
});
