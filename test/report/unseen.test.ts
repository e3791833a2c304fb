import { describe, expect, it } from 'vitest';
import { formats } from '../../src/report/formats.ts';
import { makeRepository } from '../support/repository.ts';
import { lintFiles, synclint } from '../support/run.ts';
import { application, fluxApp, kustomization } from '../support/samples.ts';

const ROOMY = Object.keys(formats).filter((name) => name !== 'gitlab');
const print = async (name, result) => (await formats[name]())(result, { failOn: 'warning', pages: () => [] });

const release = ({ name = 'redis', version = '1.0.0', interval = '1h', replicas = 1 } = {}) => `
apiVersion: helm.toolkit.fluxcd.io/v2
kind: HelmRelease
metadata: {name: ${name}, namespace: default}
spec:
  interval: ${interval}
  chart: {spec: {chart: redis, version: ${version}, sourceRef: {kind: HelmRepository, name: charts}}}
  values: {replicas: ${replicas}}
`;
const configMap = (value) =>
  `apiVersion: v1\nkind: ConfigMap\nmetadata: {name: a, namespace: default}\ndata: {a: ${value}}\n`;
const FLUX = {
  'clusters/prod/app.yaml': kustomization(),
  'app/source.yaml': `apiVersion: source.toolkit.fluxcd.io/v1
kind: HelmRepository
metadata: {name: charts, namespace: default}
spec: {interval: 1h, url: https://charts.example.com}
`,
};
const changing = (file, before, after) => ({ [`@base/${file}`]: before, [`@new/${file}`]: after });
const releases = (before, after) => ({ ...FLUX, ...changing('app/redis.yaml', before, after) });
const withSpec = (source) => application().replace(/^ {2}source:.*\n(?: {4}.*\n)*/m, `  ${source}\n`);
const OWN = 'repoURL: https://github.com/acme/fleet';

describe('the last line', () => {
  const files = { ...FLUX, 'app/redis.yaml': release() };
  const LINE = 'Units: 1 of 2 checked; 1 needs --fetch.';

  it.each(ROOMY)('counts the units that were checked, in %s', async (format) => {
    const text = await print(format, await lintFiles(files));
    expect(text).toContain(LINE);
    expect(text).not.toContain('in 2 units');
  });

  it('goes to standard error beside a Code Quality report', async () => {
    const run = await synclint(makeRepository(files), ['--format', 'gitlab']);
    expect(run).toEqual({ status: 0, stdout: '[]\n', stderr: `${LINE}\n` });
  });

  it('calls a unit with an unknown variable partly checked', async () => {
    const { summary, gaps } = await lintFiles({
      'clusters/prod/app.yaml': kustomization({
        spec: '  postBuild: {substituteFrom: [{kind: Secret, name: vars}]}\n',
      }),
      'app/a.yaml': configMap(`"\${A}"`),
    });
    expect(summary).toMatchObject({ units: 1, checked: 0, needFetch: 0, partlyChecked: 1, notChecked: 0 });
    expect(gaps).toMatchObject([{ units: 1, download: undefined }]);
  });

  it('follows the failed downloads, which are grouped by cause and bounded', async () => {
    const gaps = [...Array(40).keys()].map((index) => ({
      reason: `chart c${index} could not be downloaded from https://a.example: ${index < 30 ? 'refused' : index}`,
      remedy: 'log in',
      file: 'a.yaml',
      download: 'failed',
      units: 1,
    }));
    const text = await print('text', { ...(await lintFiles(fluxApp())), gaps });
    const lines = text.split('\n').filter((line) => line.startsWith('Not seen'));
    expect(lines).toHaveLength(6);
    expect(lines[0]).toMatch(/chart c0 .*: refused \(a.yaml, and 29 more with this cause\)/);
    expect(lines[5]).toContain('6 more failed downloads, with other causes');
  });
});

describe('a change', () => {
  const base = (ref, more = '') => `resources:\n  - https://github.com/acme/other//app?ref=${ref}\n  - a.yaml\n${more}`;
  const overlay = { 'apps/app.yaml': application(), 'app/a.yaml': configMap('a') };
  const wrapper = (version) =>
    `apiVersion: v2\nname: a\nversion: 1.0.0\ndependencies: [{name: redis, version: ${version}, repository: https://charts.example.com}]\n`;
  const plugin = { 'apps/app.yaml': withSpec(`source: {${OWN}, path: app, plugin: {name: cue}}`), 'app/b.cue': '' };
  const values = changing('values/redis.yaml', 'a: 1\n', 'a: 2\n');
  const helmfile = 'releases: [{name: redis, chart: oci://charts.example.com/redis, values: [values/redis.yaml]}]\n';

  it.each([
    ['a chart bump', releases(release(), release({ version: '2.0.0' })), 'changed'],
    ['inline values', releases(release(), release({ replicas: 2 })), 'changed'],
    ['a new release', releases('', release()), 'added'],
    ['a removed release', releases(release(), ''), 'removed'],
    ['the ref of a base', { ...overlay, ...changing('app/kustomization.yaml', base('v1'), base('v2')) }, 'changed'],
    [
      'a patch of a remote base',
      { ...overlay, ...changing('app/kustomization.yaml', base('v1'), base('v1', 'images: [{name: a, newTag: b}]\n')) },
      'changed',
    ],
    [
      'a dependency bump',
      { 'apps/app.yaml': application(), ...changing('app/Chart.yaml', wrapper('1.0.0'), wrapper('2.0.0')) },
      'changed',
    ],
    ['the input of a plugin', { ...plugin, ...changing('app/a.cue', 'a: 1', 'a: 2') }, 'changed'],
    [
      'a file that only an unseen artifact would hold',
      {
        'clusters/prod/app.yaml': kustomization({ path: './apps/shop' }).replace('GitRepository', 'Bucket'),
        ...changing('deploy/apps/shop/a.yaml', configMap('a'), configMap('b')),
      },
      'changed',
    ],
    ['the values file of a helmfile', { 'helmfile.yaml': helmfile, ...values }, 'changed'],
    [
      'the values file of an Application',
      {
        'apps/app.yaml': withSpec(
          `sources: [{${OWN}, ref: values}, {repoURL: https://charts.example.com, chart: redis, targetRevision: 1.0.0, helm: {valueFiles: [$values/values/redis.yaml]}}]`,
        ),
        ...values,
      },
      'changed',
    ],
  ])('is unseen: %s', async (_, files, change) => {
    const { unseenChanges, gaps } = await lintFiles(files, { base: 'HEAD~1' });
    expect(unseenChanges).toMatchObject([{ change }]);
    expect(gaps.some((gap) => gap.new)).toBe(change !== 'removed');
  });

  it.each([
    ['moved lines', releases(release(), `# cache\n${configMap('a')}---${release()}`)],
    ['an interval', releases(release(), release({ interval: '2h' }))],
    ['a file beside a plugin', { ...plugin, ...values }],
    [
      'a manifest beside a remote base',
      {
        'apps/app.yaml': application(),
        'app/kustomization.yaml': base('v1'),
        ...changing('app/a.yaml', configMap('a'), configMap('b')),
      },
    ],
  ])('is seen: %s', async (_, files) => {
    const cwd = makeRepository(files);
    const { status, stdout } = await synclint(cwd, ['--base', 'HEAD~1', '--strict', '--new-only']);
    expect({ status, stdout }).toEqual({ status: 0, stdout: expect.not.stringMatching(/The change|gap:/) });
    expect((await synclint(cwd, ['--base', 'HEAD~1', '--strict'])).status).toBe(1);
  });

  const bump = releases(release(), release({ version: '2.0.0' }));

  it.each(ROOMY)('that is unseen is named in %s', async (format) => {
    const text = await print(format, await lintFiles(bump, { base: 'HEAD~1' }));
    expect(text).toMatch(/(The change to |"unit": ")HelmRelease default\/redis/);
  });

  it('that is unseen fails --strict --new-only', async () => {
    const run = await synclint(makeRepository(bump), ['--base', 'HEAD~1', '--strict', '--new-only']);
    expect(run).toMatchObject({ status: 1, stdout: expect.stringContaining('app/redis.yaml (new)') });
  });
});

describe('a file that declares several releases', () => {
  const DECLARING = {
    'main.tf': (name, version, size) =>
      `resource "helm_release" "${name}" {\n  name = "${name}"\n  chart = "oci://example.com/redis"\n  version = "${version}"\n  values = ["size: ${size}"]\n}\n`,
    'helmfile.yaml': (name, version, size) =>
      `${name === 'a' ? 'releases:\n' : ''}  - {name: ${name}, chart: 'oci://example.com/redis', version: ${version}, values: [{size: ${size}}]}\n`,
    'deploy.sh': (name, version, size) =>
      `helm upgrade --install ${name} oci://example.com/redis --version ${version} --set size=${size}\n`,
  };

  it.each(Object.entries(DECLARING))('names only those whose chart or values change: %s', async (file, declare) => {
    const before = ['a', 'b', 'c'].map((name) => declare(name, '1.0.0', 1)).join('');
    const after = `# Caches\n${declare('a', '1.0.0', 1)}${declare('b', '2.0.0', 1)}${declare('c', '1.0.0', 2)}`;
    const { unseenChanges } = await lintFiles(changing(file, before, after), { base: 'HEAD~1' });
    expect(unseenChanges.map(({ unit }) => /\b[abc]\b/.exec(unit)[0])).toEqual(['b', 'c']);
  });
});
