import { describe, expect, it } from 'vitest';
import { ORIGIN } from '../support/repository.ts';
import { chartFile, cluster, configMap, deployment, diffOf, object, yaml } from './support.ts';

const causesOfRemovals = ({ objects }) =>
  objects.filter(({ change }) => change === 'removed').map(({ causes }) => causes.map(({ text }) => text));

describe('the cause of a removal', () => {
  const settings = yaml({ ...configMap('settings', {}), metadata: { name: 'settings' } });

  it('is the input of a ResourceSet, and not its template', async () => {
    const set = (...tenants) => ({
      'apps/set.yaml': yaml(
        object('fluxcd.controlplane.io/v1', 'ResourceSet', 'tenants', {
          spec: {
            inputs: tenants.map((tenant) => ({ tenant })),
            resources: [{ apiVersion: 'v1', kind: 'Namespace', metadata: { name: '<< inputs.tenant >>' } }],
          },
        }),
      ),
    });
    expect(causesOfRemovals(await diffOf(cluster('prod'), set('one', 'two'), set('one')))).toEqual([['- tenant: two']]);
  });

  it('is a new targetNamespace', async () => {
    const [before, after] = ['a', 'b'].map((targetNamespace) => cluster('prod', { targetNamespace }));
    expect(causesOfRemovals(await diffOf({ 'apps/a.yaml': settings }, before, after))).toEqual([
      ['targetNamespace: b'],
    ]);
  });

  it('is a new destination.namespace', async () => {
    const [before, after] = ['a', 'b'].map((namespace) => ({
      'app.yaml': yaml(
        object('argoproj.io/v1alpha1', 'Application', 'web', {
          spec: { destination: { name: 'in-cluster', namespace }, source: { repoURL: ORIGIN, path: 'apps' } },
        }),
      ),
    }));
    expect(causesOfRemovals(await diffOf({ 'apps/a.yaml': settings }, before, after))).toEqual([['namespace: b']]);
  });

  it('is the count of a helm_release, and not its first line', async () => {
    const chart = { 'chart/Chart.yaml': chartFile('1.0.0'), 'chart/templates/a.yaml': settings };
    const [before, after] = [1, 0].map((count) => ({
      'main.tf': `resource "helm_release" "a" {\n count = ${count}\n name = "a"\n chart = "./chart"\n}\n`,
    }));
    expect(causesOfRemovals(await diffOf(chart, before, after))).toEqual([['count = 0']]);
  });

  it('is the document that leaves a file', async () => {
    const [before, after] = [yaml(deployment(), configMap('a', {})), yaml(deployment())].map((text) => ({
      'apps/a.yaml': text,
    }));
    expect(causesOfRemovals(await diffOf(cluster('prod'), before, after))).toEqual([['kind: ConfigMap']]);
  });
});

it.each([
  [true, 'Flux deletes the old copy, since prune is on.'],
  [false, 'The old copy stays in the cluster, since prune is off.'],
])('a generated ConfigMap under prune: %s', async (prune, text) => {
  const [before, after] = ['a=1', 'a=2'].map((literal) => ({
    'apps/kustomization.yaml': yaml({ namespace: 'shop', configMapGenerator: [{ name: 'c', literals: [literal] }] }),
  }));
  const { objects } = await diffOf(cluster('prod', { prune }), before, after);
  expect(objects[0].consequences.map((each) => each.text)).toEqual([text]);
});

it.each([
  ['acme/web:1.0', 0],
  ['acme/web:2.0', 1],
])('%s is new or dropped only if nothing else runs it', async (image, moves) => {
  const common = { ...cluster('prod'), 'apps/web.yaml': yaml(deployment()) };
  const other = {
    'apps/other.yaml': yaml({ ...deployment({ image }), metadata: { name: 'other', namespace: 'shop' } }),
  };
  expect((await diffOf(common, {}, other)).images).toHaveLength(moves);
  expect((await diffOf(common, other, {})).images).toHaveLength(moves);
});
