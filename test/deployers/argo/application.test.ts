import { describe, expect, it } from 'vitest';
import { fileOf } from '../../../src/model/origin.ts';
import { showUnknowns } from '../../../src/model/unknown.ts';
import { briefly, lintFiles } from '../../support/run.ts';
import { application, causes, configMap, names, source, unitsOf, yaml } from './manifests.ts';

const cm = (name) => yaml(configMap(name));

async function build(fields, files, options = {}) {
  const spec = Array.isArray(fields) ? { sources: fields.map(source) } : { source: source({ path: 'app', ...fields }) };
  const [unit] = await unitsOf({ 'shop.yaml': yaml(application(spec)), ...files }, options);
  return unit;
}

describe('a directory source', () => {
  const files = {
    'app/a.yaml': cm('a'),
    'app/b.json': JSON.stringify(configMap('b')),
    'app/sub/c.yml': cm('c'),
    'app/d.txt': cm('d'),
  };

  it.each([
    [undefined, ['a', 'b']],
    [{ recurse: true }, ['a', 'b', 'c']],
    [{ recurse: true, include: '{*.yml,a.yaml}' }, ['a', 'c']],
    [{ recurse: true, include: '*', exclude: 'sub/*' }, ['a', 'b']],
  ])('with %j reads %j', async (directory, expected) => {
    expect(names((await build({ directory }, files)).objects)).toEqual(expected);
  });

  it('passes over what Git ignores', async () => {
    const unit = await build(
      {},
      {
        '.gitignore': '*.json',
        'app/a.yaml': cm('a'),
        '@untracked/app/b.yaml': cm('b'),
        '@untracked/app/c.json': '{}',
      },
    );
    expect([names(unit.objects), unit.failures]).toEqual([['a', 'b'], []]);
  });

  it('honours the skip marker from 3.1', async () => {
    const marked = { 'app/a.yaml': `# +argocd:skip-file-rendering\n${cm('a')}` };
    expect((await build({}, marked)).objects).toHaveLength(0);
    expect((await build({}, marked, { versions: { argo: '3.0' } })).objects).toHaveLength(1);
  });

  it.each([
    ['values.yaml', 'replicas: 2', 0],
    ['broken.yaml', 'a: [', 0],
    ['broken.yaml', `${cm('x')}a: [`, 1],
    ['second.yaml', `${cm('x')}---\nreplicas: 2`, 1],
    ['package.json', '{"name": "shop"}', 1],
  ])('with %s holding %j fails %i times', async (name, text, count) => {
    const unit = await build({}, { 'app/a.yaml': cm('a'), [`app/${name}`]: text });
    expect(unit.failures).toHaveLength(count);
    expect(names(unit.objects)).toContain('a');
  });

  it("gives the destination's namespace only to namespaced objects that have none", async () => {
    const role = {
      apiVersion: 'rbac.authorization.k8s.io/v1',
      kind: 'ClusterRole',
      metadata: { name: 'c', namespace: 'x' },
    };
    const { objects } = await build(
      {},
      { 'app/all.yaml': yaml(configMap('a'), configMap('b', {}, { namespace: 'own' }), role) },
    );
    expect(objects.map(({ namespace }) => namespace)).toEqual(['shop', 'own', undefined]);
    expect(fileOf(objects[0].at('metadata', 'namespace').origin)).toBe('shop.yaml');
  });
});

describe('several sources', () => {
  it('are concatenated, and the last of one identity wins', async () => {
    const files = {
      'one/a.yaml': yaml(configMap('a', { from: 'one' }), configMap('b')),
      'two/a.yaml': yaml(configMap('a', { from: 'two' })),
    };
    const unit = await build([{ path: 'one' }, { ref: 'values' }, { path: 'two' }], files);
    expect(unit.objects.map((object) => [object.name, object.at('data', 'from').value])).toEqual([
      ['b', undefined],
      ['a', 'two'],
    ]);
    expect(unit.overridden).toMatchObject([{ object: { name: 'a' }, sameSource: false }]);
  });
});

describe('what cannot be seen', () => {
  it.each([
    ['a plugin', { plugin: {} }, /plugin/],
    ['Jsonnet', {}, /Jsonnet/],
    [
      'another repository',
      { repoURL: 'https://example.com/other', path: 'elsewhere' },
      /is in https:\/\/example.com\/other/,
    ],
    ['another revision', { targetRevision: 'v1', path: 'gone' }, /at revision v1/],
    ['a remote chart', { repoURL: 'ghcr.io/acme', chart: 'shop', targetRevision: '1.0.0' }, /chart shop/],
  ])('%s is a gap', async (_, fields, reason) => {
    const unit = await build(fields, { 'app/main.jsonnet': '{}' });
    expect(unit).toMatchObject({ failures: [], gaps: [{ reason: expect.stringMatching(reason) }] });
  });

  it.each([
    [{ targetRevision: 'HEAD' }, false],
    [{ targetRevision: 'refs/heads/main' }, false],
    [{ repoURL: 'git@github.com:Acme/fleet.git' }, false],
    [{ targetRevision: 'v1' }, true],
    [{ repoURL: 'https://github.com/fork/fleet' }, true],
  ])('with %j, provisional is %s', async (fields, provisional) => {
    const unit = await build(fields, { 'app/a.yaml': cm('a'), 'app/b.json': '{}' });
    expect([unit.doubts.includes('sources-assumed'), unit.gaps.length, unit.failures.length]).toEqual(
      provisional ? [true, 1, 0] : [false, 0, 1],
    );
  });
});

describe('a malformed Application', () => {
  it.each([
    [
      { targetRevision: 1.2 },
      "the Application's spec.source.targetRevision must be a string, not the number 1.2; quote it",
    ],
    [{ helm: { valueFiles: 'a.yaml' } }, `the Application's spec.source.helm.valueFiles must be a list, not "a.yaml"`],
    [{ repoURL: null }, "the Application's spec.source has no repoURL"],
  ])('with %j fails', async (fields, cause) => {
    expect(causes(await build(fields, { 'app/a.yaml': cm('a') }))).toEqual([cause]);
  });

  it('is reported at the field, and the others are still judged', async () => {
    const bad = application({ source: 'app' }, 'bad');
    const other = application({ source: source({ path: 'gone' }) });
    const root = application({ source: source({ path: 'apps' }) }, 'root');
    const result = await lintFiles({ 'root.yaml': yaml(root), 'apps/all.yaml': yaml(bad, other) });
    expect(briefly(result)).toEqual([
      'error input/build-failed apps/all.yaml:11',
      'error argo/source-missing apps/all.yaml:25',
    ]);
  });
});

describe('a kustomize block', () => {
  const labels = { app: 'web' };
  const template = { metadata: { labels }, spec: { containers: [{ name: 'web', image: 'web:1' }] } };
  const web = {
    apiVersion: 'apps/v1',
    kind: 'Deployment',
    metadata: { name: 'web' },
    spec: { selector: { matchLabels: { ...labels } }, template },
  };
  const files = {
    'app/web.yaml': yaml(web),
    'app/kustomization.yaml': yaml({
      resources: ['web.yaml'],
      namePrefix: 'old-',
      images: [{ name: 'web', newName: 'acme/web', newTag: '2' }],
    }),
    'app/extra/kustomization.yaml': yaml({
      apiVersion: 'kustomize.config.k8s.io/v1alpha1',
      kind: 'Component',
      commonAnnotations: { extra: 'on' },
    }),
  };
  const IMAGE = ['spec', 'template', 'spec', 'containers', 0, 'image'];
  const patch = '- {op: add, path: /spec/paused, value: true}';

  it.each([
    [{ namePrefix: 'new-', nameSuffix: '-x' }, ['metadata', 'name'], 'new-web-x'],
    [{ namespace: 'other' }, ['metadata', 'namespace'], 'other'],
    [{ images: ['web:3'] }, IMAGE, 'web:3'],
    [{ images: ['web=*:$ARGOCD_APP_NAME'] }, IMAGE, 'acme/web:shop'],
    [{ images: ['web=localhost:5000/web@sha256:ab'] }, IMAGE, 'localhost:5000/web@sha256:ab'],
    [{ replicas: [{ name: 'web', count: '4' }] }, ['spec', 'replicas'], 4],
    [{ commonLabels: { team: 'a' } }, ['spec', 'selector', 'matchLabels', 'team'], 'a'],
    [{ commonLabels: { team: 'a' }, labelWithoutSelector: true }, ['spec', 'selector', 'matchLabels'], labels],
    [{ commonAnnotations: { note: '$HOME' } }, ['metadata', 'annotations', 'note'], '$HOME'],
    [{ patches: [{ target: { kind: 'Deployment' }, patch }] }, ['spec', 'paused'], true],
    [{ components: ['extra', 'absent'], ignoreMissingComponents: true }, ['metadata', 'annotations', 'extra'], 'on'],
  ])('%j', async (kustomize, path, value) => {
    const unit = await build({ kustomize }, files);
    expect(causes(unit)).toEqual([]);
    expect(unit.objects[0].at(...path).value).toEqual(value);
  });

  it('may replace a label only by force', async () => {
    const labelled = {
      ...files,
      'app/kustomization.yaml': yaml({ resources: ['web.yaml'], commonLabels: { team: 'a' } }),
    };
    const edit = async (forceCommonLabels) =>
      causes(await build({ kustomize: { commonLabels: { team: 'b' }, forceCommonLabels } }, labelled));
    expect(await edit(false)).toEqual([expect.stringContaining('already has team')]);
    expect(await edit(true)).toEqual([]);
  });

  it('may come from override files, which cannot move the source', async () => {
    const unit = await build(
      {},
      {
        ...files,
        'app/.argocd-source.yaml': yaml({ path: 'gone', kustomize: { namePrefix: 'a-', images: ['web:4'] } }),
        'app/.argocd-source-shop.yaml': yaml({ kustomize: { images: ['web:5'] } }),
      },
    );
    expect([unit.objects[0].name, unit.objects[0].at(...IMAGE).value]).toEqual(['a-web', 'web:5']);
    expect(fileOf(unit.objects[0].at(...IMAGE).origin)).toBe('app/.argocd-source-shop.yaml');
  });
});

describe('a chart', () => {
  const chart = {
    'app/Chart.yaml': 'apiVersion: v2\nname: shop\nversion: 1.0.0\n',
    'app/values.yaml': yaml({ a: 'chart' }),
    'app/templates/all.yaml': `${cm('NAME').replace('NAME', '{{ .Release.Name }}-{{ .Release.Namespace }}')}values: {{ toJson .Values }}\n`,
  };
  const valuesOf = (unit) => unit.objects[0]?.at('values').value ?? causes(unit);
  const all = (keys, value) => Object.fromEntries([...keys].map((key) => [key, value]));

  it('takes its values in the order of Argo CD', async () => {
    const helm = {
      valueFiles: ['first.yaml', '/env/$ARGOCD_APP_NAME.yaml', '$values/env/ref.yaml'],
      values: 'a: ignored',
      valuesObject: all('efg', 'object'),
      parameters: [
        { name: 'f', value: 'x,y' },
        { name: 'g', value: 'set' },
        { name: 'h', value: '1', forceString: true },
        { name: 'h', value: '2' },
      ],
      fileParameters: [{ name: 'g', path: 'text' }],
    };
    const unit = await build([{ path: 'app', helm }, { ref: 'values' }], {
      ...chart,
      'app/first.yaml': yaml(all('bcde', 'first')),
      'env/shop.yaml': yaml(all('cde', 'root')),
      'env/ref.yaml': yaml(all('de', 'ref')),
      'app/text': 'a,b',
    });
    expect(valuesOf(unit)).toEqual({
      a: 'chart',
      b: 'first',
      c: 'root',
      d: 'ref',
      e: 'object',
      f: 'x,y',
      g: 'a,b',
      h: '1',
    });
    expect(unit.inputs).toContain('env/ref.yaml');
  });

  it('is named after the Application unless the block says otherwise', async () => {
    expect(names((await build({}, chart)).objects)).toEqual(['shop-shop']);
    expect(names((await build({ helm: { releaseName: 'a', namespace: 'b' } }, chart)).objects)).toEqual(['a-b']);
  });

  it('does not know the revision', async () => {
    const unit = await build({ helm: { parameters: [{ name: 'a', value: 'v-${ARGOCD_APP_REVISION}' }] } }, chart);
    expect(showUnknowns(valuesOf(unit).a)).toBe('v-$ARGOCD_APP_REVISION');
  });

  it('expands a glob from 3.4, and a named file keeps its place', async () => {
    const files = { ...chart, 'app/env/1.yaml': 'a: one', 'app/env/2.yaml': 'a: two\nb: two' };
    const helm = { valueFiles: ['env/*.yaml', 'env/1.yaml'] };
    expect(valuesOf(await build({ helm }, files))).toEqual({ a: 'one', b: 'two' });
    expect(valuesOf(await build({ helm }, files, { versions: { argo: '3.3' } }))).toEqual([
      'there is no file app/env/*.yaml',
    ]);
  });

  it('yields to a kustomization beside it', async () => {
    const unit = await build({}, { ...chart, 'app/kustomization.yaml': 'resources: [a.yaml]', 'app/a.yaml': cm('a') });
    expect(names(unit.objects)).toEqual(['a']);
  });

  describe('that nothing deploys', () => {
    const template = yaml(application({ source: source({ path: 'envs/ENV' }) })).replace('ENV', '{{ .Values.env }}-eu');
    const lint = async (files) =>
      (
        await lintFiles({ 'apps/Chart.yaml': chart['app/Chart.yaml'], 'apps/templates/shop.yaml': template, ...files })
      ).findings.map(({ rule }) => rule);

    it('gives roots', async () => {
      expect(await lint({ 'apps/values.yaml': 'env: prod' })).toEqual(['argo/source-missing']);
    });

    it.each([
      ['prints a value that it lacks', { 'apps/values.yaml': 'env:' }],
      ['has no values at all', {}],
      ['has other values files', { 'apps/values.yaml': 'env: test', 'apps/values-prod.yaml': 'env: prod' }],
    ])('gives provisional ones if it %s', async (_, files) =>
      expect(await lint(files)).not.toContain('argo/source-missing'),
    );
  });
});

describe('the version', () => {
  const install = (tag) =>
    yaml({ resources: [`https://raw.githubusercontent.com/argoproj/argo-cd/${tag}/manifests/install.yaml`] });
  const workload = (name, tag) =>
    yaml({
      apiVersion: 'apps/v1',
      kind: 'Deployment',
      metadata: { name },
      spec: { template: { spec: { containers: [{ image: `quay.io/argoproj/argocd:${tag}` }] } } },
    });

  it.each([
    [{ 'a/kustomization.yaml': install('v2.9.3'), 'b/kustomization.yaml': install('v2.13.1') }, '2.13.1'],
    [
      {
        'a/kustomization.yaml': yaml({
          resources: ['github.com/argoproj/argo-cd//manifests/cluster-install?ref=v3.0.2'],
        }),
      },
      '3.0.2',
    ],
    [{ 'a.yaml': workload('argocd-repo-server', 'v2.12.0'), 'b.yaml': workload('cli', 'v3.1.0') }, '2.12.0'],
    [{ 'a/kustomization.yaml': `# ${install('v2.9.3').replaceAll('\n', ' ')}\n${install('stable')}` }, undefined],
  ])('is the newest that is shown: %#', async (files, number) => {
    const { version } = await build({}, { ...files, 'app/a.yaml': cm('a') });
    expect(version.assumed ? undefined : version.number).toBe(number);
  });
});
