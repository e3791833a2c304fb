import { describe, expect, it } from 'vitest';
import { ORIGIN } from '../support/repository.ts';
import { containers, deployment, fleetWith, flux, object, patched, prod } from './fleet.ts';
import { editorOn } from './support.ts';

const BASE = 'apps/base/web.yaml';
const OVERLAY = 'apps/prod/kustomization.yaml';
const APPS = 'clusters/prod/apps.yaml';
const definitions = async (...args) => (await fleetWith(...args)).definitions();
const labelsOf = async (editor) => (await (await editor).completions()).map(({ label }) => label).sort();
const labels = (...args) => labelsOf(fleetWith(...args));
const reading = (source) => ({ [BASE]: deployment(containers(`- name: web\n  ${source}\n`)) });
const release = (spec) =>
  object('HelmRelease', 'db', `  namespace: flux-system\nspec:\n  interval: 1m\n${spec}`, 'helm.toolkit.fluxcd.io/v2');
const CHART = { 'charts/db/Chart.yaml': 'apiVersion: v2\nname: db\nversion: 1.0.0\n', 'charts/db/big.yaml': 'a: 1\n' };

describe('Flux', () => {
  const infra = { 'clusters/prod/infra.yaml': flux('infra', 'none'), 'clusters/dev/infra.yaml': flux('tools', 'none') };
  const apps = (more) => ({ ...infra, [APPS]: flux('apps', './apps/prod', more) });

  it('leads to a dependency, a source and a checked object in the same cluster', async () => {
    expect(await definitions(apps('  dependsOn:\n  - name: inf‸ra\n'))).toEqual(['clusters/prod/infra.yaml:4 infra']);
    expect(await definitions(apps('  dependsOn:\n  - name: too‸ls\n'))).toEqual([]);
    expect(await definitions({}, APPS, 'name: flux-‸system')).toEqual([
      'clusters/prod/flux-system/gotk-sync.yaml:4 flux-system',
    ]);
    const check = '  healthChecks:\n  - {apiVersion: apps/v1, kind: Deployment, name: w‸eb, namespace: shop}\n';
    expect(await definitions(apps(check))).toEqual([`${BASE}:4 web`]);
  });

  it.each(['- name: ‸', '- name: i‸', '- name: "i‸', '- {name: ‸}'])('completes a dependency at %s', async (line) => {
    expect(await labels(apps(`  dependsOn:\n  ${line}\n`))).toEqual(['flux-system', 'infra']);
  });

  it('leads to where a variable is set in each cluster, and completes it', async () => {
    const files = {
      [APPS]: flux('apps', 'apps/prod', '  postBuild:\n    substitute: {ZONE: eu, TIER: gold}\n'),
      'clusters/dev/apps.yaml': flux(
        'apps',
        'apps/dev',
        '  postBuild:\n    substituteFrom: [{kind: ConfigMap, name: vars}]\n',
      ),
      'clusters/dev/vars.yaml': object('ConfigMap', 'vars', '  namespace: flux-system\ndata: {ZONE: us}\n'),
    };
    expect(await definitions({ ...files, ...reading('image: web:${ZO‸NE}') })).toEqual([
      'clusters/dev/vars.yaml:6 ZONE',
      `${APPS}:12 ZONE`,
    ]);
    expect(await labels({ ...files, ...reading('image: web:${‸') })).toEqual(['TIER', 'ZONE']);
    expect(await definitions(files, 'clusters/dev/apps.yaml', 'va‸rs')).toEqual(['clusters/dev/vars.yaml:4 vars']);
  });

  it('follows and completes paths from the root of the source', async () => {
    expect(await definitions({}, APPS, './apps/p‸rod')).toEqual([`${OVERLAY}:1`]);
    expect(await labels({ [APPS]: flux('apps', './apps/p‸') })).toEqual(['base', 'dev', 'prod']);
    expect(await labels({ [APPS]: flux('apps', '‸') })).toEqual(['apps', 'clusters']);
    const chart =
      '  chart:\n    spec:\n      chart: charts/db\n      sourceRef: {kind: GitRepository, name: flux-system}\n      valuesFiles: [charts/db/big.yaml]\n';
    const files = { ...CHART, 'clusters/prod/db.yaml': release(chart) };
    expect(await definitions(files, 'clusters/prod/db.yaml', 'char‸ts/db')).toEqual(['charts/db/Chart.yaml:1']);
    expect(await definitions(files, 'clusters/prod/db.yaml', 'b‸ig')).toEqual(['charts/db/big.yaml:1']);
  });

  it('takes no path of another repository for one of this', async () => {
    const source = object(
      'GitRepository',
      'other',
      '  namespace: flux-system\nspec: {url: "https://example.com/a/b"}\n',
      'source.toolkit.fluxcd.io/v1',
    );
    const files = {
      'clusters/prod/other.yaml': `${source}---\n${flux('other', './ch‸').replace('name: flux-system}', 'name: other}')}`,
    };
    expect(await labels({ ...files, 'charts/x/a.txt': '' })).toEqual([]);
  });

  it('offers a generated name only where kustomize would add the hash to it', async () => {
    const files = {
      ...prod(
        '- db.yaml\nconfigMapGenerator:\n- name: hashed\n- {name: plain, options: {disableNameSuffixHash: true}}\n',
      ),
      'apps/prod/db.yaml': release('  valuesFrom:\n  - kind: ConfigMap\n    name: ‸\n'),
    };
    expect(await labels(files)).toEqual(['plain']);
    const configured = {
      [OVERLAY]: `${files[OVERLAY]}configurations: [names.yaml]\n`,
      'apps/prod/names.yaml':
        'nameReference:\n- kind: ConfigMap\n  fieldSpecs: [{kind: HelmRelease, path: spec/valuesFrom/name}]\n',
    };
    expect(await labels({ ...files, ...configured })).toEqual(['hashed', 'plain']);
  });
});

describe('names of objects', () => {
  const supplies = {
    ...prod('namePrefix: eu-\nsecretGenerator:\n- name: db\n  literals: [user=a, pin=b]\n'),
    'apps/dev/kustomization.yaml': 'namespace: shop\nresources: [../base, secrets.yaml]\n',
    'apps/dev/secrets.yaml': [
      object(
        'ExternalSecret',
        'fetch',
        'spec:\n  target: {name: db}\n  data: [{secretKey: user}]\n',
        'external-secrets.io/v1',
      ),
      object('Certificate', 'web', 'spec: {secretName: tls}\n', 'cert-manager.io/v1'),
    ].join('---\n'),
    'clusters/prod/far.yaml': object('Secret', 'far', '  namespace: elsewhere\n'),
  };
  const secretKey = (name, key) => ({
    ...supplies,
    ...reading(`env: [{name: A, valueFrom: {secretKeyRef: {name: ${name}, key: ${key}}}}]`),
  });

  it('gives each place that supplies a name, through prefixes and hashes', async () => {
    expect(await definitions(secretKey('d‸b', 'user'))).toEqual(['apps/dev/secrets.yaml:6 db', `${OVERLAY}:6 db`]);
    expect(await definitions(secretKey('db', 'us‸er'))).toEqual([
      'apps/dev/secrets.yaml:7 user',
      `${OVERLAY}:7 user=a`,
    ]);
    expect(await definitions(secretKey('f‸ar', 'user'))).toEqual([]);
  });

  it('offers names as they must be written, and says which clusters have them', async () => {
    const completions = await (await fleetWith(secretKey('‸', 'user'))).completions();
    expect(completions.map(({ text, detail }) => `${text}: ${detail}`)).toEqual([
      'db: from ExternalSecret',
      'tls: from Certificate, only in clusters/dev',
    ]);
    expect(await labels(secretKey('db', '‸'))).toEqual(['pin', 'user']);
  });

  it('serves a patch, and a file that nothing lists yet', async () => {
    const account = {
      ...prod('- account.yaml\npatches:\n- path: patch.yaml\n'),
      'apps/prod/account.yaml': object('ServiceAccount', 'bot'),
    };
    const spec = '  template:\n    spec:\n      serviceAccountName: ‸\n';
    expect(await labels({ ...patched(spec), ...account })).toEqual(['bot']);
    expect(
      await labels({ ...patched('  replicas: 2\n'), ...account, 'apps/prod/new.yaml': deployment(spec, 'new') }),
    ).toEqual(['bot']);
  });
});

describe('kustomize', () => {
  it('follows the paths of a kustomization that no unit reaches', async () => {
    const at = (text) => definitions({ 'loose/kustomization.yaml': text, 'loose/a.env': '' });
    expect(await at('resources: [../apps/b‸ase]')).toEqual(['apps/base/kustomization.yaml:1']);
    expect(await at('configMapGenerator: [{name: a, files: [key=a.e‸nv]}]')).toEqual(['loose/a.env:1']);
    expect(await at('resources: [go‸ne.yaml]')).toEqual([]);
    expect(await at('resources: [../../../e‸tc]')).toEqual([]);
  });

  it('completes one step of a path', async () => {
    const editor = await fleetWith({ ...prod('- ../base/w‸e.yml\n'), 'apps/base/notes.md': '' });
    const [, { text, replaces }] = await editor.completions();
    expect([text, editor.cursor.text.slice(replaces.start, replaces.end)]).toEqual(['web.yaml', 'we.yml']);
    expect(await labels({ ...prod('- ‸\n'), 'apps/prod/a.yaml': '', 'apps/prod/a.md': '' })).toEqual(['a.yaml']);
  });

  it('leads from a patch and from a target to what they patch', async () => {
    const files = patched('  replicas: 3\n');
    expect(await definitions(files, 'apps/prod/patch.yaml', 'name: w‸eb')).toEqual([`${BASE}:4 web`]);
    expect(await definitions(files, 'apps/prod/patch.yaml', 'repl‸icas')).toEqual([`${BASE}:6 replicas`]);
    const inline = prod(
      'patches:\n- target: {kind: Deployment}\n  patch: |\n    - {op: remove, path: /spec/replicas}\n',
    );
    expect(await definitions(inline, OVERLAY, 'Deplo‸yment')).toEqual([`${BASE}:4 web`]);
    expect(await definitions(inline, OVERLAY, '/spec/re‸plicas')).toEqual([`${BASE}:6 replicas`]);
  });

  it('completes the name of what a patch is for', async () => {
    expect(await labels(prod('patches:\n- path: a.yaml\n  target: {kind: Deployment, name: ‸}\n'))).toEqual(['web']);
    expect(await labels({ ...patched(''), 'apps/prod/patch.yaml': deployment('  replicas: 2\n', 'w‸') })).toEqual([
      'web',
    ]);
  });
});

describe('Argo CD', () => {
  const files = (spec, kind = 'Application') => ({
    ...CHART,
    'values/db.yaml': 'a: 2\n',
    'argo/project.yaml': object('AppProject', 'shop', '', 'argoproj.io/v1alpha1'),
    'argo/app.yaml': object(kind, 'db', `spec:\n${spec}`, 'argoproj.io/v1alpha1'),
  });
  const SPEC = `  project: shop
  destination: {name: in-cluster}
  sources:
  - {repoURL: '${ORIGIN}', ref: own}
  - repoURL: ${ORIGIN}
    path: charts/db
    helm: {valueFiles: [big.yaml, $own/values/db.yaml]}
`;
  const at = (mark, whole = mark.replace('‸', '')) => editorOn(files(SPEC.replace(whole, () => mark)));

  it.each([
    ['sh‸op', 'argo/project.yaml:4 shop'],
    ['charts/d‸b', 'charts/db/Chart.yaml:1'],
    ['b‸ig', 'charts/db/big.yaml:1'],
    ['$own/val‸ues', 'values/db.yaml:1'],
  ])('follows %s', async (mark, place) => {
    expect(await (await at(mark)).definitions()).toEqual([place]);
  });

  it('completes projects and paths', async () => {
    expect(await labelsOf(at('‸', 'shop'))).toEqual(['default', 'shop']);
    expect(await labelsOf(at('charts/‸', 'charts/db'))).toEqual(['db']);
    expect(await labelsOf(at('"‸"', 'big.yaml'))).toEqual(['Chart.yaml', 'big.yaml']);
    expect(await labelsOf(at('$own/values/‸', '$own/values/db.yaml'))).toEqual(['db.yaml']);
  });

  it('looks in other Applications if nothing shows which installation one joins', async () => {
    const application = (name) => {
      const spec = `spec:\n  project: default\n  destination: {name: in-cluster, namespace: shop}\n  source: {repoURL: '${ORIGIN}', path: ${name}}\n`;
      return { [`argo/${name}/app.yaml`]: object('Application', name, spec, 'argoproj.io/v1alpha1') };
    };
    const editor = await editorOn({
      ...application('web'),
      ...application('accounts'),
      'web/web.yaml': deployment('  template: {spec: {serviceAccountName: b‸ot}}\n'),
      'accounts/bot.yaml': object('ServiceAccount', 'bot'),
    });
    expect(await editor.definitions()).toEqual(['accounts/bot.yaml:4 bot']);
  });

  it("follows a set's path with its parameters filled in", async () => {
    const spec = `  generators: [{list: {elements: [{app: db}]}}]
  template:
    metadata: {name: '{{app}}'}
    spec:
      project: shop
      destination: {name: in-cluster}
      source: {repoURL: '${ORIGIN}', path: 'cha‸rts/{{app}}'}
`;
    expect(await (await editorOn(files(spec, 'ApplicationSet'))).definitions()).toEqual(['charts/db/Chart.yaml:1']);
  });
});

describe('Helm', () => {
  const HELMFILE = `releases:
- {name: db, namespace: data, chart: ./charts/db, values: [charts/db/big.yaml]}
- {name: web, namespace: shop, chart: a/b, needs: [data/db]}
`;
  const at = (mark, whole = mark.replace('‸', '')) =>
    editorOn({ ...CHART, 'helmfile.yaml': HELMFILE.replace(whole, mark) });

  it("follows a helmfile's charts, values and needs", async () => {
    expect(await (await at('./cha‸rts')).definitions()).toEqual(['charts/db/Chart.yaml:1']);
    expect(await (await at('b‸ig')).definitions()).toEqual(['charts/db/big.yaml:1']);
    expect(await (await at('data/d‸b')).definitions()).toEqual(['helmfile.yaml:2 db']);
    expect(await labelsOf(at('‸', 'data/db'))).toEqual(['data/db']);
  });

  it('serves a helmfile that is a template', async () => {
    const text = `{{ $zone := "eu" }}
releases:
- name: db-{{ $zone }}
  namespace: data
  chart: ./charts/db
{{- if eq $zone "eu" }}
- name: web
  chart: ./charts/db
  needs:
  - data/db-eu
{{- end }}
`;
    const places = async (from, to) =>
      (await editorOn({ ...CHART, 'helmfile.yaml.gotmpl': text.replace(from, to) })).definitions();
    expect(await places('charts', 'cha‸rts')).toEqual(['charts/db/Chart.yaml:1']);
    expect(await places('db-eu', 'db‸-eu')).toEqual([expect.stringMatching(/^helmfile.yaml.gotmpl:3 /)]);
  });

  it('leads to the template that writes a name', async () => {
    const files = {
      ...CHART,
      'charts/db/templates/account.yaml': object('ServiceAccount', '{{ .Release.Name }}-bot'),
      'clusters/prod/db.yaml': release(
        '  chart: {spec: {chart: charts/db, sourceRef: {kind: GitRepository, name: flux-system}}}\n',
      ),
      [APPS]: flux('apps', 'apps/prod', '  serviceAccountName: db-b‸ot\n'),
    };
    expect(await definitions(files)).toEqual([expect.stringMatching(/^charts\/db\/templates\/account.yaml:4 /)]);
  });

  it('follows and completes a file:// dependency', async () => {
    const chart = (path) =>
      editorOn({
        ...CHART,
        'charts/web/Chart.yaml': `name: web\ndependencies:\n- {name: db, repository: "file://${path}"}\n`,
      });
    expect(await (await chart('../d‸b')).definitions()).toEqual(['charts/db/Chart.yaml:1']);
    expect(await labelsOf(chart('../‸'))).toEqual(['db', 'web']);
  });
});

describe('where the cluster is not whole', () => {
  const secret = object('Secret', 'db');
  const user = reading('envFrom: [{secretRef: {name: d‸b}}]');

  it('leads to an object in another directory, if no entry point says what belongs together', async () => {
    const editor = await editorOn({ ...user, 'secrets/db.yaml': secret });
    expect(await editor.definitions()).toEqual(['secrets/db.yaml:4 db']);
    expect(await labelsOf(editor)).toEqual(['db']);
  });

  it('leads to a written object while the build fails, but not to a patch of it', async () => {
    const files = { ...user, ...patched(''), 'apps/prod/patch.yaml': secret, 'apps/base/db.yaml': secret };
    const listing = (resources) => ({ ...files, 'apps/base/kustomization.yaml': `resources: [${resources}]\n` });
    expect(await definitions(listing('web.yaml, db.yaml, gone.yaml'))).toEqual(['apps/base/db.yaml:4 db']);
  });

  it('does not lead to what a whole cluster leaves out', async () => {
    expect(await definitions({ ...user, 'apps/base/db.yaml': secret })).toEqual([]);
  });
});

describe('names in values', () => {
  const remote = '  chart: {spec: {chart: db, sourceRef: {kind: HelmRepository, name: far}}}\n';
  const withValues = (values) => ({
    [BASE]: `${object('Secret', 'pass')}---\n${object('ConfigMap', 'conf')}---\n${release(`${remote}  values:\n    ${values}\n`)}`,
  });

  it.each([
    ['auth: {existingSecret: pa‸ss}', [`${BASE}:4 pass`]],
    ['tls: [{secretName: pa‸ss}]', [`${BASE}:4 pass`]],
    ['envFrom: [{configMapRef: {name: co‸nf}}]', [`${BASE}:9 conf`]],
    ['existingSecret: co‸nf', []],
    ['user: pa‸ss', []],
  ])('follows %s, though the chart is out of sight', async (values, expected) => {
    expect(await definitions(withValues(values))).toEqual(expected);
  });

  it('completes them', async () => {
    expect(await labels(withValues('existingSecret: ‸'))).toEqual(['pass']);
  });
});

it.each([
  ['{name: ca‸che, version: 1.0.0}', 'charts/db/charts/cache'],
  ["{name: ca‸che, version: 1.0.0, repository: 'file://../cache'}", 'charts/cache'],
])('leads from the dependency %s to its chart', async (entry, directory) => {
  const editor = await editorOn({
    'charts/db/Chart.yaml': `${CHART['charts/db/Chart.yaml']}dependencies: [${entry}]\n`,
    [`${directory}/Chart.yaml`]: 'apiVersion: v2\nname: cache\nversion: 1.0.0\n',
  });
  expect(await editor.definitions()).toEqual([expect.stringContaining(`${directory}/Chart.yaml:1`)]);
});
