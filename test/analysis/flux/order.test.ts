import { describe, expect, it } from 'vitest';
import { blockedBy, type Stage } from '../../../src/analysis/flux/order.ts';
import { lintFiles, withWorld } from '../../support/run.ts';

const kustomization = (name: string, spec = '') => `---
apiVersion: kustomize.toolkit.fluxcd.io/v1
kind: Kustomization
metadata: {name: ${name}, namespace: flux-system}
spec: {interval: 10m, prune: true, path: ./${name}, sourceRef: {kind: GitRepository, name: flux-system}, ${spec}}
`;

const on = (name: string) => `dependsOn: [{name: ${name}}]`;

describe('blockedBy', () => {
  const files = {
    'fleet/infra.yaml': kustomization('infra', 'wait: true') + kustomization('apps', on('infra')),
    'fleet/eager.yaml': kustomization('eager', 'dependsOn: [{name: infra, readyExpr: "true"}]'),
    'teams/shop.yaml': kustomization('shop', on('apps')),
    'infra/db.yaml': kustomization('db'),
    'apps/web.yaml': kustomization('web'),
    'apps/cache.yaml': `apiVersion: helm.toolkit.fluxcd.io/v2
kind: HelmRelease
metadata: {name: cache, namespace: shop}
spec: {interval: 1h, chartRef: {kind: OCIRepository, name: cache}}
`,
  };

  it.each<[string, Stage, string[]]>([
    ['infra', 'ready', ['apps', 'shop', 'web']],
    ['infra', 'applied', ['apps', 'db', 'shop', 'web']],
    ['db', 'ready', ['apps', 'shop', 'web']],
    ['web', 'applied', []],
  ])('while %s is not %s, holds up %j', async (name, stage, blocked) => {
    const names = await withWorld(files, (world) =>
      world.units('flux').flatMap((unit) => (unit.name === name ? blockedBy(unit, stage) : [])),
    );
    expect(names.map((unit) => unit.name).sort()).toEqual(blocked);
  });
});

describe('a fix for a line that several units share', () => {
  const overlay = (namespace: string) => `namespace: ${namespace}\nresources: [../base]\n`;
  const fixesWith = async (...namespaces: string[]) => {
    const { findings } = await lintFiles({
      'units/kustomization.yaml': `resources: [db.yaml, ${namespaces.join(', ')}]\n`,
      'units/db.yaml': kustomization('db'),
      'units/base/kustomization.yaml': 'resources: [web.yaml]\n',
      'units/base/web.yaml': kustomization('web', on('db')),
      ...Object.fromEntries(
        namespaces.map((namespace) => [`units/${namespace}/kustomization.yaml`, overlay(namespace)]),
      ),
    });
    return findings.filter(({ rule }) => rule === 'flux/depends-on-missing').map(({ fix }) => Boolean(fix));
  };

  it('is offered when the line is wrong for all', async () => expect(await fixesWith('blog', 'shop')).toEqual([true]));

  it('is withheld when it is right for one', async () =>
    expect(await fixesWith('flux-system', 'shop')).toEqual([false]));
});
