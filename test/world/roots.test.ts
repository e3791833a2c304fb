import { describe, expect, it } from 'vitest';
import { lint } from '../../src/index.ts';
import { makeDirectory } from '../support/repository.ts';
import { briefly, lintFiles, withWorld } from '../support/run.ts';
import { application, chart, fluxApp, job, kustomization } from '../support/samples.ts';

/** Each cluster's units, as `parent>child`. */
const layout = (files) =>
  withWorld(files, ({ clusters }) =>
    clusters.map(({ units }) =>
      units.map((unit) =>
        [unit.parent?.declaration?.name, unit.declaration?.name ?? unit.label].filter(Boolean).join('>'),
      ),
    ),
  );
const app = { 'app/job.yaml': job() };

describe('roots', () => {
  it('are what nothing else reaches, whatever the order of files', async () => {
    const files = {
      ...app,
      'a/child.yaml': application({ name: 'child' }),
      'z/root.yaml': application({ name: 'root', path: 'a' }),
    };
    expect(await layout(files)).toEqual([['root', 'root>child']]);
  });

  it('may manage themselves', async () => {
    const files = {
      ...app,
      'a/child.yaml': application({ name: 'child' }),
      'a/root.yaml': application({ name: 'root', path: 'a' }),
    };
    expect(await layout(files)).toEqual([['root', 'root>child']]);
  });

  it('may reach each other', async () => {
    const files = {
      'a/a.yaml': kustomization({ name: 'a', path: './b' }),
      'b/b.yaml': kustomization({ name: 'b', path: './a' }),
    };
    expect(await layout(files)).toEqual([['a', 'a>b']]);
  });

  it('share a cluster by directory under Flux, and never under Argo CD', async () => {
    const files = (make) => ({ ...app, 'c/one.yaml': make({ name: 'one' }), 'c/two.yaml': make({ name: 'two' }) });
    expect(await layout(files(kustomization))).toEqual([['one', 'two']]);
    expect(await layout(files(application))).toEqual([['one'], ['two']]);
  });

  it('are rendered by each outermost overlay, and a patch is none', async () => {
    const files = {
      ...app,
      'base/kustomization.yaml': 'resources: [app.yaml]\n',
      'base/app.yaml': kustomization(),
      'prod/kustomization.yaml': 'namePrefix: prod-\nresources: [../base]\npatches: [{path: patch.yaml}]\n',
      'prod/patch.yaml': kustomization(),
      'test/kustomization.yaml': 'namePrefix: test-\nresources: [../base]\n',
    };
    expect(await layout(files)).toEqual([['prod-app'], ['test-app']]);
  });

  it.each(['- old.yaml', './old.yaml is off for now'])('draw only notes after the comment %s', async (comment) => {
    const files = {
      ...app,
      'argocd/old.yaml': application(),
      'argocd/kustomization.yaml': `resources:\n  # ${comment}\n`,
    };
    expect(briefly(await lintFiles(files))).toEqual(['note argo/job-ttl app/job.yaml:7']);
  });

  it.each([
    ['.archive/argocd', 'note'],
    ['archive', 'note'],
    ['argocd/_disabled', 'note'],
    ['argocd/archive', 'warning'],
    ['policies/tests/cli', 'note'],
    ['src/test/infrastructure', 'note'],
    ['clusters/test', 'warning'],
    ['services/_template/apps', 'note'],
    ['clusters/CLUSTER_NAME', 'note'],
    ['services/template', 'warning'],
    ['templates/service/skeleton/apps', 'note'],
    ['{{cookiecutter.name}}/apps', 'note'],
  ])('in %s draw a %s', async (directory, level) => {
    const files = { ...app, [`${directory}/old.yaml`]: kustomization() };
    expect(briefly(await lintFiles(files))).toEqual([`${level} flux/job-ttl app/job.yaml:7`]);
  });

  it.each([
    ['.archive/shop', 'note'],
    ['charts/shop', 'error'],
  ])('that are open charts in %s draw a %s', async (directory, level) => {
    const files = {
      [`${directory}/Chart.yaml`]: 'apiVersion: v2\nname: shop\nversion: 1.0.0\n',
      [`${directory}/templates/a.yaml`]: 'apiVersion: v1\nkind: ConfigMap\nmetadata: {name: Shop}\n',
    };
    expect(briefly(await lintFiles(files))).toEqual([`${level} k8s/invalid ${directory}/templates/a.yaml:3`]);
  });

  it('are judged in test data when a PATH points there', async () => {
    const files = { 'tests/app/job.yaml': job(), 'tests/root.yaml': kustomization({ path: './tests/app' }) };
    expect(briefly(await lintFiles(files, { paths: ['tests'] }))).toEqual([
      'warning flux/job-ttl tests/app/job.yaml:7',
    ]);
  });

  it('draw only notes if they are a snapshot of a cluster', async () => {
    const withStatus = `${kustomization()}status: {observedGeneration: 1}\n`;
    const levelOf = async (root) => (await lintFiles({ ...app, 'runs/app.yaml': root })).findings[0].level;
    expect(await levelOf(withStatus)).toBe('warning');
    expect(await levelOf(withStatus.replace('metadata:\n', 'metadata:\n  uid: 6f1c\n'))).toBe('note');
  });

  it.each([
    ['lack a namespace', { 'apps/old.yaml': kustomization().replace('  namespace: flux-system\n', '') }],
    ['are a base', { 'apps/base/old/app.yaml': kustomization() }],
  ])('draw only notes if they %s and an entry point leaves them out', async (_, root) => {
    const files = { ...app, ...root };
    const sync = { 'prod/flux-system/gotk-sync.yaml': kustomization({ name: 'flux-system', path: './prod' }) };
    expect(briefly(await lintFiles(files))).toContain('warning flux/job-ttl app/job.yaml:7');
    expect(briefly(await lintFiles({ ...files, ...sync }))).toContain('note flux/job-ttl app/job.yaml:7');
  });

  it.each([
    ['SERVICE_NAME-dev', 'note'],
    ['Shop', 'warning'],
  ])('named %s draw a %s', async (name, level) => {
    const files = { ...app, 'argocd/app.yaml': application({ name }) };
    expect(briefly(await lintFiles(files))).toContain(`${level} argo/job-ttl app/job.yaml:7`);
  });

  it('draw only notes while they hold placeholders', async () => {
    const files = { ...app, 'argocd/app.yaml': application({ repoURL: '<GITOPS_REPO_URL>' }) };
    expect(briefly(await lintFiles(files))).toEqual(['note argo/job-ttl app/job.yaml:7']);
  });

  it('draw only notes if Terraform fills them in', async () => {
    const files = { ...app, 'argocd/app.yaml': `${application()}# for \${team}\n` };
    const terraform = { 'main.tf': 'locals { app = templatefile("argocd/app.yaml", { team = "a" }) }\n' };
    expect(briefly(await lintFiles(files))).not.toEqual(['note argo/job-ttl app/job.yaml:7']);
    expect(briefly(await lintFiles({ ...files, ...terraform }))).toEqual(['note argo/job-ttl app/job.yaml:7']);
  });

  it('are retired by a comment in an overlay elsewhere too', async () => {
    const files = {
      ...app,
      'base/old.yaml': kustomization(),
      'prod/kustomization.yaml': 'resources: []\n# - ../base/old.yaml\n',
    };
    expect(briefly(await lintFiles(files))).toEqual(['note flux/job-ttl app/job.yaml:7']);
  });

  it('are those of an overlay that differs from one that is reached', async () => {
    const files = {
      ...app,
      'root.yaml': application({ name: 'root', path: 'prod' }),
      'base/kustomization.yaml': 'resources: [app.yaml]\n',
      'base/app.yaml': application(),
      'prod/kustomization.yaml': 'resources: [../base]\n',
      'same/kustomization.yaml': 'resources: [../base]\n',
      'test/kustomization.yaml':
        'resources: [../base]\npatches:\n  - target: {name: app}\n    patch: |\n      - {op: add, path: /spec/project, value: test}\n',
    };
    expect(await layout(files)).toEqual([['root', 'root>app'], ['app']]);
  });

  it('are still judged when their overlay does not build', async () => {
    const files = fluxApp({ 'clusters/prod/kustomization.yaml': 'resources:\n  - app.yaml\n  - gone.yaml\n' });
    expect(briefly(await lintFiles(files))).toEqual([
      'warning flux/job-ttl app/job.yaml:7',
      'warning input/build-failed clusters/prod/kustomization.yaml:3',
    ]);
  });

  it('wait for the variables that a sibling supplies', async () => {
    const files = {
      'clusters/prod/app.yaml': kustomization({
        spec: '  postBuild:\n    substituteFrom: [{kind: ConfigMap, name: vars}]\n',
      }),
      'clusters/prod/vars.yaml': kustomization({
        name: 'vars',
        path: './vars',
        spec: '  postBuild:\n    substituteFrom: [{kind: Secret, name: by-hand}]\n',
      }),
      'vars/vars.yaml':
        'apiVersion: v1\nkind: ConfigMap\nmetadata: {name: vars, namespace: flux-system}\ndata: {NAME: seed}\n',
      'app/job.yaml': job({ name: '${NAME}' }),
    };
    expect((await lintFiles(files)).findings.find(({ rule }) => rule === 'flux/job-ttl').object).toBe(
      'Job default/seed',
    );
  });
});

describe('open input', () => {
  it('is left out where there are units, unless a PATH names the file', async () => {
    const files = fluxApp({ 'examples/job.yaml': job() });
    expect(briefly(await lintFiles(files, { paths: ['examples'] }))).toEqual([]);
    expect(briefly(await lintFiles(files, { paths: ['examples/job.yaml'] }))).toEqual([
      'warning k8s/job-ttl examples/job.yaml:7',
    ]);
  });

  it('draws only notes among test data, unless a PATH points into that', async () => {
    const files = { 'policy/tests/fixtures/job.yaml': job(), 'overlays/test/job.yaml': job() };
    expect(briefly(await lintFiles(files))).toEqual([
      'warning k8s/job-ttl overlays/test/job.yaml:7',
      'note k8s/job-ttl policy/tests/fixtures/job.yaml:7',
    ]);
    expect(briefly(await lintFiles(files, { paths: ['policy/tests'] }))).toEqual([
      'warning k8s/job-ttl policy/tests/fixtures/job.yaml:7',
    ]);
  });

  it('leaves out a file that a kustomization has commented out', async () => {
    const files = { 'app/kustomization.yaml': 'resources: []\n# - job.yaml\n', 'app/job.yaml': job() };
    expect(briefly(await lintFiles(files))).toEqual([]);
    expect(briefly(await lintFiles(files, { paths: ['app/job.yaml'] }))).toEqual([
      'warning k8s/job-ttl app/job.yaml:7',
    ]);
  });

  it('is judged as its outermost overlay renders it', async () => {
    const patch =
      'resources: [../base]\npatches:\n  - target: {kind: Job}\n    patch: |\n      - {op: replace, path: /spec/ttlSecondsAfterFinished, value: 5}\n';
    const files = {
      'base/kustomization.yaml': 'resources: [job.yaml]\n',
      'base/job.yaml': job(),
      'prod/kustomization.yaml': patch,
    };
    expect(briefly(await lintFiles(files))).toEqual(['warning k8s/job-ttl prod/kustomization.yaml:5']);
  });

  it.each([
    ['argocd.argoproj.io/sync-wave: "1"', 'argo/job-ttl'],
    ['kustomize.toolkit.fluxcd.io/force: enabled', 'flux/job-ttl'],
  ])('shows its deployer by %s', async (annotation, rule) => {
    const { findings } = await lintFiles({ 'job.yaml': job({ metadata: `  annotations:\n    ${annotation}\n` }) });
    expect(findings.map((finding) => finding.rule)).toEqual([rule]);
  });

  it('honours .gitignore, also outside Git, unless a PATH names what is ignored', async () => {
    const files = { '.gitignore': 'build/\n', 'build/job.yaml': job() };
    expect(briefly(await lintFiles(files))).toEqual([]);
    expect(briefly(await lint({ cwd: makeDirectory(files) }))).toEqual([]);
    expect(briefly(await lintFiles(files, { paths: ['build'] }))).toEqual(['warning k8s/job-ttl build/job.yaml:7']);
  });
});

describe('charts', () => {
  const shop = chart('shop', { 'templates/job.yaml': job(), 'ci/small-values.yaml': 'size: 1\n' });

  it('are open input once for each set of values', async () => {
    expect(await layout(shop)).toEqual([['chart shop'], ['chart shop with small-values.yaml']]);
  });

  it('get every document of a values file, as in Helm 4', async () => {
    const files = chart('shop', {
      'templates/a.yaml': '{{ if .Values.a }}{{ .Values.b.c }}{{ end }}',
      'ci/two-values.yaml': 'a: 1\n---\nb: {c: ""}\n',
    });
    const result = await lintFiles(files);
    expect([briefly(result), result.gaps]).toEqual([[], []]);
  });

  it.each([
    [{ 'values.yaml': 'a: 1\n{{<- if .x >}}\nb: 2\n' }, []],
    [{ 'values.yaml': 'a:\n  <MORE_KEYS>\n  b: 2\n' }, []],
    [{ 'Chart.yaml': 'apiVersion: v2\nname: <CHARTNAME>\nversion: 1.0.0\n', 'templates/a.yaml': '{{ nope }}' }, []],
    [{ 'values.yaml': '# set <YOUR_KEY>\na: b: c\n' }, ['error input/unreadable shop/values.yaml:2']],
  ])('are a gap if they fail for the placeholders of another tool: %j', async (files, findings) => {
    const result = await lintFiles(chart('shop', files));
    expect([briefly(result), result.gaps.length]).toEqual([findings, 1 - findings.length]);
  });

  it('are judged only as deployed, also by an Application in another chart', async () => {
    const apps = chart('apps', { 'templates/shop.yaml': application({ name: 'shop', path: 'shop' }) });
    expect(await layout({ ...shop, ...apps })).toEqual([['chart apps', 'shop']]);
  });

  it('end with a gap when they declare themselves for ever', async () => {
    const apps = chart('apps', {
      'templates/next.yaml': application({ name: '"a{{ sha256sum .Release.Name | trunc 9 }}"', path: 'apps' }),
    });
    const { gaps } = await lintFiles({ ...apps, 'root.yaml': application({ name: 'root', path: 'apps' }) });
    expect(gaps.map(({ reason }) => reason)).toEqual([expect.stringContaining('limit of 32 levels')]);
  });
});
