import { statSync } from 'node:fs';
import { join } from 'node:path';
import { type Cache, digest } from './cache.ts';
import { findProgram, type Outcome, runProgram } from './programs.ts';
import type { Scratch } from './scratch.ts';

export interface Helm {
  readonly version: string;
  run(args: readonly string[], directory: string, input: string, signal: AbortSignal): Promise<Outcome>;
}

/** The Helm 3 or 4 on `PATH`, cut off from the user's cluster, plugins and settings. If there is none, it says why. */
export async function findHelm(cache: Cache, scratch: Scratch): Promise<Helm | string> {
  const program = findProgram('helm');
  if (!program) return 'helm is not installed';
  const home = scratch.tryWrite();
  if (!home) return 'helm needs a temporary directory, and none can be made';
  const run = (args: readonly string[], directory = home, input?: string, signal?: AbortSignal) =>
    runProgram(program, args, { cwd: directory, env: environment(home), input, signal });
  const { size, mtimeMs, ctimeMs } = statSync(program);
  const key = digest(['helm version', program, `${size} ${mtimeMs} ${ctimeMs}`]);
  const known = cache.get(key)?.toString();
  if (known) return { version: known, run };
  const { ok, stdout } = await run(['version', '--short']);
  const version = stdout.trim();
  if (!ok || !/^v?(?:[3-9]|\d\d)\./.test(version)) return 'the helm on PATH does not run as Helm 3 or 4';
  cache.set(key, version);
  return { version, run };
}

const environment = (home: string): NodeJS.ProcessEnv => ({
  HOME: home,
  USERPROFILE: home,
  KUBECONFIG: join(home, 'kubeconfig'),
  HELM_PLUGINS: join(home, 'plugins'),
  TZ: 'UTC',
  // Helm exits within moments, so it is faster if Go collects garbage less often.
  GOGC: '400',
});
