import { spawnSync } from 'node:child_process';
import { join } from 'node:path';
import { ROOT } from './fixture.ts';
import { PROGRAM_TIMEOUT } from './tools.ts';

export const CLI = join(ROOT, 'dist/cli.js');

/** Runs the built command in a process of its own. */
export function runBuilt(cwd, args = [], { env = {}, input = '', nodeOptions = [], cli = CLI } = {}) {
  const environment = { ...process.env, FORCE_COLOR: '', NO_COLOR: '', ...env };
  return spawnSync(process.execPath, [...nodeOptions, cli, ...args], {
    cwd,
    env: environment,
    input,
    encoding: 'utf8',
    timeout: PROGRAM_TIMEOUT,
    maxBuffer: 2 ** 28,
  });
}
