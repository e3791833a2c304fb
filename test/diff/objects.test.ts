import { describe, expect, test } from 'vitest';
import { diff } from '../../src/index.ts';
import { commitAll, git, ORIGIN, writeFiles } from '../support/repository.ts';
import {
  briefly,
  chartFile,
  cluster,
  configMap,
  deployment,
  diffOf,
  kustomization,
  object,
  printed,
  release,
  repositoryOf,
  yaml,
} from './support.ts';

const PROD = cluster('prod');
const app = (...objects) => ({ 'apps/web.yaml': yaml(...objects) });
const fieldsOf = ({ objects }) => objects.flatMap(({ fields }) => fields.map(({ change, path }) => [change, ...path]));
const linesOf = ({ objects }) =>
  objects.flatMap(({ causes }) =>
    causes.map(({ file, line, text, removed }) => `${removed ? '-' : ''}${file}:${line} ${text}`),
  );

const application = (name, source, spec = {}) =>
  object('argoproj.io/v1alpha1', 'Application', name, {
    metadata: { namespace: 'argocd' },
    spec: {
      project: 'default',
      source: { repoURL: ORIGIN, ...source },
      destination: { server: 'https://kubernetes.default.svc', namespace: 'shop' },
      ...spec,
    },
  });

const CHARTS = object('source.toolkit.fluxcd.io/v1', 'HelmRepository', 'charts', {
  spec: { url: 'https://charts.example.com' },
});

const remoteRelease = (version) =>
  release({ chart: { spec: { chart: 'web', version, sourceRef: { kind: 'HelmRepository', name: 'charts' } } } });

describe('lists', () => {
  const env = (...names) => app(deployment({ env: names.map((name) => ({ name, value: 'x' })) }));
  const ENV = ['spec', 'template', 'spec', 'containers', { name: 'web' }, 'env'];

  test('an item that is put first is the only difference', async () => {
    expect(fieldsOf(await diffOf(PROD, env('B', 'C'), env('A', 'B', 'C')))).toEqual([['added', ...ENV, { name: 'A' }]]);
  });

  test('another order is one difference', async () => {
    expect(fieldsOf(await diffOf(PROD, env('A', 'B'), env('B', 'A')))).toEqual([['reordered', ...ENV]]);
  });

  test('items without a key are aligned by their content', async () => {
    const args = (...words) => app(deployment({ args: words }));
    const { objects } = await diffOf(PROD, args('a', 'b', 'c'), args('new', 'a', 'c'));
    expect(objects[0].fields.map(({ before, after }) => [before?.value, after?.value])).toEqual([
      [undefined, 'new'],
      ['b', undefined],
    ]);
  });
});

test('a change in several clusters is listed once, with its line, image and consequence', async () => {
  const result = await diffOf(
    { ...PROD, ...cluster('staging') },
    app(deployment()),
    app(deployment({ image: 'acme/web:1.1' })),
  );
  const destinations = ['prod', 'staging'].map((name) => ({
    cluster: `clusters/${name}`,
    unit: 'Kustomization flux-system/apps',
  }));
  expect(result.objects).toMatchObject([{ change: 'changed', destinations, consequences: [{ kind: 'restarts' }] }]);
  expect(result.images).toEqual([{ name: 'acme/web', from: '1.0', to: '1.1', destinations }]);
  expect(result.summary).toMatchObject({ changed: 2, added: 0, removed: 0 });
  expect(linesOf(result)).toEqual(['apps/web.yaml:14 image: acme/web:1.1']);
});

test('a consequence that holds in one cluster says which', async () => {
  const keep = yaml(configMap('keep', {}));
  const { objects } = await diffOf(
    { ...PROD, ...cluster('staging', { prune: false }), 'apps/keep.yaml': keep },
    app(deployment()),
    {},
  );
  expect(objects.map(({ consequences }) => consequences.map(({ kind, only }) => `${kind} ${only[0].cluster}`))).toEqual(
    [['pruned clusters/prod', 'left-behind clusters/staging']],
  );
});

describe('a pure move gives an empty diff', () => {
  const web = yaml(deployment());
  const chart = (at, more = '') => ({
    [`${at}/Chart.yaml`]: chartFile('1.0.0') + more,
    [`${at}/templates/web.yaml`]: web,
  });
  const listed = (file, ...others) => ({
    [`apps/${file}`]: web,
    'apps/kustomization.yaml': yaml({ resources: [file, ...others] }),
  });
  const REMOTE = 'https://github.com/other/base//deploy?ref=v1';
  const HELMFILE = yaml({
    releases: [{ name: 'web', namespace: 'shop', chart: 'oci://charts.example.com/web', version: '1.0.0' }],
  });
  const DEPENDENCY = 'dependencies: [{ name: redis, version: 1.0.0, repository: "https://charts.example.com" }]\n';
  const root = yaml(application('web', { path: 'apps' }));
  const other = { 'b/other.yaml': yaml(configMap('other', {})), 'a/stays.yaml': yaml(configMap('stays', {})) };
  test.each([
    ['a manifest', PROD, { 'apps/a.yaml': web }, { 'apps/deep/b.yaml': web }],
    ['a listed manifest', PROD, listed('a.yaml'), listed('b.yaml')],
    ['a manifest beside a remote base', PROD, listed('a.yaml', REMOTE), listed('b.yaml', REMOTE)],
    ['a chart', {}, chart('charts/web'), chart('helm/web')],
    ['a chart with a remote dependency', {}, chart('charts/web', DEPENDENCY), chart('helm/web', DEPENDENCY)],
    ['a helmfile', {}, { 'helmfile.yaml': HELMFILE }, { 'bootstrap/helmfile.yaml': HELMFILE }],
    ['a loose manifest', other, { 'a/web.yaml': web }, { 'b/web.yaml': web }],
    ['a root Application', app(deployment()), { 'argo/root.yaml': root }, { 'bootstrap/web.yaml': root }],
  ])('%s', async (_, common, before, after) => {
    const { status, stdout } = await printed(repositoryOf(common, before, after), '--exit-code');
    expect(stdout).toMatch(/^No changes from /);
    expect(status).toBe(0);
  });
});

test('an object that passes to another unit has moved', async () => {
  const common = {
    ...PROD,
    'clusters/prod/db.yaml': yaml(kustomization('db', './db')),
    'apps/a.yaml': yaml(configMap('a', {})),
    'db/b.yaml': yaml(configMap('b', {})),
  };
  const { objects } = await diffOf(common, app(deployment()), { 'db/web.yaml': yaml(deployment()) });
  expect(objects).toMatchObject([{ change: 'moved', movedFrom: 'Kustomization flux-system/apps', fields: [] }]);
});

test.each([
  ['beside the roots', 'clusters/prod'],
  ['elsewhere', 'apps'],
])('an app %s that is switched off is removed, and its files that stay are no change', async (_, directory) => {
  const own = directory === 'apps' ? ['a.yaml'] : ['sync.yaml', 'apps.yaml'];
  const list = (...resources) => ({ [`${directory}/kustomization.yaml`]: yaml({ resources }) });
  const common = {
    ...PROD,
    'apps/a.yaml': yaml(configMap('a', {})),
    [`${directory}/db.yaml`]: yaml(kustomization('db', './db')),
    'db/b.yaml': yaml(configMap('b', {})),
  };
  const [on, off] = [list(...own, 'db.yaml'), list(...own)];
  expect(briefly(await diffOf(common, on, off))).toEqual(['removed Kustomization db', 'removed ConfigMap b']);
  expect(briefly(await diffOf(common, off, on))).toEqual(['added Kustomization db', 'added ConfigMap b']);
});

test('a release whose chart is out of view is still said to be uninstalled', async () => {
  const common = { ...PROD, 'apps/source.yaml': yaml(CHARTS) };
  const { units, charts } = await diffOf(common, app(remoteRelease('1.0.0')), {});
  expect(units.find(({ unit }) => unit === 'HelmRelease shop/web')).toMatchObject({
    change: 'removed',
    consequences: [{ kind: 'pruned' }],
  });
  expect(charts).toMatchObject([{ name: 'web', from: '1.0.0', to: undefined }]);
});

test('a chart that is out of view still shows its bump, and one that is renamed does not move', async () => {
  const common = { ...PROD, 'apps/source.yaml': yaml(CHARTS) };
  const old = app(remoteRelease('1.0.0'));
  expect((await diffOf(common, old, app(remoteRelease('2.0.0')))).charts).toMatchObject([
    { from: '1.0.0', to: '2.0.0' },
  ]);
  const renamed = { ...remoteRelease('1.0.0'), metadata: { name: 'shop', namespace: 'shop' } };
  expect((await diffOf(common, old, app(renamed))).charts).toEqual([]);
});

test('an edit of a root Application shows, though no unit applies it', async () => {
  const root = (spec) => ({ 'argo/root.yaml': yaml(application('web', { path: 'apps' }, spec)) });
  const result = await diffOf(app(deployment()), root({}), root({ syncPolicy: { automated: { prune: true } } }));
  expect(briefly(result)).toEqual(['changed Application web']);
});

describe('causes', () => {
  test('a removed entry is shown at its old line', async () => {
    const common = { ...PROD, ...app(deployment()), 'apps/a.yaml': yaml(configMap('a', {})) };
    const list = (...resources) => ({ 'apps/kustomization.yaml': yaml({ resources }) });
    expect(linesOf(await diffOf(common, list('a.yaml', 'web.yaml'), list('a.yaml')))).toEqual([
      '-apps/kustomization.yaml:3 - web.yaml',
    ]);
  });

  test('of two equal edits in one list, each object gets the one in its own entry', async () => {
    const template =
      '{{ range .Values.apps }}\n---\napiVersion: v1\nkind: ConfigMap\nmetadata: { name: {{ .name }} }\ndata: {{ toJson .data }}\n{{ end }}';
    const common = {
      ...PROD,
      'chart/Chart.yaml': chartFile('1.0.0'),
      'chart/templates/all.yaml': template,
      ...app(release()),
    };
    const values = (size) => ({
      'chart/values.yaml': yaml({ apps: ['a', 'b'].map((name) => ({ name, data: { size } })) }),
    });
    expect(linesOf(await diffOf(common, values('s'), values('m')))).toEqual([
      'chart/values.yaml:4 size: m',
      'chart/values.yaml:7 size: m',
    ]);
  });

  test('of two edited values, each object gets the one that causes its change', async () => {
    const templates = {
      'chart/Chart.yaml': chartFile('1.0.0'),
      'chart/templates/a.yaml': yaml(configMap('a', { size: 'SIZE' })).replace('SIZE', '"{{ .Values.size }}"'),
      'chart/templates/b.yaml': `{{ if .Values.extra }}\n${yaml(configMap('b', {}))}{{ end }}`,
    };
    const result = await diffOf(
      { ...PROD, ...templates },
      app(release({ values: { size: 1, extra: false } })),
      app(release({ values: { size: 2, extra: true } })),
    );
    const causes = Object.fromEntries(result.objects.map(({ name, causes }) => [name, causes.map(({ text }) => text)]));
    expect(causes).toEqual({ web: ['size: 2', 'extra: true'], a: ['size: 2'], b: ['extra: true'] });
  });
});

describe('noise', () => {
  const foldsOf = ({ objects }) =>
    objects.flatMap(({ kind, fields }) => fields.map(({ path, folded }) => `${kind} ${path.at(-1)} ${folded}`));

  test('a generated name is a checksum, and the pods that follow it still restart', async () => {
    const generator = (size) => ({
      'apps/kustomization.yaml': yaml({
        namespace: 'shop',
        resources: ['web.yaml'],
        configMapGenerator: [{ name: 'env', literals: [`SIZE=${size}`] }],
      }),
    });
    const cwd = repositoryOf(
      { ...PROD, ...app(deployment({ envFrom: [{ configMapRef: { name: 'env' } }] })) },
      generator(1),
      generator(2),
    );
    expect(foldsOf(await diff({ cwd, base: 'HEAD~1' })).sort()).toEqual([
      'ConfigMap SIZE undefined',
      'ConfigMap name checksum',
      'Deployment name checksum',
    ]);
    const { stdout } = await printed(cwd);
    expect(stdout).toMatch(/Deployment shop\/web\n(?: {2}.*\n)* {2}= .*restart/);
    expect(stdout).toContain('Folded: 2 checksums.');
  });

  test('a real change beside a random word is shown, and the word alone is folded', async () => {
    const template = yaml(configMap('a', { id: 'ID' })).replace('ID', '"{{ .Values.stage }}-{{ randAlpha 5 }}"');
    const common = { ...PROD, ...app(release()), 'chart/Chart.yaml': chartFile('1.0.0') };
    const side = (stage, comment = '') => ({
      'chart/values.yaml': `stage: ${stage}`,
      'chart/templates/a.yaml': comment + template,
    });
    expect(foldsOf(await diffOf(common, side('test'), side('prod', '# new\n')))).toEqual(['ConfigMap id undefined']);
    expect(foldsOf(await diffOf(common, side('test'), side('test', '# new\n')))).toEqual(['ConfigMap id random']);
  });

  test('a version in a selector is no noise', async () => {
    const service = (version) => {
      const labels = { 'app.kubernetes.io/version': version };
      return app(object('v1', 'Service', 'web', { metadata: { labels }, spec: { selector: labels } }));
    };
    const { objects } = await diffOf(PROD, service('1'), service('2'));
    expect(objects[0].fields.map(({ path, folded }) => [path[0], folded])).toEqual([
      ['spec', undefined],
      ['metadata', 'version-label'],
    ]);
  });

  test.each([
    [{ jsonPointers: ['/spec/template/spec/containers/0/image'] }, 'ignored'],
    [{ jqPathExpressions: ['.spec.template.spec.containers[] | select(.name == "web") | .image'] }, 'ignored'],
    [{ jqPathExpressions: ['.spec.template.spec.containers[]?.image'] }, 'ignored'],
    [{ jqPathExpressions: ['.spec.template.spec.containers[] | select(.name == "other") | .image'] }, undefined],
    [{ jqPathExpressions: ['.spec.template.spec.initContainers[].image'] }, undefined],
    [{ jqPathExpressions: ['.spec.template.spec.containers[] | select(.name | test("x")) | .image'] }, undefined],
    [{ managedFieldsManagers: ['kube-controller-manager'] }, undefined],
  ])('ignoreDifferences with %j folds the image as %s', async (entry, folded) => {
    const root = application(
      'web',
      { path: 'apps' },
      { ignoreDifferences: [{ group: 'apps', kind: 'Deployment', ...entry }] },
    );
    const result = await diffOf(
      { 'argo/root.yaml': yaml(root) },
      app(deployment()),
      app(deployment({ image: 'acme/web:2' })),
    );
    expect(foldsOf(result)).toEqual([`Deployment image ${folded}`]);
  });
});

test("ignoring Kubernetes' own controllers hides neither a restart nor a refused selector", async () => {
  const ignoreDifferences = [{ group: '*', kind: '*', managedFieldsManagers: ['kube-controller-manager'] }];
  const syncPolicy = { automated: {}, syncOptions: ['RespectIgnoreDifferences=true'] };
  const root = { 'argo/root.yaml': yaml(application('web', { path: 'apps' }, { ignoreDifferences, syncPolicy })) };
  const old = app(deployment());
  const kindsAfter = async (files) => (await diffOf(root, old, files)).objects[0].consequences.map(({ kind }) => kind);
  expect(await kindsAfter(app(deployment({ image: 'acme/web:2' })))).toEqual(['restarts']);
  expect(await kindsAfter({ 'apps/web.yaml': old['apps/web.yaml'].replaceAll('app: web', 'app: shop') })).toEqual([
    'refused',
  ]);
});

describe('what was not seen', () => {
  test('a build that fails removes nothing, in its unit or in those that it declares', async () => {
    const common = {
      ...PROD,
      'chart/Chart.yaml': chartFile('1.0.0'),
      'chart/templates/a.yaml': yaml(configMap('a', {})),
      ...app(release()),
    };
    const result = await diffOf(common, {}, { 'apps/kustomization.yaml': 'resources: [missing.yaml]\n' });
    expect(result).toMatchObject({ objects: [], charts: [], unseenChanges: [] });
    expect(result.uncompared.map(({ unit }) => unit)).toEqual([
      'Kustomization flux-system/apps',
      'HelmRelease shop/web',
    ]);
    expect(result.units).toMatchObject([
      { consequences: [{ kind: 'refused', text: expect.stringContaining('missing.yaml') }] },
    ]);
  });

  test('an edit of what builds at neither revision is no empty diff', async () => {
    const broken = (namespace) => ({ 'apps/kustomization.yaml': yaml({ namespace, resources: ['missing.yaml'] }) });
    const { stdout, status } = await printed(repositoryOf(PROD, broken('a'), broken('b')), '--exit-code');
    expect(stdout.replaceAll('\n', ' ')).toContain('builds at neither revision');
    expect(status).toBe(1);
  });

  test('a chart that is out of view at the head removes nothing', async () => {
    const common = {
      ...PROD,
      'chart/Chart.yaml': chartFile('1.0.0'),
      'chart/templates/a.yaml': yaml(configMap('a', {})),
      'apps/source.yaml': yaml(CHARTS),
    };
    const result = await diffOf(common, app(release()), app(remoteRelease('2.0.0')));
    expect(briefly(result).filter((line) => line.includes('removed'))).toEqual([]);
    expect(result.uncompared).toMatchObject([{ unit: 'HelmRelease shop/web', objects: 1 }]);
    expect(result.unseenChanges).toMatchObject([{ unit: 'HelmRelease shop/web', download: 'needed' }]);
  });
});

describe('the command', () => {
  const two = (size) => ({
    'apps/a/a.yaml': yaml(configMap('a', { size })),
    'apps/b/b.yaml': yaml(configMap('b', { size })),
  });

  test('a PATH narrows it, also one that the change deletes', async () => {
    const cwd = repositoryOf(PROD, { ...two('1'), 'apps/c/c.yaml': yaml(configMap('c', {})) }, two('2'));
    const under = async (path) => briefly(await diff({ cwd, base: 'HEAD~1', paths: [path] }));
    expect(await under('apps/a')).toEqual(['changed ConfigMap a']);
    expect(await under('apps/c')).toEqual(['removed ConfigMap c']);
    expect(await under('clusters/prod')).toHaveLength(3);
    expect(await printed(cwd, 'apps/d')).toMatchObject({
      status: 2,
      stderr: expect.stringContaining('apps/d: neither revision'),
    });
  });

  test('--head is read from Git, and the change starts at the merge base', async () => {
    const cwd = repositoryOf(PROD, two('1'), two('2'));
    git(cwd, 'branch', 'topic');
    git(cwd, 'reset', '-q', '--hard', 'HEAD~1');
    writeFiles(cwd, app(deployment()));
    commitAll(cwd);
    const expected = ['changed ConfigMap a', 'changed ConfigMap b'];
    expect(briefly(await diff({ cwd, base: 'main', head: 'topic' }))).toEqual(expected);
    expect(briefly(await diff({ cwd, base: 'main...topic' }))).toEqual(expected);
    expect(briefly(await diff({ cwd, base: 'main..topic' }))).toEqual(['removed Deployment web', ...expected]);
  });

  test('a manifest that Git ignores is no change, and an untracked one is', async () => {
    const cwd = repositoryOf({ ...PROD, ...app(deployment()), '.gitignore': 'a.yaml\n' }, {}, {});
    writeFiles(cwd, two('1'));
    expect(briefly(await diff({ cwd, base: 'HEAD' }))).toEqual(['added ConfigMap b']);
  });

  test('exits with 0, and with 1 on a change under --exit-code', async () => {
    const cwd = repositoryOf(PROD, two('1'), two('2'));
    expect((await printed(cwd)).status).toBe(0);
    expect((await printed(cwd, '--exit-code')).status).toBe(1);
    expect((await printed(cwd, '--set', 'a=b')).stderr).toContain('--set had no effect');
    await expect(diff({ cwd })).rejects.toThrow('--base');
  });
});
