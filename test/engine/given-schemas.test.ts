import { describe, expect, it } from 'vitest';
import { makeDirectory, makeRepository } from '../support/repository.ts';
import { briefly, lintFiles, synclint } from '../support/run.ts';
import { fluxApp } from '../support/samples.ts';

const widget = (spec, apiVersion = 'example.com/v1') =>
  `apiVersion: ${apiVersion}\nkind: Widget\nmetadata:\n  name: web\n  namespace: default\nspec:\n  ${spec}\n`;
const app = (manifest, more = {}) => fluxApp({ 'app/job.yaml': manifest, ...more });

const spec = (properties, more = {}) => ({
  type: 'object',
  properties: { spec: { type: 'object', properties, ...more } },
});
const SIZE = { size: { type: 'integer' } };
const crd = (schema = spec(SIZE), group = 'example.com') =>
  JSON.stringify({
    apiVersion: 'apiextensions.k8s.io/v1',
    kind: 'CustomResourceDefinition',
    metadata: { name: `widgets.${group}` },
    spec: {
      group,
      scope: 'Namespaced',
      names: { kind: 'Widget', plural: 'widgets' },
      versions: [{ name: 'v1', served: true, storage: true, schema: { openAPIV3Schema: schema } }],
    },
  });
const STRICT = JSON.stringify(spec(SIZE, { additionalProperties: false }));

const lintWith = (schemas, manifest, more) => lintFiles(app(manifest, more), { schemas: [makeDirectory(schemas)] });

describe.each([
  ['widgets.yaml', crd()],
  ['nested/crds.yml', `\uFEFFkind: Other\r\n---\r\n${crd()}\r\n`],
  ['all.json', `{"apiVersion": "v1", "kind": "List", "items": [${crd()}]}`],
  ['example.com/widget_v1.json', STRICT],
  ['widget_v1.json', `\uFEFF${STRICT}`],
  ['v1.31.0-standalone-strict/widget-example-v1.json', STRICT],
])('a schema in %s', (file, content) => {
  it.each([
    ['size: 3', []],
    ['size: large', ['error k8s/schema app/job.yaml:7']],
    ['colour: red', ['error k8s/unknown-field app/job.yaml:7']],
  ])('judges %s', async (field, findings) => {
    const result = await lintWith({ [file]: content }, widget(field));
    expect(briefly(result)).toEqual(findings);
    expect(result.withoutSchema).toEqual([]);
  });
});

it.each([
  ['another group', { 'other.org/widget_v1.json': STRICT, 'other.yaml': crd(spec(SIZE), 'other.example.com') }],
  ['another version', { 'example.com/widget_v2.json': STRICT }],
])('counts a kind whose only schema is of %s', async (_, schemas) => {
  const result = await lintWith(schemas, widget('size: large'));
  expect(result.findings).toEqual([]);
  expect(result.withoutSchema).toEqual([{ apiVersion: 'example.com/v1', kind: 'Widget', objects: 1 }]);
});

it.each([
  ['an object that is not closed', spec(SIZE), 'colour: red', []],
  [
    'a field that preserves unknown ones',
    spec(SIZE, { additionalProperties: false, 'x-kubernetes-preserve-unknown-fields': true }),
    'colour: red',
    [],
  ],
  [
    'a reference',
    { ...spec({ size: { $ref: '#/definitions/size' } }), definitions: SIZE },
    'size: large',
    ['error k8s/schema app/job.yaml:7'],
  ],
  ['a reference to another file', spec({ size: { $ref: 'other.json#/size' } }), 'size: large', []],
  ['a reference to itself', { ...spec(SIZE), allOf: [{ $ref: '#' }, { $ref: '#' }] }, 'size: 3', []],
  ['a choice of types', spec({ size: { oneOf: [{ type: 'string' }, { type: 'integer' }] } }), 'size: large', []],
  ['keywords of the wrong type', spec({ size: { type: 7, enum: 'a', required: 1, pattern: '(' } }), 'size: a', []],
])('reads %s in a JSON schema', async (_, schema, field, findings) => {
  const result = await lintWith({ 'widget_v1.json': JSON.stringify(schema) }, widget(field));
  expect(briefly(result)).toEqual(findings);
  expect(result.internalErrors).toEqual([]);
});

it('prefers a CRD that the cluster gets', async () => {
  const own = crd(spec({ size: { type: 'string' } }));
  const result = await lintWith({ 'widget_v1.json': STRICT }, `${widget('size: large')}---\n${own}\n`);
  expect(result.findings).toEqual([]);
});

it('prefers a given schema of Flux to the bundled one, but not one of Kubernetes', async () => {
  const refusing = JSON.stringify({ required: ['absent'] });
  const schemas = { 'configmap-v1.json': refusing, 'kustomization-kustomize-v1.json': refusing };
  const flux = 'apiVersion: kustomize.toolkit.fluxcd.io/v1\nkind: Kustomization\nmetadata: {name: a, namespace: b}\n';
  const spec = 'spec: {interval: 1h, prune: true, sourceRef: {kind: OCIRepository, name: c}}\n';
  const result = await lintWith(schemas, `apiVersion: v1\nkind: ConfigMap\nmetadata: {name: a}\n---\n${flux}${spec}`);
  const messages = result.findings.filter(({ rule }) => rule === 'k8s/schema').map(({ message }) => message);
  expect(messages).toEqual(['Kustomization a has no absent, which is required']);
});

it('takes directories from the configuration', async () => {
  const more = { '.synclint.yaml': 'schemas: [catalogue]\n', 'catalogue/widget_v1.json': STRICT };
  expect(briefly(await lintFiles(app(widget('size: large'), more)))).toEqual(['error k8s/schema app/job.yaml:7']);
});

it.each([
  [{}, 'given: no such file or directory'],
  [{ given: '' }, 'given: it is not a directory that holds CRDs or JSON schemas'],
  [{ 'given/README.md': '' }, 'given: it is not a directory that holds CRDs or JSON schemas'],
  [{ 'given/widget_v1.json': '{"type": ' }, 'given/widget_v1.json: it is not JSON'],
  [{ 'given/widget_v1.json': '[]' }, 'given/widget_v1.json: a schema must be a JSON object'],
  [{ 'given/crd.yaml': 'kind: CustomResourceDefinition\nWidget: example.com: x\n' }, 'given/crd.yaml:2: '],
])('names what is wrong with %j', async (files, message) => {
  const { status, stderr } = await synclint(makeRepository(app(widget('size: 3'), files)), ['--schemas', 'given/']);
  expect(status).toBe(2);
  expect(stderr.replace('given/:', 'given:')).toContain(`synclint: ${message}`);
});

it('counts objects without a schema, lists them with --verbose, and does not fail on them', async () => {
  const cwd = makeRepository(app([widget('a: 1'), widget('a: 1', 'other.org/v1')].join('---\n')));
  const { status, stdout } = await synclint(cwd, ['--strict']);
  expect(status).toBe(0);
  expect(stdout).toContain('2 objects of 2 kinds have no schema; add CRDs with --schemas.');
  expect((await synclint(cwd, ['--verbose'])).stdout).toContain('no schema: other.org/v1 Widget (1 object)');
  expect((await synclint(cwd, ['--format', 'markdown'])).stdout).toContain('2 objects of 2 kinds have no schema.');
});
