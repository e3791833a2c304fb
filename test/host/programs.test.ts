import { existsSync, readFileSync } from 'node:fs';
import { availableParallelism } from 'node:os';
import { join } from 'node:path';
import { expect, it } from 'vitest';
import { runProgram } from '../../src/host/programs.ts';
import { MAX_FILE_BYTES } from '../../src/host/tree.ts';
import { makeDirectory } from '../support/repository.ts';

const node = (script, more = {}) => runProgram(process.execPath, ['-e', script], { cwd: '.', env: {}, ...more });

const STUBBORN = `process.on('SIGTERM', () => {}); fs.writeFileSync('pid', String(process.pid)); setInterval(() => {}, 1000)`;

it('gives the output and the status', async () => {
  expect(await node('process.stdin.pipe(process.stdout)', { input: 'é' })).toEqual({
    ok: true,
    stdout: 'é',
    stderr: '',
  });
  expect(await node('console.log(1); console.error(2); process.exitCode = 3')).toEqual({
    ok: false,
    stdout: '1\n',
    stderr: '2\n',
  });
});

it('judges a program that does not read its input by its status', async () => {
  expect(await node('0', { input: Buffer.alloc(1 << 20) })).toMatchObject({ ok: true });
});

it('says why a program could not start', async () => {
  const missing = await runProgram(join(makeDirectory({}), 'absent'), [], { cwd: '.', env: {} });
  expect(missing).toEqual({ ok: false, stdout: '', stderr: expect.stringContaining('ENOENT') });
  expect(await node('\0')).toMatchObject({ ok: false, stderr: expect.stringContaining('null bytes') });
});

it('ends a program that passes a limit', async () => {
  expect(await node(STUBBORN, { cwd: makeDirectory({}), timeoutMs: 200 })).toMatchObject({ exceeded: 'time' });
  expect(await node(`process.stdout.write('x'.repeat(${MAX_FILE_BYTES + 1}))`)).toMatchObject({ exceeded: 'output' });
});

it('on an abort kills the programs that run, and starts none of those that wait', async () => {
  const controller = new AbortController();
  const directories = Array.from({ length: availableParallelism() + 1 }, () => makeDirectory({}));
  const runs = Promise.allSettled(directories.map((cwd) => node(STUBBORN, { cwd, signal: controller.signal })));
  const [waiting, ...started] = directories.map((directory) => join(directory, 'pid')).reverse();
  const pids = () => started.map((file) => Number(readFileSync(file, 'utf8')));
  await expect.poll(() => pids().every(Boolean), { timeout: 20_000 }).toBe(true);

  const reason = new Error('no longer needed');
  controller.abort(reason);
  expect(await runs).toEqual(directories.map(() => ({ status: 'rejected', reason })));
  expect(existsSync(waiting)).toBe(false);
  await expect.poll(() => pids().filter(isAlive), { timeout: 20_000 }).toEqual([]);
});

function isAlive(pid) {
  try {
    return process.kill(pid, 0);
  } catch {
    return false;
  }
}
