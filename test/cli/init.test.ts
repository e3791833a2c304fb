import { existsSync, readdirSync, readFileSync, statSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, it } from 'vitest';
import { parse } from 'yaml';
import { builtSource } from '../../scripts/lib/built-source.mjs';
import { commitAll, git, makeDirectory, makeRepository } from '../support/repository.ts';
import { synclint } from '../support/run.ts';
import { chart, fluxApp, job } from '../support/samples.ts';

const HOOKS = '.pre-commit-config.yaml';
const WORKFLOW = '.github/workflows/synclint.yaml';
const PIPELINE = '.gitlab-ci.yml';
const FROM = ['--from', 'tools/synclint@v1'];

const read = (cwd, file) => readFileSync(join(cwd, file), 'utf8');
const changesIn = (cwd) => git(cwd, 'status', '--porcelain', '-uall').trimEnd().split('\n').filter(Boolean);

async function init(files, args = FROM, origin = undefined) {
  const cwd = makeRepository(files);
  if (origin) git(cwd, 'remote', 'set-url', 'origin', origin);
  const { status, stdout, stderr } = await synclint(cwd, ['init', ...args]);
  expect(status, stderr).toBe(0);
  return { cwd, stdout };
}

it('sets up the whole repository from a subdirectory, after which a lint passes and init has nothing to do', async () => {
  const cwd = makeRepository(fluxApp());
  const { stdout } = await synclint(join(cwd, 'app'), ['init', ...FROM], { columns: 80 });
  expect(stdout).toMatch(
    /Flux +1 Kustomization\n +Clusters +1 for Flux \(clusters\/prod\)\n +Versions +Flux [\d.]+ \(assumed/,
  );
  expect(stdout).toMatch(/Findings +1 warning \(flux\/job-ttl\)/);
  expect(stdout).not.toMatch(/\b(units?|gaps?|open input)\b|.{81}/);
  expect(changesIn(cwd)).toEqual([WORKFLOW, HOOKS, '.synclint-baseline.json', '.synclint.yaml'].map((f) => `?? ${f}`));
  expect(parse(read(cwd, HOOKS)).repos).toEqual([
    {
      repo: 'https://github.com/tools/synclint',
      rev: 'v1',
      hooks: [{ id: 'synclint', args: ['--base', 'HEAD', '--new-only'] }],
    },
  ]);
  expect(read(cwd, WORKFLOW)).toContain('uses: tools/synclint@v1\n');
  expect((await synclint(cwd)).status).toBe(0);

  commitAll(cwd);
  expect((await synclint(cwd, ['init'])).stdout).toContain('Nothing was changed.');
  expect(changesIn(cwd)).toEqual([]);
});

it('writes a configuration whose hints work once they are switched on', async () => {
  const { cwd } = await init(fluxApp());
  const config = read(cwd, '.synclint.yaml').replace(/^# (?=[a-z]+:| {2})/gm, '');
  expect(Object.keys(parse(config))).toEqual(['failOn', 'versions', 'exclude', 'rules']);
  expect((await synclint(makeRepository(fluxApp({ '.synclint.yaml': config })))).status).toBe(1);
});

it('names charts, Applications, given versions and what needs downloads', async () => {
  const { stdout } = await init({
    ...chart('charts/web', { 'templates/NOTES.txt': '' }),
    '.synclint.yml': 'versions: {argo: 3.1}\n',
    'app.yaml': `apiVersion: argoproj.io/v1alpha1
kind: Application
metadata: {name: shop, namespace: argocd}
spec:
  project: default
  destination: {server: 'https://kubernetes.default.svc', namespace: default}
  source: {repoURL: 'https://charts.example.test', chart: shop, targetRevision: 1.0.0}
`,
  });
  for (const fact of [
    '1 Application',
    '1 for Argo CD (in-cluster)',
    '1 here (charts/web); 1 use of a remote chart',
    'Argo CD 3.1 (from the configuration)',
    '1 of the 2 cannot be checked without downloads',
    'Kept .synclint.yml',
  ])
    expect(stdout).toContain(fact);
});

it('refuses to run outside Git, or with a broken configuration, and writes nothing', async () => {
  const outside = makeDirectory();
  expect(await synclint(outside, ['init'])).toMatchObject({ status: 2, stderr: expect.stringContaining('git init') });
  const cwd = makeRepository({ '.synclint.yaml': 'rulez: {}\n' });
  expect(await synclint(cwd, ['init'])).toMatchObject({ status: 2, stderr: expect.stringContaining('.synclint.yaml') });
  expect([readdirSync(outside), changesIn(cwd)]).toEqual([[], []]);
});

it.each([
  ['nothing is found', { 'app/job.yaml': job({ spec: '' }), '.synclint.yaml': 'rules: {flux/*: off}\n' }],
  ['baselines are off', { '.synclint.yaml': 'baseline: false\n' }],
  ['there is one', { '.synclint-baseline.json': '{"version": 1, "findings": []}' }],
  ['another is named', { '.synclint.yaml': 'baseline: old.json\n', 'old.json': '{"version": 1, "findings": []}' }],
])('writes no baseline if %s', async (_, files) => {
  expect(changesIn((await init(fluxApp(files))).cwd).filter((line) => line.endsWith('.json'))).toEqual([]);
});

it('never writes through a symbolic link', async () => {
  const [cwd, outside] = [makeRepository(fluxApp()), makeDirectory({ hooks: 'repos:\n' })];
  symlinkSync(join(outside, 'hooks'), join(cwd, HOOKS));
  symlinkSync(outside, join(cwd, '.github'));
  symlinkSync('missing.yaml', join(cwd, '.synclint.yaml'));
  symlinkSync('missing.json', join(cwd, '.synclint-baseline.json'));
  commitAll(cwd);
  const { stdout } = await synclint(cwd, ['init', ...FROM]);
  expect(stdout).toContain(`Did not change ${WORKFLOW}: .github is a symbolic link.`);
  expect(stdout).toContain(`For ${HOOKS}, to its list "repos":\n\n- repo: https://github.com/tools/synclint\n`);
  expect([changesIn(cwd), readdirSync(outside), read(outside, 'hooks')]).toEqual([[], ['hooks'], 'repos:\n']);
});

describe('an existing pre-commit configuration', () => {
  const OTHER = '- repo: meta\n  hooks:\n  - id: identity\n';

  it.each([
    ['a plain list', `repos:\n${OTHER}`, ''],
    ['no last line end', `repos:\n${OTHER.trimEnd()}`, ''],
    ['an indented list', `---\nrepos: # all\n${OTHER.replace(/^(?=.)/gm, '    ')}`, '...\n'],
    ['keys after the list', `repos:\n${OTHER}`, '\n# synclint, one day\nexclude: .synclint-baseline.json\n'],
    ['a mark and CRLF', `\ufeffrepos:\n${OTHER}`.replaceAll('\n', '\r\n'), 'fail_fast: true\r\n'],
    ['an empty list', 'repos:\n', 'fail_fast: true\n'],
    ['only a comment', '# café\n', ''],
  ])('keeps every byte, with %s', async (_, before, after) => {
    const { cwd } = await init(fluxApp({ [HOOKS]: before + after }));
    const text = read(cwd, HOOKS);
    expect([text.startsWith(before), text.endsWith(after)]).toEqual([true, true]);
    expect(parse(text).repos.at(-1).hooks[0].id).toBe('synclint');
    expect(new Set(text.match(/\r?\n/g)).size).toBe(1);
  });

  it.each([
    ['a flow list', 'repos: [{repo: meta, hooks: [{id: identity}]}]\n'],
    ['broken YAML', 'repos: [\n'],
    ['a list at the top', OTHER],
    ['a last string that would change', `repos:\n${OTHER}    files: |\n      a\n      # b\n`],
    ['UTF-16', Buffer.from(`\ufeffrepos:\n${OTHER}`, 'utf16le')],
  ])('is left alone, and the hook is printed, with %s', async (_, text) => {
    const { cwd, stdout } = await init(fluxApp({ [HOOKS]: text }));
    expect(changesIn(cwd).join()).not.toContain(HOOKS);
    expect(stdout).toContain('    - id: synclint\n');
  });
});

describe('CI', () => {
  const GITLAB = 'git@gitlab.com:acme/fleet.git';
  const BUILD = 'build:\n  script: [!reference [.setup, script]]\n  rules: [if: $CI_MERGE_REQUEST_IID]\n';

  it('is a job in a stage that the pipeline has, on GitLab', async () => {
    const before = `stages: [.pre, check, deploy]\n${BUILD}`;
    const { cwd } = await init(fluxApp({ [PIPELINE]: before }), FROM, GITLAB);
    expect(read(cwd, PIPELINE)).toContain(`${before}\nsynclint:\n  stage: check\n`);
    expect(read(cwd, PIPELINE)).toContain('"git+https://github.com/tools/synclint#v1"');
    expect(existsSync(join(cwd, '.github'))).toBe(false);
  });

  it.each([
    ['may set other stages', `include: ci/base.yml\n${BUILD}`],
    ['no merge request pipelines', 'build:\n  script: [make]\n'],
  ])('is only printed for a pipeline that says "%s"', async (reason, text) => {
    const { cwd, stdout } = await init(fluxApp({ [PIPELINE]: text }), FROM, 'https://git.acme.test/acme/fleet');
    expect(read(cwd, PIPELINE)).toBe(text);
    expect(stdout).toContain(reason);
    expect(stdout).toContain('\nsynclint:\n  stage: test\n');
  });

  it('is left to a workflow that already runs synclint, and never replaces another', async () => {
    const running = await init(fluxApp({ '.github/workflows/ci.yml': 'jobs: {a: {steps: [run: synclint]}}\n' }));
    expect(existsSync(join(running.cwd, WORKFLOW))).toBe(false);
    const other = await init(fluxApp({ [WORKFLOW]: 'name: other\n' }));
    expect([read(other.cwd, WORKFLOW), other.stdout]).toEqual([
      'name: other\n',
      expect.stringContaining('merge_group'),
    ]);
  });

  it('is explained on another server, unless --ci chooses', async () => {
    const origin = 'https://me:hunter2@git.acme.test/acme/fleet';
    const { cwd, stdout } = await init(fluxApp(), FROM, origin);
    expect(stdout).toContain('If git.acme.test is a GitHub or a GitLab');
    expect(stdout).not.toContain('hunter2');
    await synclint(cwd, ['init', '--ci', 'gitlab']);
    expect(statSync(join(cwd, PIPELINE)).isFile()).toBe(true);
  });
});

describe("synclint's own address", () => {
  it('is asked for where it is not known, and the hook runs the installed command', async () => {
    const { cwd, stdout } = await init(fluxApp(), []);
    expect(parse(read(cwd, HOOKS)).repos).toMatchObject([{ repo: 'local', hooks: [{ entry: 'synclint' }] }]);
    expect(stdout).toContain(`In ${WORKFLOW}, replace <OWNER>/synclint@<REF>`);
  });

  it('loses its credentials, and serves a workflow only from GitHub', async () => {
    const { cwd, stdout } = await init(fluxApp(), ['--from', 'https://me:hunter2@git.acme.test/a/synclint.git@1.0']);
    expect(parse(read(cwd, HOOKS)).repos).toMatchObject([{ repo: 'https://git.acme.test/a/synclint', rev: '1.0' }]);
    expect(stdout).toContain('replace <OWNER>/synclint@<REF>');
    const refused = await synclint(cwd, ['init', '--from', 'https://hunter2@github.com/a/synclint']);
    expect(refused).toMatchObject({ status: 2, stderr: expect.not.stringContaining('hunter2') });
  });

  it.each([
    ['https://x:hunter2@github.com/tools/synclint.git?token=hunter2', 'https://github.com/tools/synclint'],
    ['git@github.com:tools/synclint.git', 'https://github.com/tools/synclint'],
    ['ssh://git@git.acme.test:2222/a/b/synclint', 'https://git.acme.test/a/b/synclint'],
    ['work:tools/synclint', undefined],
    ['/srv/synclint', undefined],
  ])('is noted by a build in a clone of %s, once the commit is pushed', async (address, url) => {
    const clone = makeRepository({ a: '' });
    git(clone, 'remote', 'set-url', 'origin', address);
    expect(await builtSource(clone)).toBeUndefined();
    git(clone, 'update-ref', 'refs/remotes/origin/main', 'HEAD');
    const source = await builtSource(clone);
    expect(source?.url).toBe(url);
    expect(JSON.stringify({ source })).not.toContain('hunter2');
  });
});
