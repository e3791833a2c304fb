import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, it } from 'vitest';
import { makeDirectory, makeRepository } from '../support/repository.ts';
import { synclint } from '../support/run.ts';
import { application, fluxApp, job } from '../support/samples.ts';

const TYPO = job({ name: 'seed', spec: '  backoffLimit: many\n' });
const ONLY = ['--rule', 'flux/job-without-force=off'];
/** One error and one warning. */
const mixed = () => makeRepository(fluxApp({ 'app/seed.yaml': TYPO }));
const withGap = () => makeRepository({ 'app.yaml': application({ repoURL: 'https://github.com/acme/other' }) });

describe('--quiet', () => {
  it.each([
    [[], 1, ['error', 'warning']],
    [['--fail-on', 'error'], 1, ['error']],
    [['--fail-on', 'never'], 0, ['error']],
    [['--rule', 'k8s/*=off', '--fail-on', 'error'], 0, []],
    [['--rule', '*=note', ...ONLY], 0, []],
    [['--rule', 'k8s/*=off', '--rule', 'flux/job-ttl=note', '--fail-on', 'note'], 1, ['note']],
  ])('with %j exits with %i and lists %j', async (args, status, listed) => {
    const result = await synclint(mixed(), ['--quiet', ...ONLY, ...args]);
    expect(result).toMatchObject({ status, stderr: '' });
    expect((result.stdout.match(/^\w+(?=\[)/gm) ?? []).sort()).toEqual(listed);
    expect(result.stdout).not.toMatch(listed.length ? /Units:/ : /^./s);
  });

  it.each([[[]], [['--format', 'line']], [['--statistics']]])('with %j shows a gap only if it fails', async (args) => {
    const cwd = withGap();
    expect(await synclint(cwd, ['-q', ...args])).toEqual({ status: 0, stdout: '', stderr: '' });
    expect(await synclint(cwd, ['-q', '--strict', ...args])).toMatchObject({
      status: 1,
      stdout: expect.stringContaining('gap'),
    });
  });

  it('leaves files, and formats for programs, complete', async () => {
    const cwd = makeRepository(fluxApp());
    const { stdout } = await synclint(cwd, ['-q', '--fail-on=error', '--format=json', '--format=text=all.txt']);
    expect(JSON.parse(stdout).findings).toHaveLength(1);
    expect(readFileSync(join(cwd, 'all.txt'), 'utf8')).toMatch(/^warning.*Units:/s);
  });

  it('says why a run with --diff fails', async () => {
    expect(await synclint(makeRepository(fluxApp()), ['-q', '--diff'])).toMatchObject({
      status: 1,
      stderr: expect.stringContaining('1 warning'),
    });
  });
});

describe('--statistics', () => {
  const files = fluxApp({ 'app/seed.yaml': TYPO, 'app/warm.yaml': job({ name: 'warm' }) });

  it('counts by rule, the commonest first, and fails as the run does', async () => {
    const { status, stdout } = await synclint(makeRepository(files), ['--statistics', ...ONLY]);
    expect([status, stdout]).toEqual([
      1,
      expect.stringMatching(/^2 {2}warning {2}flux\/job-ttl\n1 {2}error {4}k8s\/schema.*\n\n1 error and 2 warnings/),
    ]);
  });

  it('counts in JSON too', async () => {
    const { stdout } = await synclint(makeRepository(files), ['--statistics', '--format=json', ...ONLY]);
    expect(JSON.parse(stdout)[0]).toEqual({ rule: 'flux/job-ttl', level: 'warning', count: 2, fixable: 0 });
  });
});

describe('--format line', () => {
  const lineIn = async (cwd, args = [], terminal = {}) =>
    (await synclint(cwd, ['--format=line', ...args], terminal)).stdout;

  it('gives paths from the working directory', async () => {
    const cwd = makeRepository(fluxApp());
    expect(await lineIn(cwd)).toMatch(/^app\/job.yaml:7:28: warning: .+ \[flux\/job-ttl\]\n$/);
    expect(await lineIn(join(cwd, 'app'))).toMatch(/^job.yaml:7:28: /);
    expect(await lineIn(join(cwd, 'clusters'), ['..'])).toMatch(/^\.\.\/app\/job.yaml:7:28: /);
    const elsewhere = makeDirectory();
    expect(join(elsewhere, (await lineIn(elsewhere, [cwd])).split(':')[0])).toBe(join(cwd, 'app/job.yaml'));
    expect(await lineIn(join(cwd, 'app'), ['-'], { stdin: TYPO })).toMatch(/^-:7:17: /);
  });

  it('keeps a message on one line, in a shape that Vim does not take for another file', async () => {
    const rule =
      'id: acme/a\nmatch: {kind: Job}\ncel: "false"\nmessage: "see \\"other.yaml\\" line 3: it is\\nwrong"\n';
    const cwd = makeRepository(fluxApp({ '.synclint.yaml': 'customRules: [rule.yaml]', 'rule.yaml': rule }));
    expect(await lineIn(cwd)).toContain(": warning: see 'other.yaml' line 3: it is wrong [acme/a]\n");
  });

  it('gives the line of a gap that fails, and says on standard error what the baseline hid', async () => {
    expect(await lineIn(withGap(), ['--strict'])).toMatch(/^app.yaml:\d\d?:1: error: .*acme\/other.* \[gap\]\n$/);
    const cwd = makeRepository(fluxApp());
    await synclint(cwd, ['--update-baseline']);
    expect(await synclint(cwd, ['--format=line'])).toEqual({
      status: 0,
      stdout: '',
      stderr: expect.stringContaining('baseline'),
    });
  });
});
