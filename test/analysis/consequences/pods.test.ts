import { describe, expect, it } from 'vitest';
import { CLAIM_SPEC, configMap, consequences, DEPLOYERS, job, object, workload } from './support.ts';

const { flux, argo, release } = DEPLOYERS;

it.each(Object.keys(DEPLOYERS))('a new image restarts the pods under %s', async (name) => {
  const deploy = DEPLOYERS[name];
  expect(await consequences(deploy([workload()]), deploy([workload({ image: 'web:2' })]))).toEqual([
    'web restarts: Its pods restart.',
  ]);
});

describe('a workload', () => {
  const set = (updateStrategy) => ({ kind: 'StatefulSet', spec: { updateStrategy } });
  it.each([
    ['paused', { spec: { paused: true } }, 'no-restart: Its pods do not restart until it is resumed'],
    ['with no replicas', { spec: { replicas: 0 } }, 'no-restart: No pod restarts'],
    ['under Recreate', { spec: { strategy: { type: 'Recreate' } } }, 'restarts: Its pods all stop before'],
    ['under OnDelete', set({ type: 'OnDelete' }), 'no-restart: Its pods do not restart until they are deleted'],
    ['with a partition', set({ rollingUpdate: { partition: 2 } }), 'restarts: Only its pods from ordinal 2 on'],
    ['that is a ReplicaSet', { kind: 'ReplicaSet' }, 'no-restart: Its pods do not restart until they are deleted'],
  ])('%s gets a new image', async (_, settings, expected) => {
    const [before, after] = ['web:1', 'web:2'].map((image) => flux([workload({ ...settings, image })]));
    expect(await consequences(before, after)).toEqual([expect.stringContaining(expected)]);
  });

  it.each([
    ['a checksum', { podAnnotations: { 'checksum/config': 'abc' } }, ['Its pods restart, since a checksum changes.']],
    ['a version label', { podLabels: { version: 'v2' } }, ['though only their labels or annotations change']],
    ['more replicas', { spec: { replicas: 3 } }, []],
    ['an annotation of its own', { annotations: { team: 'a' } }, []],
    ['a default written out', { container: { imagePullPolicy: 'IfNotPresent' } }, []],
  ])('gets %s', async (_, settings, expected) => {
    expect(await consequences(flux([workload()]), flux([workload(settings)]))).toEqual(
      expected.map((text) => expect.stringContaining(text)),
    );
  });

  it('follows a generated name', async () => {
    const generating = (value) => ({
      ...flux([workload({ container: { envFrom: [{ configMapRef: { name: 'settings' } }] } })]),
      'app/kustomization.yaml': `namespace: shop\nresources: [all.yaml]\nconfigMapGenerator: [{name: settings, literals: [a=${value}]}]`,
    });
    expect(await consequences(generating(1), generating(2))).toEqual(
      expect.arrayContaining([
        'web restarts: Its pods restart, since a generated name changes with its content.',
        expect.stringMatching(/^settings-\w+ pruned: Flux deletes it, since prune is on/),
      ]),
    );
  });

  it('keeps a field that Argo CD is told to respect', async () => {
    const spec = {
      ignoreDifferences: [
        { group: 'apps', kind: 'Deployment', jsonPointers: ['/spec/template/spec/containers/0/image'] },
      ],
      syncPolicy: { automated: {}, syncOptions: ['RespectIgnoreDifferences=true'] },
    };
    expect(await consequences(argo([workload()], spec), argo([workload({ image: 'web:2' })], spec))).toEqual([]);
  });

  it('restarts on every upgrade if its pods hold a random value', async () => {
    const rolling = (values) => release([workload({ podAnnotations: { roll: '{{ randAlphaNum 5 }}' } })], { values });
    expect(await consequences(rolling({ a: 1 }), rolling({ a: 2 }))).toEqual([
      'unit restarts: Deployment web restarts on every upgrade, for a value from the clock or chance.',
    ]);
  });

  it.each([
    ['Retain', 'web left-behind: The claims of the pods that go stay in the cluster.'],
    ['Delete', 'web pruned!: The claims of the pods that go are deleted, since whenScaled is Delete.'],
  ])('is scaled down under %s', async (whenScaled, expected) => {
    const spec = {
      persistentVolumeClaimRetentionPolicy: { whenScaled },
      volumeClaimTemplates: [{ metadata: { name: 'data' }, spec: CLAIM_SPEC }],
    };
    const [before, after] = [3, 2].map((replicas) =>
      flux([workload({ kind: 'StatefulSet', spec: { ...spec, replicas } })]),
    );
    expect(await consequences(before, after)).toEqual([expected]);
  });
});

it('a CronJob changes from its next run', async () => {
  const nightly = (image) =>
    flux([
      object('batch/v1', 'CronJob', 'nightly', {
        spec: { schedule: '@daily', jobTemplate: { spec: job({ image }).spec } },
      }),
    ]);
  expect(await consequences(nightly('a:1'), nightly('a:2'))).toEqual([
    'nightly no-restart: It takes effect from its next run.',
  ]);
});

describe('key a of a ConfigMap changes', () => {
  const byKey = (key) => ({
    container: { env: [{ name: 'A', valueFrom: { configMapKeyRef: { name: 'settings', key } } }] },
  });
  const mounted = (subPath) => ({
    container: { volumeMounts: [{ name: 'settings', mountPath: '/etc/shop', subPath }] },
    volumes: [{ name: 'settings', configMap: { name: 'settings' } }],
  });
  const ENVIRONMENT = 'no-restart: Deployment web does not restart, so environment variables keep their old values.';
  const RELOADED = 'restarts: Deployment web is restarted by Reloader, if that is installed.';
  const AUTO = { 'reloader.stakater.com/auto': 'true' };
  const listing = (names) => ({ annotations: { 'configmap.reloader.stakater.com/reload': names } });
  const change = (reader, others = []) =>
    consequences(...['1', '2'].map((a) => flux([configMap({ a, b: '0' }), workload(reader), ...others])));

  it.each([
    ['by env', byKey('a'), ENVIRONMENT],
    ['another key by env', byKey('b'), undefined],
    ['by envFrom', { container: { envFrom: [{ configMapRef: { name: 'settings' } }] } }, ENVIRONMENT],
    ['by subPath', mounted('a'), 'a file that is mounted with subPath keeps its old content'],
    ['another key by subPath', mounted('b'), undefined],
    ['as a volume', mounted(), 'only the mounted files change'],
    ['not at all', { annotations: AUTO }, undefined],
    ['with Reloader', { ...byKey('b'), annotations: AUTO }, RELOADED],
    ['with Reloader on its pods', { ...byKey('a'), podAnnotations: AUTO }, RELOADED],
    [
      'with Reloader for Secrets',
      { ...byKey('a'), annotations: { 'secret.reloader.stakater.com/auto': 'true' } },
      ENVIRONMENT,
    ],
    ['through a list for Reloader', listing('other, settings'), RELOADED],
    ['through a pattern for Reloader', listing('(, set.*'), RELOADED],
    [
      'and excludes it from Reloader',
      { ...byKey('a'), annotations: { ...AUTO, 'configmaps.exclude.reloader.stakater.com/reload': 'settings' } },
      ENVIRONMENT,
    ],
  ])('and a Deployment reads it %s', async (_, reader, expected) => {
    expect(await change(reader)).toEqual(expected ? [expect.stringContaining(expected)] : []);
  });

  it('and Reloader watches everything', async () => {
    const reloader = workload({
      name: 'reloader',
      image: 'ghcr.io/stakater/reloader:v1',
      container: { args: ['--auto-reload-all=true'] },
    });
    expect(await change(byKey('a'), [reloader])).toEqual([
      'settings restarts: Deployment web is restarted by Reloader.',
    ]);
  });

  it('and its reader restarts anyway', async () => {
    const version = (a) => flux([configMap({ a }), workload({ ...byKey('a'), image: `web:${a}` })]);
    expect(await consequences(version('1'), version('2'))).toEqual(['web restarts: Its pods restart.']);
  });
});

it('a Secret that moves from data to stringData has not changed, and its value is never told', async () => {
  const reader = workload({ container: { envFrom: [{ secretRef: { name: 'login' } }] } });
  const holding = (content) => flux([object('v1', 'Secret', 'login', content), reader]);
  const before = holding({ data: { password: btoa('first') } });
  expect(await consequences(before, holding({ stringData: { password: 'first' } }))).toEqual([]);
  expect(await consequences(before, holding({ stringData: { password: 'second' } }))).toEqual([
    'login no-restart: Deployment web does not restart, so environment variables keep their old values.',
  ]);
});
