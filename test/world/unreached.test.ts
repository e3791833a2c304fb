import { expect, it } from 'vitest';
import { briefly, lintFiles } from '../support/run.ts';
import { application, fluxApp } from '../support/samples.ts';

const broken = (directory) => ({ [`${directory}/kustomization.yaml`]: 'resources: [missing.yaml]\n' });
const sound = (count) =>
  Object.fromEntries([...Array(count).keys()].map((index) => [`o${index}/kustomization.yaml`, 'resources: []\n']));
const elsewhere = (namespace) => ({
  'apps/root.yaml': application({ repoURL: 'https://github.com/acme/list', path: 'list' }).replace(
    /^ {2}destination:.*\n(?: {4}.*\n)*/m,
    `  destination: {server: "https://kubernetes.default.svc", namespace: ${namespace}}\n`,
  ),
});
const failures = (result) => briefly(result).filter((line) => line.includes('input/build-failed'));

it.each([
  ['an app of apps is in another repository', elsewhere('argocd')],
  ['the units reach few kustomizations', fluxApp(sound(10))],
  ['only Helm deploys', { 'deploy.sh': 'helm upgrade --install a oci://charts.example.com/a\n' }],
])('judges an unreached overlay, with a warning at most, when %s', async (_, files) => {
  const result = await lintFiles({ ...files, ...broken('shop/live') });
  expect(failures(result)).toEqual(['warning input/build-failed shop/live/kustomization.yaml:1']);
  expect(result.passedOver).toEqual([]);
});

it.each([
  ['shop/live', fluxApp()],
  ['shop/live', elsewhere('shop')],
  ['shop/base', elsewhere('argocd')],
  ['archive/shop', elsewhere('argocd')],
  ['shop/_template', elsewhere('argocd')],
])('passes over %s, and says so', async (directory, files) => {
  const result = await lintFiles({ ...files, ...broken(directory) });
  expect([failures(result), result.passedOver]).toEqual([[], [directory]]);
});
