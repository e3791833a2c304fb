import { describe, expect, it } from 'vitest';
import { commentOn } from '../../../src/editor/values/comments.ts';
import { application, chartFile, cluster, completions, DEFAULTS, helmRelease, hover, offered } from './support.ts';

const ON_REPLICAS = { 'shop/values.yaml': DEFAULTS.replace('replicas', 'repli‸cas') };

describe('the hover of a value', () => {
  it('groups the releases by the line that sets it', async () => {
    const shown = await hover({
      ...ON_REPLICAS,
      'apps.yaml': [
        application('valueFiles: [../big.yaml]', 'a'),
        application('valueFiles: [../big.yaml]', 'b'),
        application('valuesObject: {replicas: null}', 'c'),
        application('releaseName: d', 'd'),
      ].join('---\n'),
      'big.yaml': 'replicas: 9\n',
    });
    expect(shown).toBe(`\`replicas\` of chart shop 1.0.0
How many pods run
Default: \`1\`, set at shop/values.yaml:2
Application argocd/a and Application argocd/b: \`9\`, set at big.yaml:1
Application argocd/c: removed by null, set at apps.yaml:35
Application argocd/d: \`1\``);
  });

  it('names the patch that overrides a base, and the cluster', async () => {
    const shown = await hover({
      ...cluster('prod', 'prod'),
      ...cluster('test', 'base'),
      'base/release.yaml': helmRelease('values:\n  repli‸cas: 2'),
      'base/kustomization.yaml': 'resources: [release.yaml]\n',
      'prod/kustomization.yaml': 'resources: [../base]\npatches: [{path: patch.yaml}]\n',
      'prod/patch.yaml': helmRelease('values:\n  replicas: 5'),
    });
    expect(shown).toContain('HelmRelease flux-system/shop (clusters/prod): `5`, set at prod/patch.yaml:8');
    expect(shown).toContain('HelmRelease flux-system/shop (clusters/test): `2`, set at base/release.yaml:8');
  });

  it('caps the releases', async () => {
    const apps = Array.from({ length: 10 }, (_, at) => application(`valuesObject: {replicas: ${at}}`, `a${at}`));
    expect(await hover({ ...ON_REPLICAS, 'apps.yaml': apps.join('---\n') })).toMatch(/a5: .*\nAnd 4 more releases\.$/);
  });

  it('does not take the default of a missing dependency to be absent', async () => {
    const shown = await hover({
      'shop/Chart.yaml': chartFile('shop', 'dependencies: [{name: redis, version: 1.0.0, repository: "@acme"}]\n'),
      'shop/ci/a-values.yaml': 'redis: {po‸rt: 1}',
    });
    expect(shown).toContain('`redis.port` of chart shop 1.0.0, whose dependency redis cannot be seen\n');
  });

  it('says that values are out of view', async () => {
    const release = helmRelease('valuesFrom: [{kind: Secret, name: elsewhere}]');
    expect(await hover({ ...ON_REPLICAS, ...cluster('prod', 'apps'), 'apps/release.yaml': release })).toContain(
      '`1`, unless values that cannot be seen set it',
    );
  });
});

describe('a secret', () => {
  const secret = (data) =>
    `apiVersion: v1\nkind: Secret\nmetadata:\n  name: {{ .Values.image.repository }}\nstringData:\n  a: ${data}\n`;
  const given = (values) => ({ 'app.yaml': application(`valuesObject: ${values}`) });

  it.each([
    ['is written to a Secret', secret('{{ .Values.db.pin | quote }}')],
    ['would be in another branch', `{{- if .Values.debug }}\n${secret('{{ .Values.db.pin }}')}{{- end }}`],
    [
      'goes there through a helper of a chart that fails',
      `{{ define "pin" }}{{ .pin }}{{ end }}{{ fail "no" }}\n${secret('{{ include "pin" .Values.db }}')}`,
    ],
  ])('is hidden if it %s', async (_, template) => {
    const chart = {
      'shop/templates/secret.yaml': template,
      'shop/values.yaml': `${DEFAULTS}db: {pin: k3, host: pg}\n`,
    };
    const shown = await hover({ ...chart, ...given('{d‸b: {pin: x7}}') });
    expect(shown).toContain('host: pg');
    expect(shown).not.toMatch(/k3|x7/);
    expect(JSON.stringify(await completions({ ...chart, ...given('{db: {‸}}') }))).not.toContain('k3');
    expect(await hover({ ...chart, ...given('{image: {repos‸itory: mall}}') })).toContain('`mall`');
  });

  it('is hidden where a patch overrides it', async () => {
    const shown = await hover({
      ...cluster('prod', 'prod'),
      'shop/templates/secret.yaml': secret('{{ .Values.pin }}'),
      'base/release.yaml': helmRelease('values:\n  p‸in: k3'),
      'base/kustomization.yaml': 'resources: [release.yaml]\n',
      'prod/kustomization.yaml': 'resources: [../base]\npatches: [{path: patch.yaml}]\n',
      'prod/patch.yaml': helmRelease('values:\n  pin: x7'),
    });
    expect(shown).toContain('prod/patch.yaml:8');
    expect(shown).not.toContain('x7');
  });

  it('is hidden by its key', async () => {
    expect(await hover(given('{adminPass‸word: x7}'))).not.toContain('x7');
  });

  it('is hidden if it comes from a Secret', async () => {
    const shown = await hover({
      ...ON_REPLICAS,
      ...cluster('prod', 'apps'),
      'apps/release.yaml': helmRelease('valuesFrom: [{kind: Secret, name: given}]'),
      'apps/secret.yaml':
        'apiVersion: v1\nkind: Secret\nmetadata: {name: given, namespace: flux-system}\nstringData: {values.yaml: "replicas: 77"}\n',
    });
    expect(shown).toContain('***');
    expect(shown).not.toContain('77');
  });
});

describe('values.schema.json', () => {
  const schema = {
    'shop/values.schema.json': JSON.stringify({
      properties: { pull: { $ref: '#/$defs/pull' }, ports: { items: { properties: { open: { type: 'boolean' } } } } },
      $defs: { pull: { description: 'When to pull', enum: ['Always', 'no'], allOf: [{ $ref: '#/$defs/pull' }] } },
    }),
  };
  const given = (values) => ({ ...schema, 'shop/ci/a-values.yaml': values });

  it('gives descriptions, keys and choices', async () => {
    expect(await hover(given('pu‸ll: Always'))).toContain('When to pull');
    expect(await offered(given('‸'))).toContain('pull: ');
    expect(await offered(given('pull: ‸'))).toEqual(['Always', '"no"']);
    expect(await offered(given('ports:\n  - ‸'))).toEqual(['open: ']);
    expect(await offered(given('ports:\n  - open: t‸'))).toEqual(['true', 'false']);
  });
});

it.each([
  ['# One\n# two\na: 1', 'One two'],
  ['# Far\n\na: 1', undefined],
  ['a: "x # y" # Beside', 'Beside'],
  ['# Heading\n# -- (int) One\n# two\n# @default -- 3\na: 1', 'One two'],
  ['# @schema\n# type: integer\n# @schema\n# -- One\na: 1', 'One'],
  ['## @param a [array] One\n## @param b Two\n##\nb: 1\na: 1', 'One'],
  ['## @param a.b One\n##\na: {b: 1}', undefined],
  ['## One\n## e.g:\n## a:\n##   - x\n##\na: []', 'One'],
  ['# About b\n# b: 2\na: 1', undefined],
  ['# About b\n# b: 2\n# About a\na: 1', 'About a'],
  ['b: {}\n  # More on b\na: 1', undefined],
  ['# One\r\na: 1\r\n', 'One'],
])('reads the comment of `a` in %j', (text, expected) => {
  expect(commentOn(Buffer.from(text), ['a'])).toBe(expected);
});

it('answers in a values file that has a slip on another line', async () => {
  expect(await hover({ 'shop/values.yaml': '# Pods\nrepl‸icas: 1\nimage: {tag: v1\ndebug: false\n' })).toBe(
    '`replicas` of chart shop 1.0.0\nPods\nDefault: `1`, set at shop/values.yaml:2',
  );
});

it('does not name an object of a chart, whose name may hold a secret value', async () => {
  const pod =
    'apiVersion: v1\nkind: Pod\nmetadata: {name: {{ .Values.pin }} }\nspec: {containers: [{name: a, image: web}]}\n';
  const renderer = 'values: {pin: x123}\npostRenderers:\n- kustomize: {images: [{name: web, newTag: v‸2}]}';
  const files = {
    ...cluster('prod', 'prod'),
    'shop/templates/pod.yaml': pod,
    'prod/release.yaml': helmRelease(renderer),
  };
  expect(await hover(files)).toMatch(/^`image: web:v2` in Pod of HelmRelease /);
});
