import { describe, expect, test } from 'vitest';
import { fileOf } from '../../../src/model/origin.ts';
import { showUnknowns } from '../../../src/model/unknown.ts';
import { briefly, lintFiles, withWorld } from '../../support/run.ts';
import {
  cluster,
  configMap,
  failuresOf,
  gapsOf,
  helmRelease,
  kustomization,
  namesIn,
  object,
  unitNamed,
  yaml,
} from './manifests.ts';

const withApp = (spec, files, inspect, ...beside) =>
  withWorld({ ...cluster(kustomization('app', './app', spec), ...beside), ...files }, (world) =>
    inspect(unitNamed(world, 'app'), world),
  );

const pod = object('v1', 'Pod', 'web', { spec: { containers: [{ name: 'web', image: 'web:1' }] } });
const ENC = 'ENC[AES256_GCM,data:AAAA,iv:AAAA,tag:AAAA,type:str]';

describe('the kustomization that is built', () => {
  test('is generated from the YAML files below, and takes a subdirectory that has one whole', () =>
    withApp(
      {},
      {
        'app/a.yml': yaml(configMap('a')),
        'app/deep/b.yaml': yaml(configMap('b')),
        'app/json.json': JSON.stringify(configMap('json')),
        'app/own/kustomization.yaml': yaml({ resources: ['c.yaml'] }),
        'app/own/c.yaml': yaml(configMap('c')),
        'app/own/unlisted.yaml': yaml(configMap('unlisted')),
      },
      (unit) => expect(namesIn(unit)).toEqual(['a', 'b', 'c']),
    ));

  test.each([
    ['a directory without manifests', { 'app/README.md': 'Soon.\n' }],
    [
      'a kustomization without resources',
      { 'app/kustomization.yaml': yaml({ apiVersion: 'kustomize.config.k8s.io/v1beta1', kind: 'Kustomization' }) },
    ],
    ['a field that kustomize would refuse', { 'app/kustomization.yaml': yaml({ resources: [], comment: 'x' }) }],
  ])('may be %s', (_, files) =>
    withApp({}, files, (unit) => expect(unit).toMatchObject({ objects: [], failures: [], gaps: [] })),
  );

  test('is edited, not wrapped', () => {
    const rename = { target: { name: 'web' }, patch: yaml([{ op: 'replace', path: '/metadata/name', value: 'site' }]) };
    const spec = {
      namePrefix: 'new-',
      targetNamespace: 'shop',
      patches: [rename],
      images: [{ name: 'web', newTag: '3' }],
    };
    const own = {
      resources: ['pod.yaml'],
      namePrefix: 'old-',
      namespace: 'old',
      images: [{ name: 'web', newName: 'acme/web', newTag: '2' }],
    };
    return withApp(spec, { 'app/kustomization.yaml': yaml(own), 'app/pod.yaml': yaml(pod) }, ({ objects: [built] }) => {
      expect(built.title).toBe('Pod shop/new-site');
      expect(built.at('spec', 'containers', 0, 'image').value).toBe('acme/web:3');
      expect(fileOf(built.at('metadata', 'namespace').origin)).toBe('cluster/units.yaml');
    });
  });

  test.each([
    ['2.9.2', 'mirror/web:1'],
    ['2.9.3', 'mirror/web:2'],
  ])('under Flux %s, an entry of images that only renames gives %s', (version, image) =>
    withApp(
      { images: [{ name: 'web', newName: 'mirror/web' }] },
      {
        'cluster/flux-system/gotk-components.yaml': `# Flux Version: v${version}\n`,
        'app/kustomization.yaml': yaml({ resources: ['pod.yaml'], images: [{ name: 'web', newTag: '2' }] }),
        'app/pod.yaml': yaml(pod),
      },
      ({ objects: [built] }) => expect(built.at('spec', 'containers', 0, 'image').value).toBe(image),
    ),
  );

  test.each([
    [{ 'app/a.yaml': 'kind: ConfigMap\nmetadata: {name: a}\n' }, 'ConfigMap a has no apiVersion'],
    [
      { 'app/kustomization.yaml': 'resources: []\n', 'app/kustomization.yml': 'resources: []\n' },
      'a directory may have only one kustomization, and there is also app/kustomization.yaml',
    ],
    [
      { 'app/kustomization.yaml': 'kind: Component\n' },
      "this Component has no apiVersion, so Flux gives it a Kustomization's",
    ],
  ])('fails on %j', (files, message) => withApp({}, files, (unit) => expect(failuresOf(unit)).toEqual([message])));

  test('may have a second file that the source ignores', () =>
    withApp(
      {},
      { 'app/kustomization.yaml': 'resources: []\n', 'app/kustomization.yml': 'x', '.sourceignore': '*.yml\n' },
      (unit) => expect(failuresOf(unit)).toEqual([]),
    ));

  test('takes the patches of the older APIs', () => {
    const patchesStrategicMerge = [configMap('a', { merged: 'x' })];
    const patchesJson6902 = [
      { target: { kind: 'ConfigMap' }, patch: [{ op: 'add', path: '/data/added', value: 'y' }] },
    ];
    return withApp({ patchesStrategicMerge, patchesJson6902 }, { 'app/a.yaml': yaml(configMap('a')) }, (unit) =>
      expect(unit.objects[0].at('data').value).toEqual({ merged: 'x', added: 'y' }),
    );
  });

  test.each([
    [false, [], 1],
    [true, ['extra', 'web'], 0],
  ])('takes components, with ignoreMissingComponents %s', (ignoreMissingComponents, names, failures) =>
    withApp(
      { components: ['../extra', '../gone'], ignoreMissingComponents },
      {
        'app/pod.yaml': yaml(pod),
        'extra/kustomization.yaml': yaml({
          apiVersion: 'kustomize.config.k8s.io/v1alpha1',
          kind: 'Component',
          resources: ['a.yaml'],
        }),
        'extra/a.yaml': yaml(configMap('extra')),
      },
      (unit) => expect([namesIn(unit), unit.failures.length]).toEqual([names, failures]),
    ),
  );
});

describe('substitution', () => {
  const substituteFrom = [
    { kind: 'ConfigMap', name: 'vars' },
    { kind: 'Secret', name: 'vars' },
  ];
  const dataOf = (unit) => JSON.parse(showUnknowns(JSON.stringify(unit.objects[0].at('data').value)));
  const app = (data) => ({ 'app/a.yaml': yaml(configMap('a', data)) });

  test('takes the later source, strips newlines, and reaches keys', () =>
    withApp(
      { postBuild: { substituteFrom, substitute: { C: 'inline' } } },
      app({ all: '${A} ${B} ${C}', '${A}.txt': '$$' }),
      (unit) => {
        expect(dataOf(unit)).toEqual({ all: 'map secret inline', 'map.txt': '$' });
        expect(unit.objects[0].at('data', 'all').origin).toMatchObject({ file: 'app/a.yaml', path: ['data', 'all'] });
      },
      configMap('vars', { A: 'm\nap\n', B: 'map', C: 'map' }),
      object('v1', 'Secret', 'vars', { data: { B: btoa('secret'), C: btoa('secret') } }),
    ));

  test.each([
    [[], ['substitution makes two objects ConfigMap flux-system/shop']],
    [[{ kind: 'Secret', name: 'unseen' }], []],
  ])('that gives two objects one name fails, unless a source out of view may set it: %j', (unseen, failures) =>
    withApp(
      { postBuild: { substituteFrom: [substituteFrom[0], ...unseen] } },
      { 'app/a.yaml': yaml(configMap('${A}'), configMap('shop')) },
      (unit) => expect(failuresOf(unit)).toEqual(failures),
      configMap('vars', { A: 'shop' }),
    ),
  );

  test('waits for a source that a sibling applies', () =>
    withApp(
      { postBuild: { substituteFrom: [substituteFrom[0]] } },
      { ...app({ a: '${A}' }), 'vars/vars.yaml': yaml(configMap('vars', { A: 'seen' })) },
      (unit) => expect(dataOf(unit)).toEqual({ a: 'seen' }),
      kustomization('vars', './vars'),
    ));

  test('knows the keys of an encrypted source, and not its values', () =>
    withApp(
      { postBuild: { substituteFrom: [substituteFrom[1]] } },
      app({ a: 'x${A}', b: 'x${B}' }),
      (unit) => expect([dataOf(unit), unit.gaps]).toEqual([{ a: 'x${A}', b: 'x' }, []]),
      object('v1', 'Secret', 'vars', { stringData: { A: ENC }, sops: { mac: ENC } }),
    ));

  test('has a gap for what only the cluster knows, which the configuration narrows', () =>
    withApp(
      { postBuild: { substituteFrom: [substituteFrom[1]] } },
      {
        ...app({ a: '${A}', b: '${B:=default}' }),
        '.synclint.yaml': yaml({ variables: { 'clu*': { A: 'given' }, other: { B: 'no' } } }),
      },
      (unit) => {
        expect(dataOf(unit)).toEqual({ a: 'given', b: '${B}' });
        expect(gapsOf(unit)).toEqual(['B may come from Secret vars, whose keys cannot all be seen']);
        expect(unit.cluster.closed).toBe(true);
      },
    ));

  test('does not reach commonMetadata, which is set afterwards', () =>
    withApp(
      { postBuild: { substitute: { A: 'a' } }, commonMetadata: { annotations: { note: '${A}' } } },
      app({}),
      (unit) => expect(unit.objects[0].annotation('note').value).toBe('${A}'),
    ));

  test('a root may get its variables from a parent that is out of view', () =>
    withWorld({ 'ks.yaml': yaml(kustomization('app', './apps/${ENV}', { interval: '${EVERY}' })) }, (world) => {
      expect(failuresOf(unitNamed(world, 'app'))).toEqual([]);
      expect(gapsOf(unitNamed(world, 'app'))).toEqual([expect.stringContaining('apps/${ENV}')]);
    }));
});

test('decryption leaves the keys, and no ciphertext', () =>
  withApp(
    { decryption: { provider: 'sops' } },
    { 'app/a.yaml': yaml(object('v1', 'Secret', 'a', { stringData: { password: ENC }, sops: { mac: ENC } })) },
    ({ objects: [secret] }) =>
      expect([secret.at('stringData', 'password').unknown, secret.at('sops').present]).toEqual([true, false]),
  ));

test('kubeConfig sends the objects to another cluster', () =>
  withApp({ kubeConfig: { secretRef: { name: 'edge' } } }, { 'app/a.yaml': yaml(configMap('a')) }, (unit) => {
    expect(unit.cluster.all('', 'ConfigMap')).toHaveLength(1);
    expect(unit.home.all('', 'ConfigMap')).toHaveLength(0);
  }));

test.each([
  [{}, 570, 600],
  [{ interval: '40s', retryInterval: '5s' }, 30, 5],
  [{ timeout: '10s' }, 30, 600],
  [{ timeout: '1h' }, 3600, 600],
])('%j gives a timeout of %i and retries after %i', (spec, timeout, retry) =>
  withApp(spec, { 'app/a.yaml': '' }, (unit) =>
    expect([unit.timeout.value, unit.retryInterval.value]).toEqual([timeout, retry]),
  ),
);

describe('variables that admission may add', () => {
  const admission = 'admissionregistration.k8s.io/v1';
  const webhook = (group) =>
    object(admission, 'MutatingWebhookConfiguration', 'vars', { webhooks: [{ rules: [{ apiGroups: [group] }] }] });
  const policy = (rule) => object('kyverno.io/v1', 'ClusterPolicy', 'vars', { spec: { rules: [rule] } });
  const patch = { spec: { postBuild: { substitute: { DOMAIN: 'example.com' } } } };
  const mutations = [{ jsonPatch: { expression: '[JSONPatch{op: "add", path: "/spec/postBuild"}]' } }];

  const lintBeside = (neighbour, files) =>
    lintFiles({
      ...cluster(
        kustomization('app', './app', { postBuild: { substitute: { A: 'b' } } }),
        kustomization('bare', './bare'),
      ),
      'app/a.yaml': yaml(configMap('a', { host: '${DOMAIN}' })),
      'bare/b.yaml': yaml(configMap('b-${DOMAIN}')),
      'admission/vars.yaml': yaml(neighbour),
      ...files,
    });
  const rulesIn = ({ findings }) => findings.map(({ rule }) => rule).filter((id) => id.includes('substitute'));
  const isOfAdmission = ({ reason }) =>
    reason.endsWith('vars may add variables to each Kustomization as it is admitted');

  test.each([
    ['a chart', helmRelease('vars', {}, { chart: 'kustomize-mutating-webhook' })],
    ['a chart of a like name', helmRelease('vars', {}, { chart: 'kustomization-injector' })],
    ['a webhook', webhook('kustomize.toolkit.fluxcd.io')],
    ['a Kyverno policy', policy({ mutate: { patchStrategicMerge: patch } })],
    ['an admission policy', object(admission, 'MutatingAdmissionPolicy', 'vars', { spec: { mutations } })],
  ])('are one gap beside %s', async (_, injector) => {
    const result = await lintBeside(injector);
    expect([rulesIn(result), result.gaps.filter(isOfAdmission).length]).toEqual([[], 1]);
  });

  const chart = { chart: 'kustomize-mutating-webhook' };
  const values = { configMaps: [{ name: 'settings' }] };
  const substituteFrom = [{ kind: 'ConfigMap', name: 'settings' }];
  test.each([
    ['inline values', helmRelease('vars', { values }, chart)],
    ['a values file', helmRelease('vars', { valuesFrom: [{ kind: 'ConfigMap', name: 'values' }] }, chart)],
    ['a policy', policy({ mutate: { patchStrategicMerge: { spec: { postBuild: { substituteFrom } } } } })],
  ])('are read from the ConfigMap that is named in %s', async (_, injector) => {
    const gapsWith = async (data) => {
      const files = {
        'admission/values.yaml': yaml(values),
        'cluster/settings.yaml': yaml(configMap('settings', data)),
      };
      return (await lintBeside(injector, files)).gaps.filter(isOfAdmission).length;
    };
    expect([await gapsWith({ DOMAIN: 'shop' }), await gapsWith({ OTHER: 'shop' })]).toEqual([0, 1]);
  });

  test('can be given', async () => {
    const config = { '.synclint.yaml': yaml({ variables: { cluster: { DOMAIN: 'shop' } } }) };
    const result = await lintBeside(webhook('kustomize.toolkit.fluxcd.io'), config);
    expect([rulesIn(result), result.gaps.filter(isOfAdmission)]).toEqual([[], []]);
  });

  test.each([
    ['a webhook for other kinds', webhook('apps')],
    ['a policy that only checks', policy({ name: 'never mutate', validate: { pattern: patch } })],
  ])('are not expected of %s', async (_, neighbour) => {
    expect(rulesIn(await lintBeside(neighbour))).toEqual(['flux/substitute-undefined', 'flux/substitute-not-run']);
  });
});

describe('a malformed Kustomization', () => {
  test('is blamed at the line inside a patch that is not YAML', async () => {
    const patches = [{ patch: 'kind: ConfigMap\ndata:\n  a: b: c\n  d: e\n' }];
    const files = { ...cluster(kustomization('app', './app', { patches })), 'app/a.yaml': yaml(configMap('a')) };
    const { findings } = await lintFiles(files);
    expect(findings.map(({ rule, sourceLine }) => [rule, sourceLine.trim()])).toEqual([
      ['input/build-failed', 'a: b: c'],
    ]);
  });

  test.each([
    [{ wait: 'true' }, 'spec.wait must be true or false, not "true"'],
    [{ interval: '1d' }, 'spec.interval must be a duration such as 10m or 1h30m, not "1d"'],
    [{ dependsOn: ['db'] }, 'spec.dependsOn[0] must be a mapping, not "db"'],
    [{ patches: { patch: '' } }, 'spec.patches must be a list, not a mapping'],
    [{ sourceRef: null }, 'spec has no sourceRef'],
    [{ sourceRef: { kind: 'GitRepository' } }, 'spec.sourceRef has no name'],
    [
      { postBuild: { substitute: { PORT: 80 } } },
      'spec.postBuild.substitute.PORT must be a string, not the number 80; quote it',
    ],
    [{ components: ['https://example.com/c'] }, 'component https://example.com/c must be a local, relative path'],
  ])('%j', (spec, message) =>
    withApp(spec, { 'app/a.yaml': '' }, (unit) => expect(failuresOf(unit)).toEqual([message])),
  );

  test('is reported at the field, and the others are still judged', async () => {
    const units = yaml(kustomization('bad', './app', { wait: 'yes' }), kustomization('good', './app'));
    const files = { 'units.yaml': units, 'app/a.yaml': yaml(configMap('${A}')) };
    expect(briefly(await lintFiles(files)).sort()).toEqual([
      'error flux/substitute-not-run app/a.yaml:4',
      'error input/build-failed units.yaml:13',
    ]);
  });
});

describe('a ResourceSet', () => {
  const set = (spec) => ({
    ...cluster(
      object('fluxcd.controlplane.io/v1', 'ResourceSet', 'set', {
        spec: {
          inputs: [
            { app: 'a', port: 1 },
            { app: 'b', port: 2 },
          ],
          ...spec,
        },
      }),
    ),
    'apps/a/a.yaml': yaml(configMap('in-a')),
    'apps/b/b.yaml': yaml(configMap('in-b')),
  });
  const child = kustomization('<< inputs.app >>', './apps/<< inputs.app >>');
  const service = object('v1', 'Service', 'shared', { spec: { ports: [{ port: '<< inputs.port >>' }] } });

  test.each([{ resources: [child, service] }, { resourcesTemplate: yaml(child, service) }])(
    'is expanded for each literal input',
    (spec) =>
      withWorld(set(spec), (world) => {
        expect(namesIn(unitNamed(world, 'set'))).toEqual(['a', 'b', 'shared']);
        expect(world.clusters[0].all('', 'Service')[0].at('spec', 'ports', 0, 'port').value).toBe(1);
        expect(namesIn(unitNamed(world, 'b'))).toEqual(['in-b']);
        expect(world.clusters[0].closed).toBe(true);
      }),
  );

  test.each([
    { resources: [configMap('<< inputs.app | upper >>')] },
    { resources: [configMap('<< inputs.provider.name >>')] },
    { resources: [child], inputsFrom: [{ name: 'pulls' }] },
  ])('is a gap when it needs more', (spec) =>
    withWorld(set(spec), (world) => expect([world.gaps.length, world.clusters[0].closed]).toEqual([1, false])),
  );
});
