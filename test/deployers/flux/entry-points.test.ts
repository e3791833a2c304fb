import { describe, expect, test } from 'vitest';
import { installationOf } from '../../../src/tools/flux/installation.ts';
import { ORIGIN } from '../../support/repository.ts';
import { withWorld } from '../../support/run.ts';
import {
  cluster,
  configMap,
  failuresOf,
  gitRef,
  gitRepository,
  helmRelease,
  kustomization,
  object,
  unitNamed,
  yaml,
} from './manifests.ts';

const entryPointsOf = (files) =>
  withWorld(files, (world) =>
    world
      .units('flux')
      .filter((unit) => unit.entryPoint)
      .map((unit) => `${unit.cluster.name}: ${unit.name}`),
  );

const sync = { kind: 'GitRepository', url: ORIGIN, ref: 'refs/heads/main', path: 'cluster' };
const instance = (spec) => object('fluxcd.controlplane.io/v1', 'FluxInstance', 'flux', { spec: { sync, ...spec } });

describe('entry points', () => {
  test('a Kustomization that its own path yields, whatever the URL of its source', async () => {
    const source = gitRepository('config', { url: 'https://example.com/mirror' });
    const files = { 'prod/sync.yaml': yaml(source, kustomization('root', './prod', { sourceRef: gitRef('config') })) };
    expect(await entryPointsOf(files)).toEqual(['prod: root']);
  });

  test('one whose path needs the variables that an overlay gives it', async () => {
    const overlay = (ENV) =>
      yaml({
        resources: ['../../base'],
        patches: [
          {
            target: { kind: 'Kustomization' },
            patch: yaml([{ op: 'add', path: '/spec/postBuild', value: { substitute: { ENV } } }]),
          },
        ],
      });
    const files = {
      'base/kustomization.yaml': yaml({ resources: ['sync.yaml'] }),
      'base/sync.yaml': yaml(kustomization('root', './clusters/${ENV}')),
      'clusters/dev/kustomization.yaml': overlay('dev'),
      'clusters/prod/kustomization.yaml': overlay('prod'),
      'clusters/copy/kustomization.yaml': overlay('prod'),
    };
    expect(await entryPointsOf(files)).toEqual(['clusters/dev: root', 'clusters/prod: root']);
  });

  test('one whose path needs a variable that only the cluster has, but not the base that clusters share', async () => {
    const postBuild = { substituteFrom: [{ kind: 'ConfigMap', name: 'unseen' }] };
    const files = {
      'clusters/base/kustomization.yaml': yaml({ resources: ['sync.yaml'] }),
      'clusters/base/sync.yaml': yaml(kustomization('root', './clusters/${ENV}', { postBuild })),
      'clusters/prod/kustomization.yaml': yaml({ resources: ['../base'] }),
    };
    expect(await entryPointsOf(files)).toEqual(['clusters/prod: root']);
  });

  test.each([
    ['a copy of another repository', 'https://example.com/far', []],
    ['this repository', ORIGIN, ['path gone is not in GitRepository flux-system']],
  ])('bootstrap files that name a missing path of %s', (_, url, failures) => {
    const sync = yaml(gitRepository('flux-system', { url }), kustomization('flux-system', './gone', { force: true }));
    return withWorld({ 'prod/flux-system/gotk-sync.yaml': sync }, (world) => {
      const unit = unitNamed(world, 'flux-system');
      expect([unit.cluster.name, unit.force.value, failuresOf(unit)]).toEqual(['prod', true, failures]);
    });
  });

  test.each(['prod', 'NAME'])(
    'a copy of another repository that syncs clusters/%s is read from its subdirectory',
    (name) => {
      const source = gitRepository('flux-system', { url: 'https://example.com/far' });
      const files = {
        'repos/fleet/clusters/prod/flux-system/gotk-sync.yaml': yaml(
          source,
          kustomization('flux-system', `./clusters/${name}`),
        ),
        'repos/fleet/clusters/prod/units.yaml': yaml(kustomization('web', './web'), kustomization('lost', './gone')),
        'repos/fleet/web/settings.yaml': yaml(configMap('settings')),
      };
      return withWorld(files, (world) => {
        expect(unitNamed(world, 'web').objects.map(({ name }) => name)).toEqual(['settings']);
        expect(world.units().flatMap(failuresOf)).toEqual(['path gone is not in GitRepository flux-system']);
      });
    },
  );

  test("another repository with the same layout is neither an entry point nor this cluster's directory", () => {
    const far = [
      gitRepository('far', { url: 'https://example.com/far' }),
      kustomization('far', './cluster', { sourceRef: gitRef('far') }),
    ];
    return withWorld({ 'cluster/flux.yaml': yaml(instance(), ...far) }, (world) =>
      expect(unitNamed(world, 'far')).toMatchObject({ entryPoint: false, objects: [], gaps: [expect.anything()] }),
    );
  });

  test('one whose directory does not build is still reported', () =>
    withWorld({ ...cluster(), 'cluster/notes.yaml': 'just: text\n' }, (world) => {
      expect(unitNamed(world, 'flux-system')).toMatchObject({ entryPoint: true, failures: [expect.anything()] });
      expect(world.clusters[0].closed).toBe(false);
    }));

  test('empty bootstrap files, with the patches beside them', () => {
    const patch = yaml([{ op: 'add', path: '/spec/decryption', value: { provider: 'sops' } }]);
    const files = {
      'prod/flux-system/gotk-sync.yaml': '# to be generated\n',
      'prod/flux-system/kustomization.yaml': yaml({
        resources: ['gotk-sync.yaml'],
        patches: [{ patch, target: { kind: 'Kustomization' } }],
      }),
    };
    return withWorld(files, (world) => {
      const unit = unitNamed(world, 'flux-system');
      expect(failuresOf(unit)).toEqual([]);
      expect(unit.spec.at('decryption', 'provider').value).toBe('sops');
      expect(unit.cluster).toMatchObject({ name: 'prod', closed: true });
    });
  });

  test.each([
    ['a FluxInstance', yaml(instance({ sync: { ...sync, name: 'fleet' } })), 'fleet'],
    [
      'a HelmRelease',
      yaml(helmRelease('flux', { values: { instance: { sync } } }, { chart: 'flux-instance' })),
      'flux-system',
    ],
    ['a values file', yaml({ instance: { sync } }), 'flux-system'],
  ])("the Flux Operator's sync in %s", async (_, text, name) => {
    expect(await entryPointsOf({ 'setup/flux.yaml': text, 'cluster/a.yaml': yaml(configMap('a')) })).toEqual([
      `cluster: ${name}`,
    ]);
  });

  test.each([
    ['OCIRepository', 'deploy/flux.yaml', ['deploy/cluster: flux-system']],
    ['OCIRepository', 'samples/flux.yaml', []],
    ['GitRepository', 'deploy/flux.yaml', []],
  ])('a subdirectory that is pushed as an artifact: %s in %s', async (kind, file, expected) => {
    const text = yaml(instance({ sync: { ...sync, kind, url: 'oci://example.com/fleet' } }));
    expect(await entryPointsOf({ [file]: text, 'deploy/cluster/a.yaml': yaml(configMap('a')) })).toEqual(expected);
  });

  test.each([
    [
      'a foreign root',
      {
        'a.yaml': yaml(
          gitRepository('far', { url: 'https://example.com/far' }),
          kustomization('far', './', { sourceRef: gitRef('far') }),
        ),
      },
    ],
    ['a template without a path', { 'a.yaml': yaml(gitRepository('flux-system'), kustomization('template')) }],
    [
      'a child that lies in its own path',
      {
        'root.yaml': yaml(kustomization('root', './apps')),
        'apps/web/ks.yaml': yaml(kustomization('web', './apps/web')),
      },
    ],
    [
      'Flux as one app among others',
      { 'root.yaml': yaml(kustomization('flux', './apps/flux-system')), 'apps/flux-system/gotk-components.yaml': '' },
    ],
    [
      'an operator that syncs another repository',
      { 'a.yaml': yaml(instance({ sync: { ...sync, url: 'https://example.com/far' } })) },
    ],
  ])('not %s', async (_, files) => {
    expect(await entryPointsOf(files)).toEqual([]);
  });
});

describe('the installation', () => {
  const controller = (container, labels) =>
    object(
      'apps/v1',
      'Deployment',
      'kustomize-controller',
      { spec: { template: { spec: { containers: [container] } } } },
      { labels },
    );
  const installed = (files, read, options) =>
    withWorld(files, (world) => read(installationOf(world.clusters[0])), options);
  const image = 'ghcr.io/fluxcd/kustomize-controller:v1.5.1';
  const manifests = 'oci://ghcr.io/controlplaneio-fluxcd/flux-operator-manifests';
  const ranged = (tag) =>
    instance({ distribution: { version: '2.x', ...(tag && { artifact: `${manifests}:${tag}` }) } });
  const operator = (version) =>
    helmRelease(
      'operator',
      {},
      { chart: 'flux-operator', version, sourceRef: { kind: 'HelmRepository', name: 'far' } },
    );

  test.each([
    [
      'the header',
      {
        ...cluster(controller({ image })),
        'cluster/flux-system/gotk-components.yaml': '---\n# Flux Version: v2.7.5\n',
      },
      '2.7.5',
    ],
    ['a label', cluster(controller({ image }, { 'app.kubernetes.io/version': 'v2.6.2' })), '2.6.2'],
    [
      'an exact distribution',
      cluster(controller({ image }), instance({ distribution: { version: 'v2.4.0' } })),
      '2.4.0',
    ],
    ['a range', cluster(instance({ distribution: { version: '>=2.5.0 <2.8.0' } })), '2.7'],
    ['a range of one release', cluster(instance({ distribution: { version: '2.9.x' } })), '2.9'],
    ['a range and an artifact of the operator', cluster(ranged('v0.50.0@sha256:7f'), operator('0.58.0')), '2.8'],
    ['a range and the latest artifact', cluster(ranged('latest'), operator('0.29.0')), '2.9'],
    ["a range and the operator's own manifests", cluster(ranged(), operator('0.29.0')), '2.6'],
    ['a range and an operator that follows one too', cluster(ranged(), operator('>=0.29.0')), '2.9'],
    ['the image', cluster(controller({ image })), '2.5'],
  ])('takes its version from %s', async (_, files, number) => {
    expect(await installed(files, ({ version }) => version)).toMatchObject({ number, assumed: false });
  });

  test('assumes the newest release of an open range, if the operator is out of view', async () => {
    expect(await installed(cluster(ranged()), ({ version }) => version)).toMatchObject({
      number: '2.9',
      assumed: true,
    });
  });

  test('assumes a version that nothing shows', async () => {
    expect(await installed(cluster(), ({ version }) => version.assumed)).toBe(true);
  });

  test('reads flags and gates from the Deployment, where the last one wins', () => {
    const args = [
      '--no-remote-bases',
      '--no-cross-namespace-refs=true',
      '--no-cross-namespace-refs=false',
      '--feature-gates=A=true,B=false',
    ];
    return installed(cluster(controller({ args })), ({ flag, gate }) => {
      expect(flag('kustomize-controller', 'no-remote-bases').value).toBe('true');
      expect(flag('kustomize-controller', 'no-cross-namespace-refs')).toBeUndefined();
      expect(flag('helm-controller', 'no-remote-bases')).toBeUndefined();
      expect(['A', 'B', 'C'].map((name) => gate('kustomize-controller', name)?.value)).toEqual([
        true,
        false,
        undefined,
      ]);
    });
  });

  test("reads them from a FluxInstance's patches and lockdown", () => {
    const patch = yaml([
      { op: 'add', path: '/spec/template/spec/containers/0/args/-', value: '--feature-gates=A=true' },
    ]);
    const patches = [{ patch, target: { kind: 'Deployment', name: '(helm|source)-controller' } }];
    const files = { 'cluster/flux.yaml': yaml(instance({ cluster: { multitenant: true }, kustomize: { patches } })) };
    return installed(files, ({ flag, gate }) => {
      expect(gate('helm-controller', 'A').value).toBe(true);
      expect(gate('kustomize-controller', 'A')).toBeUndefined();
      expect(flag('notification-controller', 'no-cross-namespace-refs').value).toBe('true');
    });
  });
});
