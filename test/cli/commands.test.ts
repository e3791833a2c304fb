import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, it } from 'vitest';
import { parseAllDocuments } from 'yaml';
import manifest from '../../package.json' with { type: 'json' };
import { ruleIds } from '../../scripts/lib/pages.mjs';
import { runBuilt } from '../support/built.ts';
import { ROOT } from '../support/fixture.ts';
import { makeDirectory, makeRepository } from '../support/repository.ts';
import { synclint } from '../support/run.ts';
import { application, fluxApp, job, kustomization } from '../support/samples.ts';

describe('exit status', () => {
  it.each([
    [[], 1],
    [['--fail-on', 'error'], 0],
    [['--fail-on', 'never'], 0],
    [['--rule', 'flux/job-ttl=note', '--rule', 'flux/job-without-force=off'], 0],
    [['--rule', 'flux/job-ttl=note', '--rule', 'flux/job-without-force=off', '--fail-on', 'note'], 1],
    [['--fail-on', 'error', '--strict'], 0],
  ])('of one warning with %j is %i', async (args, status) => {
    expect((await synclint(makeRepository(fluxApp()), args)).status).toBe(status);
  });

  it('is 1 for a gap with --strict, which then lists it', async () => {
    const cwd = makeRepository({ 'app.yaml': application({ repoURL: 'https://github.com/acme/other' }) });
    expect(await synclint(cwd)).toMatchObject({
      status: 0,
      stdout: expect.stringContaining('1 gap (something that could not be seen); list with --verbose'),
    });
    expect(await synclint(cwd, ['--strict'])).toMatchObject({
      status: 1,
      stdout: expect.stringMatching(/^gap: .*acme\/other/m),
    });
  });

  it.each([
    [['missing'], 'missing: no such file or directory'],
    [['--fromat', 'json'], "unknown option '--fromat' (Did you mean --format?)"],
    [['--format', 'sarf'], 'unknown format "sarf"; did you mean "sarif"?'],
    [['--format', 'json', '--format', 'text'], 'two formats cannot both go to standard output'],
    [['--format', 'json=app'], 'app: illegal operation on a directory'],
    [['--fail-on', 'all'], 'Allowed choices are error, warning, note, never'],
    [['--deployer', 'kubectl'], 'Allowed choices are flux, argo, helm'],
    [['--flux-version', 'new'], 'Give a version such as 2.7.5'],
    [['--rule', 'job-without-force=off'], 'did you mean "flux/job-without-force"?'],
    [['--rule', 'flux/job-ttl=loud'], 'the level must be error, warning, note or off'],
    [['--values', 'none.yaml'], 'none.yaml: no such file or directory'],
    [['--config', 'none.yaml'], 'none.yaml: no such file or directory'],
    [['--set', 'a'], '--set takes KEY=VALUE'],
    [['--source', 'https://example.com/a'], '--source takes URL=PATH'],
    [['--new-only'], '--new-only needs --base'],
    [['--base', 'nowhere'], 'nowhere'],
    [['render', 'ap'], 'unknown unit "ap"; did you mean "app"?'],
    [['graph', '--format', 'sarif'], 'unknown format "sarif"'],
  ])('is 2 for %j, with one line', async (args, message) => {
    const { status, stderr } = await synclint(makeRepository(fluxApp()), args);
    expect([status, stderr]).toEqual([2, expect.stringMatching(/^synclint: .*\n$/)]);
    expect(stderr).toContain(message);
  });
});

it('prints text and writes other formats in one run, the same each time', () => {
  const cwd = makeRepository(fluxApp());
  const run = () => {
    const { stdout } = runBuilt(cwd, ['--color', '--format', 'sarif=out/a.sarif', '--format', 'text=out/a.txt']);
    return [stdout, ...['out/a.sarif', 'out/a.txt'].map((file) => readFileSync(join(cwd, file), 'utf8'))];
  };
  const first = run();
  expect(first).toEqual([
    expect.stringContaining('\u001b['),
    expect.stringContaining('"ruleId": "flux/job-ttl"'),
    expect.stringMatching(/^warning\[/),
  ]);
  expect(run()).toEqual(first);
});

it.each([
  ['a terminal', [], { columns: 80 }, true],
  ['a pipe', [], {}, false],
  ['NO_COLOR', [], { columns: 80, env: { NO_COLOR: '1' } }, false],
  ['--no-color', ['--no-color'], { columns: 80 }, false],
  ['--color over NO_COLOR', ['--color'], { env: { NO_COLOR: '1' } }, true],
])('decides on colour for %s', async (_, args, terminal, isColoured) => {
  const { stdout } = await synclint(makeRepository(fluxApp()), args, terminal);
  expect(stdout.includes('\u001b[')).toBe(isColoured);
});

it('lints standard input alone, whatever the directory holds', () => {
  const { status, stdout } = runBuilt(makeRepository(fluxApp()), ['-', '--format', 'json'], { input: job() });
  expect([status, JSON.parse(stdout).findings]).toMatchObject([
    1,
    [{ rule: 'k8s/job-ttl', location: { file: '-', line: 7 } }],
  ]);
});

it('prints its version', () => {
  expect(runBuilt(ROOT, ['--version'])).toMatchObject({ status: 0, stdout: `${manifest.version}\n` });
});

it('lists and explains rules', () => {
  const cwd = makeDirectory();
  expect(runBuilt(cwd, ['rules']).stdout.match(/^\S+/gm)).toEqual(ruleIds(ROOT));
  expect(runBuilt(cwd, ['explain', 'k8s/job-ttl']).stdout).toMatch(
    /^warning\[k8s\/job-ttl\]\n.*Wrong\n.* {6}ttlSecondsAfterFinished: 60\n.*Right/s,
  );
  const withTable = runBuilt(cwd, ['explain', 'k8s/job-invalid']).stdout;
  expect(withTable).toMatch(/^place:\n- `restartPolicy`\n {2}refused: Missing/m);
  expect(withTable).not.toMatch(/^\|/m);
  expect(runBuilt(cwd, ['explain', 'flux/api-version']).stdout).toContain('entry point (docs/glossary.md)');
  expect(runBuilt(cwd, ['explain', 'k8s/job-tll'])).toMatchObject({
    status: 2,
    stderr: expect.stringContaining('did you mean "k8s/job-ttl"'),
  });
});

describe('render', () => {
  const files = fluxApp({
    'clusters/prod/web.yaml': kustomization({ name: 'web', path: './site', spec: '  targetNamespace: web\n' }),
    'site/job.yaml': job({ name: 'build' }),
  });

  it.each([
    [[], ['default/migrate', 'web/build']],
    [['web'], ['web/build']],
    [['Kustomization/flux-system/web'], ['web/build']],
    [['site'], ['web/build']],
  ])('%j prints the objects as they are applied', async (args, expected) => {
    const { status, stdout } = await synclint(makeRepository(files), ['render', ...args]);
    const names = parseAllDocuments(stdout)
      .map((document) => document.toJS().metadata)
      .map(({ namespace, name }) => `${namespace}/${name}`);
    expect([status, names]).toEqual([0, expected]);
  });

  it('fails when a unit does not build', async () => {
    const result = await synclint(makeRepository({ ...files, 'site/job.yaml': 'a: [' }), ['render']);
    expect(result).toMatchObject({
      status: 1,
      stdout: expect.stringContaining('migrate'),
      stderr: expect.stringContaining('web does not build'),
    });
  });
});

it.each(['text', 'mermaid', 'json'])('draws the graph as %s', async (format) => {
  const { status, stdout } = await synclint(makeRepository(fluxApp()), ['graph', '--format', format]);
  expect([status, stdout]).toEqual([0, expect.stringContaining('flux-system/app')]);
});
