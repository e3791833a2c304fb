import { describe, expect, it } from 'vitest';
import { briefly, lintFiles } from '../support/run.ts';
import { packChart, startRepository } from './servers.ts';

const crd = (kind, fields, group = 'example.com', version = 'v1') => `apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata: {name: ${kind.toLowerCase()}s.${group}}
spec:
  group: ${group}
  scope: Namespaced
  names: {kind: ${kind}, plural: ${kind.toLowerCase()}s}
  versions:
    - name: ${version}
      served: true
      storage: true
      schema:
        openAPIV3Schema:
          type: object
          properties:
            spec:
              type: object
              properties:
${fields.map((field) => `                ${field}: {type: string}\n`).join('')}`;

/** It has a CRD in each place that a chart can. Version 2 adds `colour` to all. */
function operator(version) {
  const fields = version === '1.0.0' ? ['size'] : ['size', 'colour'];
  return packChart('operator', version, {
    'values.yaml': 'installCRDs: true\n',
    'crds/widget.yaml': crd('Widget', fields),
    'crds/provider.yaml': crd('Provider', ['type', ...fields], 'notification.toolkit.fluxcd.io', 'v1beta3'),
    'templates/gadget.yaml': `{{- if .Values.installCRDs }}\n${crd('Gadget', fields)}{{- end }}\n`,
    'charts/parts/Chart.yaml': 'apiVersion: v2\nname: parts\nversion: 1.0.0\n',
    'charts/parts/crds/sprocket.yaml': crd('Sprocket', fields),
  });
}

const object = (kind, apiVersion = 'example.com/v1') =>
  `apiVersion: ${apiVersion}\nkind: ${kind}\nmetadata: {name: a, namespace: default}\nspec:\n  size: large\n  colour: red\n`;
const KINDS = ['Gadget', 'Sprocket', 'Widget'];
const objectsOf = (cluster) => Object.fromEntries(KINDS.map((kind) => [`apps/${cluster}/${kind}.yaml`, object(kind)]));

const flux = (cluster, url, version, { skipCrds = false, values = '{}' } = {}) => ({
  [`clusters/${cluster}/all.yaml`]: `apiVersion: source.toolkit.fluxcd.io/v1
kind: HelmRepository
metadata: {name: acme, namespace: flux-system}
spec: {interval: 1h, url: '${url}'}
---
apiVersion: helm.toolkit.fluxcd.io/v2
kind: HelmRelease
metadata: {name: operator, namespace: flux-system}
spec:
  interval: 1h
  chart: {spec: {chart: operator, version: ${version}, sourceRef: {kind: HelmRepository, name: acme}}}
  install: {crds: ${skipCrds ? 'Skip' : 'Create'}}
  values: ${values}
---
apiVersion: kustomize.toolkit.fluxcd.io/v1
kind: Kustomization
metadata: {name: apps, namespace: flux-system}
spec: {interval: 1h, prune: true, path: ./apps/${cluster}, sourceRef: {kind: GitRepository, name: flux-system}}
`,
  ...objectsOf(cluster),
});

const application = (name, source, server = 'https://kubernetes.default.svc') => `apiVersion: argoproj.io/v1alpha1
kind: Application
metadata: {name: ${name}, namespace: argocd}
spec:
  project: default
  destination: {server: '${server}', namespace: default}
  source: {${source}}
`;
const path = (directory) => `repoURL: 'https://git.example.com/fleet', path: ${directory}`;

/** One installation deploys to every cluster. */
const argo = (cluster, url, version, { skipCrds = false, values = '{}' } = {}) => {
  const server = `https://${cluster}.example.com`;
  const chart = `repoURL: '${url}', chart: operator, targetRevision: ${version}, helm: {skipCrds: ${skipCrds}, valuesObject: ${values}}`;
  return {
    'root.yaml': application('root', path('argo')),
    [`argo/${cluster}-operator.yaml`]: application(`${cluster}-operator`, chart, server),
    [`argo/${cluster}-apps.yaml`]: application(`${cluster}-apps`, path(`apps/${cluster}`), server),
    ...objectsOf(cluster),
  };
};

const looseArgo = (...args) => ({ ...argo(...args), 'root.yaml': '' });

const schemaFindings = (result) => briefly(result).filter((finding) => / k8s\//.test(finding));

const serve = () => startRepository([operator('1.0.0'), operator('2.0.0')]);

describe.each([
  ['Flux', flux, 'error'],
  // A client-side apply drops the field, and does not fail.
  ['Argo CD', argo, 'warning'],
  ['Argo CD, with Applications that nothing applies', looseArgo, 'warning'],
])("an operator's CRDs under %s", (_, cluster, level) => {
  const unknownIn = (name, kinds = KINDS) =>
    kinds.map((kind) => `${level} k8s/unknown-field apps/${name}/${kind}.yaml:6`);

  it('check the objects of other units, once the chart is downloaded', async () => {
    const repository = await serve();
    const files = cluster('prod', repository.url, '1.0.0');
    const before = await lintFiles(files);
    expect([schemaFindings(before), before.withoutSchema.length, repository.connections]).toEqual([[], 3, 0]);
    for (const fetch of [true, false]) {
      const result = await lintFiles(files, { fetch });
      expect([schemaFindings(result), result.withoutSchema]).toEqual([unknownIn('prod'), []]);
    }
  });

  it('are those of the version that each cluster installs', async () => {
    const { url } = await serve();
    const files = { ...cluster('prod', url, '1.0.0'), ...cluster('staging', url, '2.0.0') };
    expect(schemaFindings(await lintFiles(files, { fetch: true }))).toEqual(unknownIn('prod'));
  });

  it.each([
    [{ skipCrds: true }, ['Gadget']],
    [{ values: '{installCRDs: false}' }, ['Sprocket', 'Widget']],
  ])('count only if they are installed: %j', async (settings, kinds) => {
    const { url } = await serve();
    const result = await lintFiles(cluster('prod', url, '1.0.0', settings), { fetch: true });
    expect(schemaFindings(result)).toEqual(unknownIn('prod', kinds));
    expect(result.withoutSchema).toHaveLength(KINDS.length - kinds.length);
  });
});

it.each([
  ['error', flux],
  ['warning', argo],
])("a chart's CRD beats the bundled schema (%s)", async (level, cluster) => {
  const { url } = await serve();
  const provider = `${object('Provider', 'notification.toolkit.fluxcd.io/v1beta3')}  type: slack\n  channel: ops\n`;
  const files = { ...cluster('prod', url, '2.0.0'), 'apps/prod/provider.yaml': provider };
  expect(schemaFindings(await lintFiles(files, { fetch: true }))).toEqual([
    `${level} k8s/unknown-field apps/prod/provider.yaml:8`,
  ]);
});

it('holds no Application to the CRD of one in another directory', async () => {
  const { url } = await serve();
  const { 'argo/prod-operator.yaml': moved, ...files } = looseArgo('prod', url, '1.0.0');
  const result = await lintFiles({ ...files, 'other/operator.yaml': moved }, { fetch: true });
  expect([schemaFindings(result), result.withoutSchema]).toEqual([[], []]);
});
