import { expect, it } from 'vitest';
import { application, configMap, names, source, unitsOf, yaml } from './manifests.ts';

const chart = (path) => ({ [`${path}/Chart.yaml`]: yaml({ apiVersion: 'v2', name: path, version: '1.0.0' }) });
const child = (name) => ({
  ...chart(name),
  [`${name}/templates/a.yaml`]: yaml(configMap(name)),
  [`apps/templates/${name}.yaml`]: `{{ if .Values.${name} }}\n${yaml(application({ source: source({ path: name }) }, name))}{{ end }}`,
});
const FILES = {
  ...chart('apps'),
  ...child('blog'),
  ...child('shop'),
  'apps/values-dev.yaml': 'blog: true',
  'apps/values-prod.yaml': 'shop: true',
};

/** What the Applications render. */
const rendered = async (files, options) =>
  (await unitsOf({ ...FILES, ...files }, options)).flatMap(({ objects }) => names(objects));

it('renders an app of apps with each values file beside it', async () => {
  expect(await rendered()).toEqual(['blog', 'shop']);
});

it('guesses no environment where the configuration names one', async () => {
  const config = yaml({ charts: [{ path: 'apps', values: ['apps/values-prod.yaml'] }] });
  expect(await rendered({ '.synclint.yaml': config })).toEqual(['shop']);
});

it.each([
  ['shop/templates/a.yaml', ['shop']],
  ['apps/templates/shop.yaml', ['blog', 'shop']],
])('renders only the charts that could matter to %s', async (path, expected) => {
  expect(await rendered({}, { paths: [path] })).toEqual(expected);
});

it('renders a chart whose dependency is linted', async () => {
  const dependencies = [{ name: 'common', version: '1.0.0', repository: 'file://../common' }];
  const blog = yaml({ apiVersion: 'v2', name: 'blog', version: '1.0.0', dependencies });
  expect(await rendered({ ...chart('common'), 'blog/Chart.yaml': blog }, { paths: ['common'] })).toEqual(['blog']);
});
