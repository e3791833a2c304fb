import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, it } from 'vitest';
import { onlySlipOf } from '../../src/base/spelling.ts';
import { lint } from '../../src/index.ts';
import { makeRepository } from '../support/repository.ts';
import { synclint } from '../support/run.ts';
import { application, chart, job, kustomization } from '../support/samples.ts';

const object = (apiVersion, kind, name, rest, metadata = '') =>
  `apiVersion: ${apiVersion}\nkind: ${kind}\nmetadata:\n  name: ${name}\n  namespace: default\n${metadata}${rest}\n`;
const deployment = (container = '', metadata = '') =>
  object(
    'apps/v1',
    'Deployment',
    'web',
    `spec:
  selector: {matchLabels: {app: web}}
  template:
    metadata: {labels: {app: web}}
    spec:
      containers:
        - name: web
          image: acme/storefront:1
          ports: [{name: http, containerPort: 80}]
          ${container}`,
    metadata,
  );
const settings = object('v1', 'ConfigMap', 'settings', 'data: {colour: red}');
const annotated = (annotation) => deployment('', `  annotations: {${annotation}}\n`);
const flux = (files, options) => ({
  'clusters/prod/app.yaml': kustomization(options),
  'app/a.yaml': settings,
  ...files,
});
const argo = (files, edit = (text) => text) => ({
  'argocd/app.yaml': edit(application()),
  'app/a.yaml': settings,
  ...files,
});
const withOption = (option) => argo({}, (text) => `${text}  syncPolicy: {syncOptions: [${option}]}\n`);
const database = {
  'clusters/prod/db.yaml': kustomization({ name: 'database', path: './db' }),
  'db/a.yaml': deployment(),
};
const source = object(
  'source.toolkit.fluxcd.io/v1',
  'HelmRepository',
  'bitnami',
  'spec: {interval: 1h, url: https://a.example}',
);
const release = (name) =>
  object(
    'helm.toolkit.fluxcd.io/v2',
    'HelmRelease',
    'redis',
    `spec:\n  interval: 1h\n  chart: {spec: {chart: redis, sourceRef: {kind: HelmRepository, name: ${name}}}}`,
  );
const shop = (given, files = {}) =>
  chart('shop', {
    'values.yaml': 'replicaCount: 1\nstorage: {enabled: true}\nexternalDisk: ""\n',
    'ci/a-values.yaml': given,
    'templates/a.yaml': object('v1', 'ConfigMap', 'a', 'data: {a: "{{ .Values.replicaCount }}"}'),
    'templates/b.yaml': `{{ if and .Values.storage.enabled (not .Values.externalDisk) }}\n${settings}{{ end }}\n`,
    ...files,
  });
const building = (text) => flux({ 'app/kustomization.yaml': text, 'app/service.yaml': deployment() });
const changesBy = async (cwd, fix) =>
  (await lint({ cwd, fix })).edits.map(({ removed, added }) => `${removed} ${added}`);

describe('--fix mends a typo with one candidate', () => {
  it.each([
    ['dependOn dependsOn', flux(database, { spec: '  dependOn: [{name: database}]\n' })],
    ['databse database', flux(database, { spec: '  dependsOn: [{name: databse}]\n' })],
    ['bitnmi bitnami', flux({ 'app/r.yaml': `${source}---\n${release('bitnmi')}` })],
    ['IfNotPresnt IfNotPresent', flux({ 'app/d.yaml': deployment('imagePullPolicy: IfNotPresnt') })],
    ['setings settings', flux({ 'app/d.yaml': deployment('envFrom: [{configMapRef: {name: setings}}]') })],
    [
      'color colour',
      flux({
        'app/d.yaml': deployment('env: [{name: A, valueFrom: {configMapKeyRef: {name: settings, key: color}}}]'),
      }),
    ],
    ['htpp http', flux({ 'app/d.yaml': deployment('readinessProbe: {tcpSocket: {port: htpp}}') })],
    [
      '$(DB_HSOT) $(DB_HOST)',
      flux({ 'app/d.yaml': deployment('env: [{name: DB_HOST, value: a}, {name: B, value: $(DB_HSOT)}]') }),
    ],
    [
      `\${DOMIAN} \${DOMAIN}`,
      flux({ 'app/d.yaml': deployment(`args: ["\${DOMIAN}"]`) }, { spec: '  postBuild: {substitute: {DOMAIN: a}}\n' }),
    ],
    ['disabeld disabled', flux({ 'app/d.yaml': annotated('kustomize.toolkit.fluxcd.io/substitute: disabeld') })],
    ['./service.yml ./service.yaml', building('resources: [a.yaml, ./service.yml]\n')],
    [
      'acme/storefrnt acme/storefront',
      building('resources: [a.yaml, service.yaml]\nimages: [{name: acme/storefrnt, newTag: "2"}]\n'),
    ],
    ['resorces resources', argo({ 'app/kustomization.yaml': 'resorces: [a.yaml]\n' })],
    ['apps/shpo apps/shop', { 'argocd/app.yaml': application({ path: 'apps/shpo' }), 'apps/shop/a.yaml': settings }],
    [
      '{{foldr}} {{folder}}',
      argo({
        'argocd/app.yaml': object(
          'argoproj.io/v1alpha1',
          'ApplicationSet',
          'set',
          `spec:
  generators: [{list: {elements: [{folder: app}]}}]
  template:
${application({ path: "'{{foldr}}'" })
  .replace(/^(?:apiVersion|kind).*\n/gm, '')
  .replace(/^(?=.)/gm, '    ')}`,
        ),
      }),
    ],
    [
      './apps/shpo ./apps/shop',
      {
        'clusters/prod/app.yaml': kustomization({ path: './apps/shpo' }),
        'clusters/prod/flux-system/gotk-sync.yaml': `${kustomization({ name: 'flux-system', path: './clusters/prod' })}`,
        'apps/shop/a.yaml': settings,
      },
    ],
    ['CreateNamespce=true CreateNamespace=true', withOption('CreateNamespce=true')],
    [
      'argocd.argoproj.io/sync-wav argocd.argoproj.io/sync-wave',
      argo({ 'app/d.yaml': annotated('argocd.argoproj.io/sync-wav: "1"') }),
    ],
    ['replicaCont replicaCount', shop('replicaCont: 3\n')],
    [
      'Colour colour',
      shop('', {
        'values.yaml': 'ui: {colour: red}\n',
        'templates/b.yaml': '',
        'templates/a.yaml': object('v1', 'ConfigMap', 'a', 'data: {a: "{{ .Values.ui.Colour }}"}'),
      }),
    ],
    ['flux/jbo-ttl flux/job-ttl', flux({ 'app/j.yaml': `# synclint-ignore flux/jbo-ttl\n${job()}` })],
  ])('%s', async (change, files) => {
    expect(await changesBy(makeRepository(files), 'safe')).toEqual([change]);
  });
});

describe('only --fix-unsafe mends one that may delete or run something', () => {
  it.each([
    [
      'apps/shops apps/shop',
      {
        'argocd/a.yaml': application({ path: 'apps/shops' }),
        'argocd/b.yaml': application({ name: 'b', path: 'apps/shop' }),
        'apps/shop/a.yaml': settings,
      },
    ],
    ['forse force', flux({}, { spec: '  forse: true\n' })],
    ['Replce=true Replace=true', withOption('Replce=true')],
    ['syncPolcy syncPolicy', argo({}, (text) => `${text}  syncPolcy: {automated: {prune: true}}\n`)],
    [
      'argocd.argoproj.io/hok argocd.argoproj.io/hook',
      argo({ 'app/d.yaml': annotated('argocd.argoproj.io/hok: PreSync') }),
    ],
    ['enabld enabled', shop('storage: {enabld: false}\n')],
    [
      'replicaCont replicaCount',
      shop('replicaCont: 3\n', { 'templates/job.yaml': job({ spec: '', name: 'a-{{ .Release.Revision }}' }) }),
    ],
    ['externalDsk externalDisk', shop('externalDsk: nfs\n')],
  ])('%s', async (change, files) => {
    const cwd = makeRepository(files);
    expect(await changesBy(cwd, 'safe')).toEqual([]);
    expect(await changesBy(cwd, 'unsafe')).toContain(change);
  });

  it('says why, if only the new render shows it', async () => {
    const { stderr } = await synclint(makeRepository(shop('externalDsk: nfs\n')), ['--fix']);
    expect(stderr).toContain('would remove ConfigMap settings, so it takes --fix-unsafe');
  });
});

it('mends the typos of one build in turn', async () => {
  const files = { ...building('resources: [service.yml, setings.yaml]\n'), 'app/settings.yaml': settings };
  expect(await changesBy(makeRepository(files), 'safe')).toEqual([
    'service.yml service.yaml',
    'setings.yaml settings.yaml',
  ]);
});

it('does not list a file twice', async () => {
  expect(await changesBy(makeRepository(building('resources: [services.yaml, service.yaml]\n')), 'safe')).toEqual([]);
});

it('does not rename a key to one that is there', async () => {
  const cwd = makeRepository(argo({ 'app/kustomization.yaml': 'resources: []\nresorces: [a.yaml]\n' }));
  expect((await lint({ cwd })).findings).toMatchObject([{ rule: 'input/build-failed', fix: undefined }]);
});

it('leaves a name that has two candidates', async () => {
  const other = {
    'clusters/prod/other.yaml': kustomization({ name: 'databuse', path: './other' }),
    'other/a.yaml': job({ spec: '' }),
  };
  const cwd = makeRepository(flux({ ...database, ...other }, { spec: '  dependsOn: [{name: databse}]\n' }));
  const { findings } = await lint({ cwd });
  expect(findings.find(({ rule }) => rule === 'flux/depends-on-missing')).toMatchObject({ fix: undefined });
});

it.each([
  ['wbe', ['web', 'api'], 'web'],
  ['Redis', ['redis', 'rediss'], 'redis'],
  ['redis-1', ['redis-2'], undefined],
  ['iperf', ['xperf'], undefined],
  ['zone-a', ['zone-b'], undefined],
  ['apps/uat', ['apps/sat'], undefined],
  ['cache', ['caches', 'cached'], undefined],
])('takes %s among %j for %s', (word, candidates, meant) => {
  expect(onlySlipOf(word, candidates)).toBe(meant);
});

describe('--fix says what it changed', () => {
  const files = () =>
    flux(
      { 'app/job.yaml': `${job()}---\n${deployment('imagePullPolicy: Allways')}`, ...database },
      { spec: '  dependOn: [{name: databse}]\n' },
    );

  it('at the lines that the files have afterwards', async () => {
    const cwd = makeRepository(files());
    const { stdout } = await synclint(cwd, ['--fix-unsafe']);
    const lineOf = (text) => readFileSync(join(cwd, 'app/job.yaml'), 'utf8').split(text)[0].split('\n').length;
    expect(stdout).toContain('fixed[flux/job-ttl] app/job.yaml:8: removed ttlSecondsAfterFinished: 60\n');
    expect(stdout).toContain(`fixed[k8s/schema] app/job.yaml:${lineOf('Always')}: Allways → Always\n`);
    expect(stdout).toContain('fixed[k8s/unknown-field] clusters/prod/app.yaml:13: dependOn → dependsOn\n');
    expect(stdout).toContain('fixed[flux/depends-on-missing] clusters/prod/app.yaml:13: databse → database\n');
  });

  it.each(['json', 'markdown', 'github'])('in %s', async (format) => {
    const { stdout } = await synclint(makeRepository(files()), ['--fix', '--format', format]);
    expect(stdout).toMatch(/Allways(?: → |",\s+"added": ")Always/);
  });

  it("without a Secret's value", async () => {
    const cwd = makeRepository(flux({ 'app/s.yaml': object('v1', 'Secret', 'pin', 'stringData: {pin: 4711}') }));
    const { edits } = await lint({ cwd, fix: 'safe' });
    expect(edits).toMatchObject([{ file: 'app/s.yaml', line: 6, removed: '****', added: '******' }]);
  });
});

it.each([
  [
    'pod/exec pods/exec',
    flux({
      'app/r.yaml': object(
        'rbac.authorization.k8s.io/v1',
        'Role',
        'a',
        'rules: [{apiGroups: [""], resources: [pod/exec], verbs: [create]}]',
      ),
    }),
  ],
  [
    'enable enabled',
    chart('shop', {
      'values.yaml': 'sidecar: {enabled: true}\n',
      'templates/a.yaml': `{{ if .Values.sidecar.enable }}\n${settings}{{ end }}\n`,
    }),
  ],
])('leaves "%s" to --fix-unsafe, since it switches on what has never been on', async (change, files) => {
  const cwd = makeRepository(files);
  expect([await changesBy(cwd, 'safe'), await changesBy(cwd, 'unsafe')]).toEqual([[], [change]]);
});
