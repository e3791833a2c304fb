import { join } from 'node:path';
import { describe, expect, it } from 'vitest';
import { lint } from '../../src/index.ts';
import { makeDirectory, makeRepository } from '../support/repository.ts';
import { briefly, lintFiles, synclint, withWorld } from '../support/run.ts';
import { application, chart, fluxApp, job, kustomization } from '../support/samples.ts';

const configured = (config, files = fluxApp(), options = {}) =>
  lintFiles({ ...files, '.synclint.yaml': config }, options);
const TTL = 'flux/job-ttl app/job.yaml:7';

describe('a fault in the configuration is exit 2 with its line', () => {
  it.each([
    ['# note\nexlude: [a]\n', '2: unknown key "exlude"; did you mean "exclude"?'],
    ['rules:\n  flux/job-tll: off\n', '2: unknown rule "flux/job-tll"; did you mean "flux/job-ttl"?'],
    ['ignore:\n  - rule: argo/jobttl\n', '2: unknown rule "argo/jobttl"; did you mean "argo/job-ttl"?'],
    ['ignore:\n  - rules: a/b\n', '2: unknown key "rules"; did you mean "rule"?'],
    ['rules:\n  flux/job-ttl: warn\n', '2: rules.flux/job-ttl must be one of error, warning, note, off'],
    ['exclude: docs\n', '1: exclude must be a list'],
    ['versions: {flux: latest}\n', '1: versions.flux must be a version such as 2.7.5'],
    ['root: true\nroot: false\n', '2: duplicated mapping key'],
    ['- a\n', '1: the file must be a mapping'],
    ['sources:\n  https://example.com/a: ../elsewhere\n', '2: ../elsewhere lies outside the repository'],
    ['sources:\n  https://example.com/a: /app\n', '2: there is no /app in the repository'],
    ['charts:\n  - path: missing\n', '2: there is no missing in the repository'],
  ])('%j', async (config, message) => {
    const result = await synclint(makeRepository(fluxApp({ '.synclint.yaml': config })));
    expect(result).toEqual({ status: 2, stdout: '', stderr: `synclint: .synclint.yaml:${message}\n` });
  });
});

it.each(['', '# nothing yet\n', '---\nrules:\n  # flux/job-ttl: off\nexclude:\n'])(
  'takes %j as no settings',
  async (config) => {
    expect(briefly(await configured(config))).toEqual([`warning ${TTL}`]);
  },
);

it('sets levels, and lets --rule beat them', async () => {
  const config = 'rules: {flux/job-ttl: error}\n';
  expect(briefly(await configured(config))).toEqual([`error ${TTL}`]);
  expect(briefly(await configured(config, fluxApp(), { rules: { 'flux/job-ttl': 'error' } }))).toEqual([
    `error ${TTL}`,
  ]);
  expect(
    briefly(await configured('rules: {flux/job-ttl: off}\n', fluxApp(), { rules: { 'flux/job-ttl': 'warning' } })),
  ).toEqual([`warning ${TTL}`]);
});

it('lets a rule hide another only when it is on, at that level or above', async () => {
  const force = 'warning flux/job-without-force app/job.yaml:2';
  expect(briefly(await configured('rules: {flux/job-ttl: off}\n'))).toEqual([force]);
  expect(briefly(await configured('rules: {flux/job-ttl: note}\n'))).toEqual([force, `note ${TTL}`]);
});

it.each(['app/**', 'app', './app/', '**/job.yaml', 'clusters'])('excludes %s', async (glob) => {
  const { findings } = await configured(`exclude: ["${glob}"]\n`);
  expect(findings.filter(({ rule }) => rule.startsWith('flux/'))).toEqual([]);
});

it("starts deployers' paths at a root, and reported paths at Git's", async () => {
  const files = Object.entries(fluxApp({ '.synclint.yaml': 'root: true\n' })).map(([name, text]) => [
    `demo/${name}`,
    text,
  ]);
  const cwd = makeRepository(new Map(files));
  const expected = ['warning flux/job-ttl demo/app/job.yaml:7'];
  expect(briefly(await lint({ cwd, paths: ['demo'] }))).toEqual(expected);
  expect(briefly(await lint({ cwd: join(cwd, 'demo/app') }))).toEqual(expected);
});

it('reads another file with --config', async () => {
  const config = join(makeDirectory({ 'strict.yaml': 'rules: {flux/job-ttl: error}\n' }), 'strict.yaml');
  expect(briefly(await configured('unknown: key\n', fluxApp(), { config }))).toEqual([`error ${TTL}`]);
});

it('names the deployer of open input, unless --deployer does', async () => {
  const rulesOf = async (options) =>
    (await configured('deployer: argo\n', { 'job.yaml': job() }, options)).findings.map(({ rule }) => rule);
  expect(await rulesOf({})).toEqual(['argo/job-ttl']);
  expect(await rulesOf({ deployer: 'flux' })).toEqual(['flux/job-ttl']);
});

it('reads a version as it is written', async () => {
  const files = { '.synclint.yaml': 'versions: {argo: 2.10, flux: 2.7.5}\n' };
  const versions = await withWorld(files, (world) => world.givenVersions, { versions: { flux: '2.6' } });
  expect(versions).toEqual({ argo: '2.10', flux: '2.6' });
});

it('supplies variables that live only in the cluster', async () => {
  const files = {
    'clusters/prod/app.yaml': kustomization({
      spec: '  postBuild:\n    substituteFrom: [{kind: Secret, name: by-hand}]\n',
    }),
    'app/job.yaml': job({ name: 'migrate-${CLUSTER}' }),
  };
  const { findings } = await configured(
    'variables:\n  clusters/*: {CLUSTER: any}\n  clusters/prod: {CLUSTER: prod}\n',
    files,
  );
  expect(findings[0].object).toBe('Job default/migrate-prod');
});

describe('another repository', () => {
  const url = 'https://github.com/acme/apps';
  const app = { 'argocd/app.yaml': application({ repoURL: `${url}.git`, path: 'shop' }) };

  it('is a gap by default', async () => {
    expect(await lintFiles(app)).toMatchObject({ findings: [], gaps: [{ file: 'argocd/app.yaml' }] });
  });

  it('is read from inside this one', async () => {
    const result = await configured(`sources:\n  ${url}: vendor/apps\n`, {
      ...app,
      'vendor/apps/shop/job.yaml': job(),
    });
    expect(briefly(result)).toEqual(['warning argo/job-ttl vendor/apps/shop/job.yaml:7']);
    expect(result.findings[0].fix).toBeUndefined();
  });

  it('is read from outside with --source', async () => {
    const other = makeDirectory({ 'shop/job.yaml': job() });
    const { stdout } = await synclint(makeRepository(app), ['--source', `git@github.com:acme/apps=${other}`]);
    expect(stdout).toMatch(/argo\/job-ttl.*\n.* \.\.\/.*\/shop\/job.yaml:7/);
  });
});

describe('open charts', () => {
  const template = job({
    name: 'a-{{ .Release.Revision }}',
    spec: '  {{- with .Values.ttl }}\n  ttlSecondsAfterFinished: {{ . }}\n  {{- end }}\n',
  });
  const files = chart('shop', { 'values.yaml': 'ttl: 0\n', 'prod.yaml': 'ttl: 60\n', 'templates/job.yaml': template });
  const at = 'shop/templates/job.yaml:8';

  it('are rendered in each configured way', async () => {
    const result = await configured('charts:\n  - {path: shop, values: [shop/prod.yaml], deployer: argo}\n', files);
    expect(briefly(result)).toEqual([`warning argo/job-ttl ${at}`]);
  });

  it('take --values and --set', async () => {
    const cwd = makeRepository(files);
    expect(briefly(await lint({ cwd }))).toEqual([]);
    const { findings } = await lint({ cwd, values: ['shop/prod.yaml'] });
    expect(findings).toMatchObject([{ rule: 'helm/job-ttl', related: [{ file: 'shop/prod.yaml', line: 1 }] }]);
    expect(briefly(await lint({ cwd, set: ['ttl=5'] }))).toEqual([`warning helm/job-ttl ${at}`]);
    expect(briefly(await lint({ cwd, values: ['shop/prod.yaml'], set: ['ttl=0'] }))).toEqual([]);
  });
});
