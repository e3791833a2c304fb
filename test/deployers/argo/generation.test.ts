/** Habits of Argo CD's repo server. test/cluster/argo-manifests.proof.ts holds them to the real one. */
import { describe, expect, it } from 'vitest';
import { application, causes, configMap, names, source, unitsOf, yaml } from './manifests.ts';

const cm = (name, data = {}) => yaml(configMap(name, data));
const failing = (text) => [expect.stringContaining(text)];

async function build(fields, files, options = {}) {
  const spec = Array.isArray(fields) ? { sources: fields.map(source) } : { source: source({ path: 'app', ...fields }) };
  const [unit] = await unitsOf({ 'shop.yaml': yaml(application(spec)), ...files }, options);
  return unit;
}

describe('a directory', () => {
  it.each([
    ['HelmChart.yaml', cm('a'), 'ends in Chart.yaml'],
    ['a.yaml', 'kind: ConfigMap\nmetadata: {name: a}', 'has no apiVersion'],
    ['a.yaml', 'kind: ConfigMap\n---\na: [', ''],
    ['a.json', cm('a'), 'strict JSON'],
    ['.argocd-source.yaml', '', 'must hold a mapping'],
  ])('fails on %s holding %j', async (name, text, cause) => {
    expect(causes(await build({}, { [`app/${name}`]: text }))).toEqual(failing(cause));
  });

  it('is read as plain files for an empty block only under sources, and before 3.5.2', async () => {
    const files = { 'app/kustomization.yaml': 'resources: [a.yaml]\nnamePrefix: x-', 'app/a.yaml': cm('a') };
    const fields = { path: 'app', directory: { recurse: false } };
    expect(names((await build(fields, files)).objects)).toEqual(['x-a']);
    expect(names((await build([fields], files)).objects)).toEqual(['x-a']);
    expect(names((await build([fields], files, { versions: { argo: '3.4' } })).objects)).toEqual(['a']);
  });
});

describe('a chart', () => {
  const chart = {
    'app/Chart.yaml': 'apiVersion: v2\nname: shop\nversion: 1.0.0',
    'app/templates/a.yaml': 'apiVersion: v1\nkind: ConfigMap\nmetadata:\n  name: {{ .Release.Name }}-{{ .Values.a }}',
    'app/values.yaml': 'a: own',
    'app/env/z.yaml': 'a: top',
    'app/env/prod/a.yaml': 'a: below',
  };

  it.each([
    [{ valueFiles: ['env/**/*.yaml'] }, 'shop-below'],
    [{ releaseName: '{{ lower "WEB" }}' }, 'web-own'],
  ])('with %j gives %s', async (helm, name) => {
    expect(names((await build({ helm }, chart)).objects)).toEqual([name]);
  });

  it.each([
    ['3.3', 'shop-top'],
    ['3.4', 'shop-below'],
  ])('of Argo CD %s with a repeated value file gives %s', async (argo, name) => {
    const helm = { valueFiles: ['env/z.yaml', 'env/prod/a.yaml', 'env/z.yaml'] };
    expect(names((await build({ helm }, chart, { versions: { argo } })).objects)).toEqual([name]);
  });

  it.each(['', 'env', 'env/*'])('fails on the value file %j, even if missing ones are ignored', async (entry) => {
    const helm = { valueFiles: [entry], ignoreMissingValueFiles: true };
    expect(causes(await build({ helm }, chart))).toEqual(failing('directory'));
  });

  it('fails on a document without a kind', async () => {
    expect(causes(await build({}, { ...chart, 'app/templates/b.yaml': 'data: {}' }))).toEqual(failing('has no kind'));
  });

  it('leaves tests out under skipTests', async () => {
    const test = yaml(configMap('test', {}, { annotations: { 'helm.sh/hook': 'test,post-install' } }));
    const { objects } = await build({ helm: { skipTests: true } }, { ...chart, 'app/templates/test.yaml': test });
    expect(names(objects)).toEqual(['shop-own']);
  });

  it('fails on a stale lock, unless Git ignores it', async () => {
    const dependencies = 'dependencies: [{name: part, version: 1.0.0, repository: "file://../part"}]';
    const lock = `${dependencies}\ndigest: sha256:0`;
    const files = {
      ...chart,
      'app/Chart.yaml': `${chart['app/Chart.yaml']}\n${dependencies}`,
      'part/Chart.yaml': 'apiVersion: v2\nname: part\nversion: 1.0.0',
    };
    expect(causes(await build({}, { ...files, 'app/Chart.lock': lock }))).toEqual(failing('out of sync'));
    expect(causes(await build({}, { ...files, '.gitignore': '*.lock', '@untracked/app/Chart.lock': lock }))).toEqual(
      [],
    );
  });
});

describe('a kustomization', () => {
  const app = (more) => ({ 'app/kustomization.yaml': yaml({ resources: ['a.yaml'], ...more }), 'app/a.yaml': cm('a') });

  it.each([
    [{ namePrefix: 'x-' }, { patchs: [] }, 'knows no field patchs'],
    [{ replicas: [{ name: 'a', count: 'many' }] }, {}, 'must be an integer'],
    [{ images: ['web'] }, {}, 'has no tag'],
    [{ patches: [{ path: 'a.yaml' }] }, { patches: null }, 'cannot add its patches'],
    [{ commonLabels: { a: 'b' }, labelIncludeTemplates: true }, {}, 'needs labelWithoutSelector'],
    [{ commonLabels: { a: 'b' }, labelWithoutSelector: true }, { labels: [{ pairs: { a: 'c' } }] }, 'already has a'],
  ])('fails with %j over %j', async (kustomize, own, cause) => {
    expect(causes(await build({ kustomize }, app(own)))).toEqual(failing(cause));
  });

  it('changes the selector with a label that a base put in both', async () => {
    const files = {
      'app/kustomization.yaml': yaml({ resources: ['base'], labels: [{ pairs: { tier: 'top' } }] }),
      'app/base/kustomization.yaml': yaml({ resources: ['a.yaml'], commonLabels: { tier: 'base' } }),
      'app/base/a.yaml': yaml({ apiVersion: 'v1', kind: 'Service', metadata: { name: 'a' } }),
    };
    expect((await build({}, files)).objects[0].at('spec', 'selector').value).toEqual({ tier: 'top' });
  });

  const outside = { ...app({ resources: ['../b.yaml'] }), 'b.yaml': cm('b') };
  const settings = (data) => ({ 'argocd/cm.yaml': cm('argocd-cm', data) });

  it('may read no file outside its directory if argocd-cm is in view', async () => {
    expect(causes(await build({}, { ...outside, ...settings({}) }))).toEqual(failing('is not in or below app'));
  });

  it.each([
    {},
    settings({ 'kustomize.buildOptions': '--load-restrictor LoadRestrictionsNone' }),
    settings({ 'kustomize.buildOptions': '$OPTIONS' }),
    { ...settings({}), 'install.sh': 'kubectl patch cm argocd-cm -p "--load-restrictor LoadRestrictionsNone"' },
    { 'archive/cm.yaml': cm('argocd-cm') },
  ])('may read one with %j', async (files) => {
    expect(names((await build({}, { ...outside, ...files })).objects)).toEqual(['b']);
  });

  describe('under an older kustomize', () => {
    const barePath = { ...app({ patches: ['patch.yaml'] }), 'app/patch.yaml': cm('a', { colour: 'green' }) };
    const url = (tag) => `https://raw.githubusercontent.com/argoproj/argo-cd/${tag}/manifests/install.yaml`;
    const manifests = (tag) => ({ 'install/kustomization.yaml': yaml({ resources: [url(tag)] }) });
    const chart = (version, repository = 'https://argoproj.github.io/argo-helm') => ({
      'install/Chart.yaml': yaml({ name: 'install', dependencies: [{ name: 'argo-cd', version, repository }] }),
    });
    const mount = 'volumeMounts:\n- mountPath: /usr/local/bin/kustomize';

    it.each([
      [true, manifests('v2.6.1'), {}],
      [false, manifests('v2.7.0'), {}],
      [true, chart('5.29.1'), {}],
      [false, chart('5.30.0'), {}],
      [false, chart('^5.0.0'), {}],
      [false, chart('4.0.0', 'https://charts.bitnami.com/bitnami'), {}],
      [false, { ...chart('5.29.1'), 'install/values.yaml': 'argo-cd:\n  global: {image: {tag: v2.8.0}}' }, {}],
      [false, { ...manifests('v2.6.1'), 'install/patch.yaml': mount }, {}],
      [true, {}, { kustomize: { version: 'v4.5.7', namespace: 'shop' } }],
    ])('takes a bare path under patches: %s, with %j and %j', async (takes, files, fields) => {
      const { objects } = await build(fields, { ...barePath, ...files });
      expect(objects[0]?.at('data', 'colour').value).toBe(takes ? 'green' : undefined);
    });

    const old = { versions: { argo: '2.6' } };

    it('refuses a field that came later, and a missing file', async () => {
      expect(causes(await build({}, app({ sortOptions: { order: 'fifo' } }), old))).toEqual(
        failing('came in kustomize 5.0'),
      );
      expect(causes(await build({}, app({ patches: ['gone.yaml'] }), old))).toEqual(failing('does not exist'));
    });

    it('takes an empty kustomization', async () => {
      expect(causes(await build({}, { 'app/kustomization.yaml': 'kind: Kustomization' }, old))).toEqual([]);
    });

    it('gives a gap where a transformer of kustomize 5 fails', async () => {
      const replacements = [
        { source: { name: 'a' }, targets: [{ select: { name: 'a' }, fieldPaths: ['data.absent'] }] },
      ];
      const { failures, gaps } = await build({}, app({ replacements }), old);
      expect([failures, gaps.map(({ reason }) => reason)]).toEqual([[], failing('what kustomize 4.5 does')]);
    });
  });
});
