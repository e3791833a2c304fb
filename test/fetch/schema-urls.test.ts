import { expect, it } from 'vitest';
import { makeDirectory, makeRepository } from '../support/repository.ts';
import { briefly, lintFiles, synclint } from '../support/run.ts';
import { fluxApp } from '../support/samples.ts';
import { startSchemaServer } from './schema-server.ts';

const BY_GROUP = '/{{.Group}}/{{ .ResourceKind }}_{{.ResourceAPIVersion}}.json';
const FILE = '/example.com/widget_v1.json';
const SPEC = { type: 'object', properties: { size: { type: 'integer' } }, additionalProperties: false };
const SCHEMA = { type: 'object', properties: { spec: SPEC } };
const FOUND = ['error k8s/unknown-field app/job.yaml:5'];

const object = (kind, name, field = 'colour: red') =>
  `apiVersion: example.com/v1\nkind: ${kind}\nmetadata: {name: ${name}, namespace: default}\nspec:\n  ${field}\n---\n`;
const app = (more = '', files = {}) => fluxApp({ 'app/job.yaml': object('Widget', 'a') + more, ...files });
const downloads = ({ gaps }) => gaps.map(({ download }) => download);

it('asks once for each kind that needs it, and only with --fetch', async () => {
  const { url, requests } = await startSchemaServer({ [FILE]: SCHEMA });
  const builtIn = 'apiVersion: v1\nkind: ConfigMap\nmetadata: {name: a, namespace: default}\n';
  const files = app(object('Widget', 'b', 'size: 1') + object('Gadget', 'c') + builtIn);
  const schemas = [url + BY_GROUP];

  const before = await lintFiles(files, { schemas });
  expect([briefly(before), downloads(before), requests]).toEqual([[], ['needed', 'needed'], []]);

  for (const fetch of [true, false]) {
    const result = await lintFiles(files, { schemas, fetch });
    expect([briefly(result), result.gaps]).toEqual([FOUND, []]);
    expect(result.withoutSchema.map(({ kind }) => kind)).toEqual(['Gadget']);
    expect(requests.toSorted()).toEqual(['/example.com/gadget_v1.json', FILE]);
  }
});

it.each([
  ['/base/', undefined, '/base/master-standalone-strict/widget-example-v1.json'],
  ['', '1.31', '/v1.31.0-standalone-strict/widget-example-v1.json'],
  [
    '/{{.NormalizedKubernetesVersion}}{{.StrictSuffix}}/a{{.KindSuffix}}.json',
    'v1.32.4-eks.1',
    '/v1.32.4-strict/a-example-v1.json',
  ],
])('fills in "%s" as kubeconform does', async (template, kube, path) => {
  const { url } = await startSchemaServer({ [path]: SCHEMA });
  expect(briefly(await lintFiles(app(), { schemas: [url + template], fetch: true, versions: { kube } }))).toEqual(
    FOUND,
  );
});

it('takes a URL from the configuration, which cannot turn the network on', async () => {
  const { url, requests } = await startSchemaServer({ [FILE]: SCHEMA });
  const files = app('', { '.synclint.yaml': `schemas: ['${url}${BY_GROUP}']\n` });
  expect([downloads(await lintFiles(files)), requests]).toEqual([['needed'], []]);
  const limited = await lintFiles(files, { fetch: true, fetchHosts: ['localhost:1'] });
  expect([downloads(limited), requests]).toEqual([['failed'], []]);
  expect(briefly(await lintFiles(files, { fetch: true }))).toEqual(FOUND);
});

it.each([[403], [503], ['<html>Sign in</html>'], [{ message: 'slow down' }], [[]]])(
  'takes the answer %j for a gap, and keeps nothing of it',
  async (answer) => {
    const { url } = await startSchemaServer({ [FILE]: answer });
    const schemas = [`${url.replace('//', '//me:hunter2@')}${BY_GROUP}?token=hunter2`];
    const result = await lintFiles(app(), { schemas, fetch: true });
    expect([briefly(result), downloads(result)]).toEqual([[], ['failed']]);
    expect(JSON.stringify(result)).not.toContain('hunter2');
    expect(downloads(await lintFiles(app(), { schemas }))).toEqual(['needed']);
  },
);

it('follows the catalogue with --fetch, and keeps its last answer through an outage', async () => {
  const { url, files } = await startSchemaServer();
  const lint = async () => briefly(await lintFiles(app(), { schemas: [url + BY_GROUP], fetch: true }));
  expect(await lint()).toEqual([]);
  files[FILE] = SCHEMA;
  expect(await lint()).toEqual(FOUND);
  files[FILE] = 403;
  expect(await lint()).toEqual(FOUND);
});

it('goes through the entries in order, up to the first that has the kind', async () => {
  const { url, requests } = await startSchemaServer({ [`/b${FILE}`]: SCHEMA });
  const schemas = ['/a', '/b', '/c'].map((path) => url + path + BY_GROUP);
  expect(briefly(await lintFiles(app(), { schemas, fetch: true }))).toEqual(FOUND);
  await lintFiles(app(), { schemas: [makeDirectory({ 'widget_v1.json': '{}' }), ...schemas], fetch: true });
  expect(requests).toEqual([`/a${FILE}`, `/b${FILE}`]);
});

it('asks nothing for a kind that is no plain name, one outside a PATH, or a command that runs no rule', async () => {
  const { url, requests } = await startSchemaServer();
  const options = { schemas: [url + BY_GROUP], fetch: true };
  await lintFiles(fluxApp({ 'app/job.yaml': object('../Widget', 'a') }), options);
  await lintFiles(app('', { 'docs/a.yaml': 'a: 1\n' }), { ...options, paths: ['docs'] });
  const configured = app('', { '.synclint.yaml': `schemas: ['${url + BY_GROUP}']` });
  const { stdout } = await synclint(makeRepository(configured), ['render', '--fetch']);
  expect([stdout, requests]).toEqual([expect.stringContaining('Widget'), []]);
});

it('takes a template of paths, on the command line and in the configuration', async () => {
  const [template, file] = ['{{.ResourceKind}}/{{.Group}}.json', 'widget/example.com.json'];
  const directory = makeDirectory({ [file]: JSON.stringify(SCHEMA) });
  expect(briefly(await lintFiles(app(), { schemas: [`${directory}/${template}`] }))).toEqual(FOUND);
  const files = { [`vendor/${file}`]: JSON.stringify(SCHEMA), '.synclint.yaml': `schemas: ['vendor/${template}']\n` };
  expect(briefly(await lintFiles(app('', files)))).toEqual(FOUND);
});

it.each([
  ['http://127.0.0.1:1/{{.Kind}}.json', /there is no key Kind; .*\{\{\.ResourceKind\}\}/],
  ['app/{{.Group.json', /^synclint: app\/\{\{\.Group\.json: /],
  ['absent/{{.Group}}.json', /absent\/: /],
])('refuses %s', async (entry, message) => {
  const { status, stderr } = await synclint(makeRepository(app()), ['--schemas', entry]);
  expect([status, stderr]).toEqual([2, expect.stringMatching(message)]);
});
