import { expect, it } from 'vitest';
import { withWorld } from '../../support/run.ts';
import { chart } from '../../support/samples.ts';

const LOCAL = 'releases:\n  - name: shop\n    chart: ../charts/shop\n';
const REMOTE = 'releases:\n  - name: shop\n    chart: acme/shop\n';
const REPOSITORIES = 'repositories:\n  - {name: acme, url: https://charts.example.com}\n';

const helmfilesIn = (files) =>
  withWorld({ ...chart('charts/shop', {}), ...files }, (world) =>
    world.units('helm').flatMap((unit) => (unit.invocation ? unit.cluster.name : [])),
  );

it.each([
  ['sites/north.yaml', `helmDefaults: {wait: true}\n${REMOTE}`],
  ['sites/north.yml', LOCAL],
  ['sites/north.yaml', REPOSITORIES + REMOTE],
  ['sites/north.yaml.gotmpl', `{{ $a := 1 }}\n${LOCAL}`],
])('takes %s for a helmfile: %j', async (file, text) => {
  expect(await helmfilesIn({ [file]: text })).toEqual([file]);
});

it.each([
  ['a list of releases', 'sites/data.yaml', REMOTE],
  ['release notes', 'sites/data.yaml', 'repositories: [a]\nreleases:\n  - version: 1.0.0\n'],
  ['values', 'sites/values-prod.yaml', LOCAL],
  ['values beside a chart', 'charts/shop/prod.yaml', LOCAL],
  ['helmwave', 'sites/helmwave.yml', REPOSITORIES + REMOTE],
  ['helmwave by its project', 'sites/wave.yml', `project: shop\n${REPOSITORIES}${REMOTE}`],
  ['helmwave by its keys', 'sites/wave.yml', `${REPOSITORIES}${REMOTE}    create_namespace: true\n`],
  ['a manifest', 'sites/a.yaml', `apiVersion: acme.io/v1\nkind: Stack\nhelmDefaults: {}\n${LOCAL}`],
  ['test data', 'testdata/north.yaml', LOCAL],
])('leaves out %s', async (_, file, text) => {
  expect(await helmfilesIn({ [file]: text })).toEqual([]);
});

it.each([
  ['sites/helmfile.yaml', 'bases: [prod.yaml]\n'],
  ['sites/all.yaml', 'helmfiles: [prod.yaml]\n'],
  ['sites/all.gotmpl', 'environments: {prod: {}}\n---\nhelmfiles: ["{{ .Environment.Name }}.yaml"]\n'],
])('reads a part only through %s', async (file, text) => {
  expect(await helmfilesIn({ [file]: text, 'sites/prod.yaml': LOCAL })).toEqual([file]);
});

it('leaves out what a helmfile may include', async () => {
  const files = { 'helmfile.yaml.gotmpl': 'helmfiles:\n  - {{ exec "pick" (list) }}\n', 'sites/prod.yaml': LOCAL };
  expect(await helmfilesIn(files)).toEqual([]);
});

it('reads the file from which a release takes its chart', async () => {
  const files = {
    ...chart('charts/shop', {}),
    'sites/shop.txt': '../charts/shop',
    'sites/north.yaml': `helmDefaults: {}\nreleases:\n  - name: shop\n    chart: '{{ readFile (print .Release.Name ".txt") }}'\n`,
  };
  const place = await withWorld(files, (world) => world.units('helm')[0].release.chart);
  expect(place).toEqual({ is: 'local', path: 'charts/shop' });
});
