import { describe, expect, it } from 'vitest';
import { packChart, startRepository } from '../../fetch/servers.ts';
import { fluxSource, fromRepository, helmRelease as remote, script, withoutSettings } from '../../fetch/support.ts';
import { editorOn } from '../support.ts';
import {
  application,
  chartFile,
  cluster,
  configMap,
  DEFAULTS,
  definitions,
  helmRelease,
  hover,
  indented,
  offered,
  TEMPLATE,
} from './support.ts';

const PATCH =
  'apiVersion: helm.toolkit.fluxcd.io/v2\nkind: HelmRelease\nmetadata: {name: shop, namespace: flux-system}\n';
const FROM = 'valuesFrom: [{kind: ConfigMap, name: given}]';

const flux = (release, kustomization = '', files = {}) => ({
  ...cluster('prod', 'apps'),
  'apps/release.yaml': helmRelease(release),
  'apps/kustomization.yaml': `namespace: flux-system\nresources: [release.yaml]\n${kustomization}\n`,
  ...files,
});
const patchOf = (values) => `${PATCH}spec:\n  values:\n${indented(values, 4)}\n`;
const helmfile = (values) => `releases:\n  - name: shop\n    chart: ./shop\n${indented(values, 4)}\n`;

const PLACES = {
  'a file in ci/': (values) => ({ 'shop/ci/big-values.yaml': values }),
  'a file beside the chart that nothing names': (values) => ({ 'shop/values-prod.yaml': values }),
  'a HelmRelease': (values) => flux(`values:\n${indented(values, 2)}`),
  'a patch file': (values) =>
    flux('values: {debug: true}', 'patches: [{path: patch.yaml}]', { 'apps/patch.yaml': patchOf(values) }),
  'an inline patch': (values) => flux('', `patches:\n  - patch: |\n${indented(patchOf(values), 6)}`),
  'a JSON patch': (values) =>
    flux(
      '',
      `patches:\n  - target: {kind: HelmRelease}\n    patch: |\n      - op: add\n        path: /spec/values\n        value:\n${indented(values, 10)}`,
    ),
  'a ConfigMap': (values) => ({
    ...cluster('prod', 'apps'),
    'apps/release.yaml': helmRelease(FROM),
    'apps/given.yaml': `apiVersion: v1\nkind: ConfigMap\nmetadata: {name: given, namespace: flux-system}\ndata:\n  values.yaml: |\n${indented(values, 4)}\n`,
  }),
  "a generator's file": (values) =>
    flux(
      FROM,
      'configMapGenerator: [{name: given, files: [values.yaml=a.yaml], options: {disableNameSuffixHash: true}}]',
      {
        'apps/a.yaml': values,
      },
    ),
  valuesObject: (values) => ({ 'app.yaml': application(`valuesObject:\n${indented(values, 2)}`) }),
  "Argo CD's string": (values) => ({ 'app.yaml': application(`values: |\n${indented(values, 2)}`) }),
  valueFiles: (values) => ({ 'app.yaml': application('valueFiles: [../env/prod.yaml]'), 'env/prod.yaml': values }),
  'a helmfile': (values) => ({ 'helmfile.yaml': helmfile(`values:\n  - ${indented(values, 4).trimStart()}`) }),
  "a helmfile's file": (values) => ({ 'helmfile.yaml': helmfile('values: [prod.yaml]'), 'prod.yaml': values }),
  'helm -f': (values) => ({ ...script('helm upgrade --install shop ./shop -f prod.yaml'), 'prod.yaml': values }),
  "a chart's configured kustomization": (values) => ({
    'kustomization.yaml': `helmGlobals: {chartHome: .}\nhelmCharts:\n  - name: shop\n    valuesInline:\n${indented(values, 6)}\n`,
  }),
};

describe.each(Object.entries(PLACES))('values in %s', (_, place) => {
  it('lead to where the chart reads them, and tell their default', async () => {
    const files = place('image:\n  ta‸g: v2');
    // A patch also leads to what it patches.
    const found = (await definitions(files)).filter((place) => !place.startsWith('apps/release.yaml'));
    expect(found).toEqual(['shop/templates/config.yaml:8 tag']);
    expect(await hover(files)).toContain(
      "`image.tag` of chart shop 1.0.0\nEmpty for the app's version\nDefault: `v1`, set at shop/values.yaml:5",
    );
  });

  it.each([
    ['where nothing is written', '‸', ['replicas: ', 'image:', 'debug: ', 'region: ']],
    ['below an empty key', 'image:\n  ‸', ['repository: ', 'tag: ']],
    ['between other keys', 'replicas: 2\nde‸\nregion: us', ['image:', 'debug: ']],
    ['with booleans', 'debug: ‸', ['true', 'false']],
  ])('are completed %s', async (_, values, expected) => {
    expect(await offered(place(values))).toEqual(expected);
  });
});

describe.each([
  ['parameters', (name) => ({ 'app.yaml': application(`parameters:\n  - name: ${name}\n    value: v2`) })],
  ["helmfile's set", (name) => ({ 'helmfile.yaml': helmfile(`set:\n  - name: ${name}\n    value: v2`) })],
  ['--set', (name) => script(`helm upgrade --install shop ./shop --set debug=true,${name}=v2`)],
  ['targetPath', (name) => flux(`valuesFrom: [{kind: Secret, name: given, valuesKey: a, targetPath: ${name}}]`)],
])('a name in %s', (_, place) => {
  it('is understood key by key', async () => {
    expect(await definitions(place('image.t‸ag'))).toEqual(['shop/templates/config.yaml:8 tag']);
    expect(await definitions(place('ima‸ge.tag'))).toEqual(['shop/templates/config.yaml:7 image']);
    expect(await offered(place('image.‸'))).toEqual(['repository', 'tag']);
  });
});

it('takes nothing else in a declaration for a value', async () => {
  const copied =
    'replacements: [{source: {kind: HelmRelease, fieldPath: spec.interval}, targets: [{select: {kind: HelmRelease}, fieldPaths: [spec.values.interval]}]}]';
  expect(await definitions(flux('values: {interval: a}\nrepli‸cas: 2', copied))).toEqual([]);
  expect(await definitions(script('helm upgrade --install shop ./shop --set region=repli‸cas'))).toEqual([]);
  expect(await definitions({ 'app.yaml': application('parameters: [{name: region, value: repli‸cas}]') })).toEqual([]);
  expect(await definitions(flux('values:\n  config: |\n    repli‸cas: 2'))).toEqual([]);
});

it('completes while the release fails to render', async () => {
  const failing = { 'shop/templates/fail.yaml': '{{ fail "no" }}' };
  expect(await offered(flux('values:\n  image:\n    ‸', '', failing))).toEqual(['repository: ', 'tag: ']);
  const broken = { 'shop/templates/broken.yaml': '{{ if }' };
  expect(await offered(flux('values:\n  ‸', '', broken))).toContain('region: ');
});

describe.each(['values: |', 'valuesObject:'])('values that an app of apps hands on in %s', (key) => {
  const withApps = (values) => ({
    'apps/Chart.yaml': chartFile('apps'),
    'apps/values.yaml': `apps:\n  - name: a\n    given: {replicas: 2}\n  - name: b\n    given:\n${indented(values, 6)}\n`,
    'apps/templates/apps.yaml': `{{- range .Values.apps }}\n---\n${application(`${key}\n  {{- toYaml .given | nindent 8 }}`, '"{{ .name }}"')}{{- end }}\n`,
  });

  it('are those of the chart that gets them', async () => {
    expect(await definitions(withApps('repli‸cas: 2'))).toContain('shop/templates/config.yaml:6 replicas');
    expect(await hover(withApps('repli‸cas: 2'))).toMatch(/\nApplication argocd\/b: `2`, set at apps\/values.yaml:6$/);
    expect(await offered(withApps('replicas: 2\nimage:\n  ‸'))).toEqual(['repository: ', 'tag: ']);
  });

  it('are found from its templates', async () => {
    const template = { 'shop/templates/config.yaml': TEMPLATE.replace('.replicas', '.repli‸cas') };
    expect(await definitions({ ...withApps('replicas: 2'), ...template })).toEqual([
      'shop/values.yaml:2 replicas',
      'apps/values.yaml:3 replicas',
      'apps/values.yaml:6 replicas',
    ]);
  });
});

it('does not take the values of a remote chart for those of the chart beside them', async () => {
  const files = script('helm upgrade --install a acme/redis -f shop/values-redis.yaml');
  expect(await hover({ ...files, 'shop/values-redis.yaml': 'repli‸cas: 2' })).toBeUndefined();
});

it('counts places right with CRLF, a byte-order mark and wide characters', async () => {
  const template = `\ufeff# 𝒳é\n${TEMPLATE}`.replaceAll('\n', '\r\n');
  expect(await definitions({ 'shop/templates/config.yaml': template, 'shop/values.yaml': 'repli‸cas: 1\r\n' })).toEqual(
    ['shop/templates/config.yaml:7 replicas'],
  );
});

it('explains a packed subchart, and leads only to what its parent has', async () => {
  const { bytes } = packChart('redis', '1.0.0', {
    'values.yaml': '# In gigabytes\nsize: 1\n',
    'templates/_names.tpl': '{{ define "redis.name" }}{{ .Values.size }}{{ end }}',
    'templates/a.yaml': configMap('a: {{ include "redis.name" . }}G'),
  });
  const packed = {
    'shop/Chart.yaml': chartFile('shop', 'dependencies: [{name: redis, version: 1.0.0}]\n'),
    'shop/charts/redis-1.0.0.tgz': bytes,
  };
  const given = { ...packed, 'shop/ci/a-values.yaml': 'redis: {si‸ze: 2}' };
  expect(await definitions(given)).toEqual([]);
  expect(await hover(given)).toContain('In gigabytes\nDefault: `1`\n');
  const calling = (data) => ({ ...packed, 'shop/templates/config.yaml': configMap(data) });
  expect(await definitions(calling('a: {{ include "redis.na‸me" . }}'))).toEqual([]);
  expect(await definitions(calling('a: {{ .Values.redis.si‸ze }}'))).toEqual([]);
  expect(await offered(calling('a: {{ include "‸'))).toEqual(['redis.name']);
});

describe('a chart that was downloaded', () => {
  withoutSettings();

  it('is explained and completed, but leads nowhere', async () => {
    const chart = packChart('shop', '1.0.0', { 'values.yaml': DEFAULTS, 'templates/config.yaml': TEMPLATE });
    const server = await startRepository([chart]);
    const files = (values) => ({
      'flux.yaml':
        fluxSource('HelmRepository', 'acme', `url: '${server.url}'`) +
        remote('shop', `${fromRepository()}\n  values:\n    ${values}`),
    });
    expect(await (await editorOn(files('repli‸cas: 2'))).hover()).toBeUndefined();
    await (await editorOn(files('repli‸cas: 2'), { fetch: true })).hover();

    const editor = await editorOn(files('repli‸cas: 2'));
    expect(await editor.definitions()).toEqual([]);
    expect(await editor.hover()).toContain(
      'How many pods run\nDefault: `1`\nHelmRelease apps/shop: `2`, set at flux.yaml:13',
    );
    const completions = await (await editorOn(files('‸'))).completions();
    expect(completions.map(({ label }) => label)).toEqual(['replicas', 'image', 'debug', 'region']);
  });
});
