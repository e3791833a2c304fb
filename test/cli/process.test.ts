import { execFileSync, spawn } from 'node:child_process';
import { once } from 'node:events';
import { chmodSync, readdirSync, readFileSync, statSync } from 'node:fs';
import { delimiter, join } from 'node:path';
import { text } from 'node:stream/consumers';
import { describe, expect, it, vi } from 'vitest';
import { CLI } from '../support/built.ts';
import { makeDirectory } from '../support/repository.ts';
import { chart, fluxApp, job } from '../support/samples.ts';
import { PROGRAM_TIMEOUT } from '../support/tools.ts';

const CHART = chart('app', { 'templates/job.yaml': job() });

function start(cwd, env = {}, args = []) {
  const child = spawn(process.execPath, [CLI, ...args], {
    cwd,
    env: { ...process.env, ...env },
    timeout: PROGRAM_TIMEOUT,
  });
  const outcome = async () => {
    const [[status, signal], stdout, stderr] = await Promise.all([
      once(child, 'close'),
      text(child.stdout),
      text(child.stderr),
    ]);
    return { status, signal, stdout, stderr };
  };
  return { child, outcome };
}

describe.skipIf(process.platform === 'win32')('an interrupted run (needs POSIX signals)', () => {
  it.each(['SIGINT', 'SIGTERM'])('leaves no child and no temporary folder after %s', async (signal) => {
    const [cache, temporary, notes] = [makeDirectory(), makeDirectory(), makeDirectory()];
    const script = `#!/bin/sh\n[ "$1" = version ] && echo v4.0.0 && exit\necho $$ >${notes}/pid\nexec sleep 60\n`;
    const helm = join(makeDirectory({ helm: script }), 'helm');
    chmodSync(helm, 0o755);
    const env = {
      PATH: [join(helm, '..'), process.env.PATH].join(delimiter),
      TMPDIR: temporary,
      SYNCLINT_CACHE_DIR: cache,
    };
    const { child, outcome } = start(makeDirectory(CHART), env, ['--renderer', 'helm']);
    const patience = { timeout: 30_000 };
    const pid = await vi.waitFor(() => Number(/\d+(?=\n)/.exec(readFileSync(join(notes, 'pid'), 'utf8'))[0]), patience);
    expect(readdirSync(temporary)).toHaveLength(1);
    child.kill(signal);
    expect(await outcome()).toMatchObject({ signal, stdout: '', stderr: '' });
    expect(readdirSync(temporary)).toEqual([]);
    await vi.waitFor(() => expect(isRunning(pid)).toBe(false), patience);
  });
});

/** In a container, nothing may collect a process that has ended. */
function isRunning(pid) {
  try {
    process.kill(pid, 0);
    return process.platform !== 'linux' || !readFileSync(`/proc/${pid}/stat`, 'utf8').includes(') Z');
  } catch {
    return false;
  }
}

it('keeps its verdict and says nothing when its reader has left', async () => {
  const { child } = start(makeDirectory(fluxApp()), {}, ['--format', 'sarif']);
  child.stdout.destroy();
  const [[status], stderr] = await Promise.all([once(child, 'close'), text(child.stderr)]);
  expect({ status, stderr }).toEqual({ status: 1, stderr: '' });
});

describe('the cache', () => {
  // A large file of CRDs is kept once it is parsed.
  const crd = `kind: CustomResourceDefinition\napiVersion: apiextensions.k8s.io/v1\n# ${'x'.repeat(40_000)}\n`;
  const files = { ...CHART, 'app/crds/a.yaml': crd };
  const found = { status: 1, stdout: expect.stringContaining('helm/job-ttl'), stderr: '' };

  it('is shared by runs at once, and only the user can read it', async () => {
    const [cwd, cache] = [makeDirectory(files), join(makeDirectory(), 'cache')];
    const run = () => start(cwd, { SYNCLINT_CACHE_DIR: cache }).outcome();
    const outcomes = [...(await Promise.all([run(), run(), run()])), await run()];
    expect(outcomes[0]).toMatchObject(found);
    expect(outcomes).toEqual(Array(4).fill(outcomes[0]));
    const entries = ['.', ...readdirSync(cache, { recursive: true })];
    expect(entries.length).toBeGreaterThan(2);
    expect(
      entries.filter((entry) => entry.includes('.synclint-') || statSync(join(cache, entry)).mode & 0o077),
    ).toEqual([]);
  });

  // Root may write to any directory, but nobody can make a directory where a file is.
  it.each(['.', 'file'])('may be unwritable: %s', async (name) => {
    const cache = makeDirectory({ file: '' });
    chmodSync(cache, 0o500);
    const outcome = await start(makeDirectory(files), { SYNCLINT_CACHE_DIR: join(cache, name) }).outcome();
    chmodSync(cache, 0o700);
    expect(outcome).toMatchObject(found);
  });
});

// A subclass of String, in our code or a library's, makes js-yaml take twice as long.
it('leaves the methods of strings quick to look up', () => {
  const probe = "process.on('exit', () => console.log('quick:', %HasFastProperties(String.prototype)));";
  const cwd = makeDirectory({ ...CHART, 'probe.cjs': probe });
  const args = ['--allow-natives-syntax', '--require', './probe.cjs', CLI, 'render'];
  expect(execFileSync(process.execPath, args, { cwd, encoding: 'utf8' })).toMatch(/kind: Job[\s\S]*quick: true/);
});
