import { describe, expect, test } from 'vitest';
import { showUnknowns } from '../../../src/model/unknown.ts';
import { withWorld } from '../../support/run.ts';
import { cluster, configMap, failuresOf, gitRef, helmRelease, object, unitNamed, yaml } from './manifests.ts';

const withRelease = (objects, files, inspect) =>
  withWorld({ ...cluster(...objects), ...files }, (world) => inspect(world.units('helm-controller')[0], world));

const remote = (spec) =>
  helmRelease('web', spec, { chart: 'web', sourceRef: { kind: 'HelmRepository', name: 'charts' } });
const flux = (version) => ({ 'cluster/flux-system/gotk-components.yaml': `# Flux Version: v${version}\n` });

describe('settings', () => {
  test.each([
    [{}, 'web', 'flux-system'],
    [{ targetNamespace: 'shop' }, 'shop-web', 'shop'],
    [{ targetNamespace: 'shop', releaseName: 'site' }, 'site', 'shop'],
    [{ releaseName: 'a'.repeat(54) }, `${'a'.repeat(40)}-a3f01b693925`, 'flux-system'],
  ])('%j is release %s in %s', (spec, name, namespace) =>
    withRelease([remote(spec)], {}, ({ release }) => expect(release).toMatchObject({ name, namespace })),
  );

  test.each([
    ['2.3.0', {}, '3.14', 'legacy', false],
    ['2.7.5', {}, '3.19', 'legacy', false],
    ['2.8.0', {}, '4.1.1', 'poller', true],
    ['2.8.0', { waitStrategy: { name: 'legacy' }, install: { serverSideApply: false } }, '4.1.1', 'legacy', false],
  ])('Flux %s with %j', (version, spec, helm, waiter, serverSide) =>
    withRelease([remote(spec)], flux(version), ({ release }) =>
      expect(release).toMatchObject({ version: { number: helm }, waiter, actions: [{ serverSide }, { serverSide }] }),
    ),
  );

  test('install and upgrade are separate', () =>
    withRelease(
      [remote({ timeout: '2m', upgrade: { timeout: '9m', disableWait: true, disableHooks: true } })],
      {},
      ({ release }) =>
        expect(release.actions).toMatchObject([
          { name: 'install', timeout: { value: 120 }, waits: { value: true, at: undefined }, runsHooks: true },
          { name: 'upgrade', timeout: { value: 540 }, waits: { value: false }, runsHooks: false },
        ]),
    ));

  test('a remote chart is a gap that holds no Flux objects', () => {
    const source = object('source.toolkit.fluxcd.io/v1', 'OCIRepository', 'oci', {
      spec: { url: 'oci://ghcr.io/acme/redis', ref: { tag: '1.0.0' } },
    });
    return withRelease(
      [source, helmRelease('web', { chart: undefined, chartRef: { kind: 'OCIRepository', name: 'oci' } })],
      {},
      (unit) => {
        expect(unit).toMatchObject({ chartName: 'redis', release: { chart: { is: 'remote', pinned: true } } });
        expect(unit.cluster.find({ group: 'apps', kind: 'Deployment', name: 'x' }).is).toBe('unknown');
        expect(unit.cluster.find({ group: 'helm.toolkit.fluxcd.io', kind: 'HelmRelease', name: 'x' }).is).toBe(
          'absent',
        );
      },
    );
  });

  test.each([
    [
      helmRelease('web', { chartRef: { kind: 'OCIRepository', name: 'x' } }),
      'spec must have exactly one of chart and chartRef',
    ],
    [
      helmRelease('web', {}, { version: 1.2 }),
      'spec.chart.spec.version must be a string, not the number 1.2; quote it',
    ],
    [helmRelease('web'), 'path chart is not in GitRepository flux-system'],
  ])('a fault is a failure', (release, message) =>
    withRelease([release], {}, (unit) => expect(failuresOf(unit)).toEqual([message])),
  );
});

describe('values', () => {
  const source = configMap('values', {
    'values.yaml': yaml({ a: { b: 1, c: 1 } }),
    number: '5',
    quoted: '"5"',
    comma: 'a,b',
  });
  const from = (entry) => ({ kind: 'ConfigMap', name: 'values', ...entry });
  const valuesOf = (unit) => JSON.parse(showUnknowns(JSON.stringify(unit.values.value)));

  test.each([
    [[from()], { a: { b: 1, c: 2 } }],
    [[from({ valuesKey: 'number', targetPath: 'x\\.y[0]' })], { 'x.y': [5], a: { c: 2 } }],
    [[from({ valuesKey: 'quoted', targetPath: 'x' })], { x: '5', a: { c: 2 } }],
    [[from({ valuesKey: 'comma', targetPath: 'x', literal: true })], { x: 'a,b', a: { c: 2 } }],
    [[from({ valuesKey: 'number', targetPath: 'a.c' })], { a: { c: 5 } }],
    [[from({ valuesKey: 'number', targetPath: 'a' })], { a: { c: 2 } }],
    [[from(), from({ valuesKey: 'number', targetPath: 'a.c' })], { a: { b: 1, c: 2 } }],
    [['x', 'a.c'].map((targetPath) => from({ valuesKey: 'number', targetPath })), { x: 5, a: { c: 2 } }],
    [[from({ name: 'unseen', targetPath: 'x' })], { x: '<from ConfigMap unseen>', a: { c: 2 } }],
    [[from({ valuesKey: 'absent', optional: true })], { a: { c: 2 } }],
  ])('%j', (valuesFrom, expected) =>
    withRelease([source, remote({ valuesFrom, values: { a: { c: 2 } } })], {}, (unit) =>
      expect([valuesOf(unit), unit.doubts]).toEqual([expected, []]),
    ),
  );

  test.each([
    ['2.4.0', 'users[0].id', [{ name: 'a', id: 5 }]],
    ['2.4.0', 'users[1].id', [{ name: 'a' }]],
    ['2.3.0', 'users[0].id', [{ name: 'a' }]],
  ])('on Flux %s, a targetPath %s into an inline list', (version, targetPath, users) => {
    const spec = { valuesFrom: [from({ valuesKey: 'number', targetPath })], values: { users: [{ name: 'a' }] } };
    return withRelease([source, remote(spec)], flux(version), (unit) => expect(valuesOf(unit)).toEqual({ users }));
  });

  test('after a source that is out of view, either a targetPath or values may win', () => {
    const valuesFrom = [from({ name: 'unseen' }), from({ valuesKey: 'number', targetPath: 'a.c' })];
    return withRelease([source, remote({ valuesFrom, values: { a: { c: 2 } } })], {}, (unit) =>
      expect(valuesOf(unit)).toEqual({ a: { c: '<from ConfigMap values>' } }),
    );
  });

  test('a whole source that is out of view lowers the findings', () =>
    withRelease([remote({ valuesFrom: [from()] })], {}, (unit) => expect(unit.doubts).toEqual(['values-unseen'])));
});

describe('a chart in the repository', () => {
  const chart = {
    'chart/Chart.yaml': yaml({ apiVersion: 'v2', name: 'web', version: '1.0.0' }),
    'chart/values.yaml': yaml({ a: 'chart', b: 'chart' }),
    'chart/templates/all.yaml': yaml(
      {
        apiVersion: 'v1',
        kind: 'ConfigMap',
        metadata: { name: 'plain' },
        data: { text: '{{ .Values.a }} {{ .Values.b }} {{ .Chart.Version }}' },
      },
      {
        apiVersion: 'v1',
        kind: 'ConfigMap',
        metadata: { name: 'hook', annotations: { 'helm.sh/hook': 'pre-install' } },
      },
      { apiVersion: 'v1', kind: 'Namespace', metadata: { name: 'wide' } },
    ),
    'prod.yaml': yaml({ a: 'file' }),
  };
  const named = (unit, name) => unit.objects.find((each) => each.name === name);

  test.each([
    [{ values: { b: 'inline' } }, {}, 'chart inline 1.0.0'],
    [{}, { valuesFiles: ['./prod.yaml'] }, 'file  1.0.0'],
    [
      {},
      { valuesFiles: ['chart/values.yaml', 'prod.yaml', 'gone.yaml'], ignoreMissingValuesFiles: true },
      'file chart 1.0.0',
    ],
    [{}, { reconcileStrategy: 'Revision' }, 'chart chart 1.0.0+0123456789ab'],
  ])('%j and %j', (spec, chartSpec, text) =>
    withRelease([helmRelease('web', spec, chartSpec)], chart, (unit) =>
      expect(named(unit, 'plain').at('data', 'text').value).toBe(text),
    ),
  );

  const hook = { ...configMap('twin'), metadata: { name: 'twin', annotations: { 'helm.sh/hook': 'pre-install' } } };
  const plain = { ...hook, metadata: { name: 'twin' } };
  const random = { ...hook, metadata: { name: 'twin-{{ randAlpha 5 | lower }}' } };
  const twins = { plain: [plain, plain], hooks: [hook, hook], mixed: [hook, plain], random: [random, random] };

  test.each([
    ['plain', undefined, undefined, true],
    ['random', '2.9.0', undefined, false],
    ['mixed', '2.9.0', undefined, true],
    ['mixed', '2.9.0', 'separate', false],
    ['mixed', '2.8.5', undefined, true],
    ['mixed', '2.8.6', undefined, false],
    ['mixed', undefined, undefined, false],
    ['hooks', '2.9.0', 'separate', true],
    ['hooks', '2.9.0', 'nohooks', false],
  ])('%s twins on Flux %s with strategy %s fail: %s', (kind, version, postRenderStrategy, fails) => {
    const files = { ...chart, ...(version && flux(version)), 'chart/templates/twins.yaml': yaml(...twins[kind]) };
    return withRelease([helmRelease('web', { postRenderStrategy })], files, (unit) =>
      expect(failuresOf(unit)).toEqual(fails ? [expect.stringContaining('the chart writes ConfigMap twin')] : []),
    );
  });

  test('values files start at the root of the source', () =>
    withRelease([helmRelease('web', {}, { valuesFiles: ['values.yaml'] })], chart, (unit) =>
      expect(failuresOf(unit)).toEqual([expect.stringContaining('values file values.yaml is not in the source')]),
    ));

  test.each([
    [[], 1],
    [[{ kind: 'Secret', name: 'unseen' }], 0],
  ])('a patch for a missing object, with valuesFrom %j, gives %i failures', (valuesFrom, count) => {
    const postRenderers = [{ kustomize: { patches: [{ patch: yaml(configMap('optional')) }] } }];
    return withRelease([helmRelease('web', { valuesFrom, postRenderers })], chart, (unit) =>
      expect(unit.failures).toHaveLength(count),
    );
  });

  test('comes through a HelmChart too, and its objects go to the target namespace', () => {
    const helmChart = object('source.toolkit.fluxcd.io/v1', 'HelmChart', 'web', {
      spec: { chart: 'chart', sourceRef: gitRef() },
    });
    const release = helmRelease('web', {
      chart: undefined,
      chartRef: { kind: 'HelmChart', name: 'web' },
      targetNamespace: 'shop',
    });
    return withRelease([helmChart, release], chart, (_, world) =>
      expect(
        unitNamed(world, 'web')
          .objects.map((each) => each.title)
          .sort(),
      ).toEqual(['ConfigMap shop/hook', 'ConfigMap shop/plain', 'Namespace wide']),
    );
  });

  test.each([
    ['2.7.5', undefined, false],
    ['2.8.5', undefined, true],
    ['2.8.6', undefined, false],
    ['2.9.0', undefined, true],
    ['2.9.0', 'nohooks', false],
  ])('on Flux %s with strategy %s, hooks are post-rendered: %s', (version, postRenderStrategy, expected) => {
    const patches = [{ target: { kind: 'ConfigMap' }, patch: yaml([{ op: 'add', path: '/immutable', value: true }]) }];
    const spec = {
      postRenderers: [{ kustomize: { patches } }],
      commonMetadata: { labels: { a: 'b' } },
      postRenderStrategy,
    };
    return withRelease([helmRelease('web', spec)], { ...chart, ...flux(version) }, (unit) => {
      const changes = (name) => [named(unit, name).at('immutable').present, named(unit, name).label('a').present];
      expect([changes('plain'), changes('hook')]).toEqual([
        [true, true],
        [expected, expected],
      ]);
    });
  });
});
