import { readdirSync, readFileSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { findProgram, runProgram } from './programs.ts';
import type { Scratch } from './scratch.ts';
import { MAX_FILE_BYTES } from './tree.ts';

const PULL_TIMEOUT_MS = 180_000;

const PROXIES = ['HTTP_PROXY', 'HTTPS_PROXY', 'NO_PROXY'].flatMap((name) => [name, name.toLowerCase()]);
const AUTHORITIES = ['SSL_CERT_FILE', 'SSL_CERT_DIR'];
/** Where `helm registry login` and `docker login` keep their logins, and where Docker's credential helpers are. */
const LOGINS = ['HELM_REGISTRY_CONFIG', 'HELM_CONFIG_HOME', 'XDG_CONFIG_HOME', 'DOCKER_CONFIG', 'HOME', 'PATH'];
const WINDOWS = ['USERPROFILE', 'APPDATA', 'SystemRoot'];

/** Runs `helm pull` in an empty directory, without the user's plugins. Gives the archive, or why there is none. */
export async function pullChart(
  scratch: Scratch,
  args: readonly string[],
  signal?: AbortSignal,
): Promise<Buffer | string> {
  const program = findProgram('helm');
  if (!program) return 'helm is not installed';
  const [cwd, env] = [scratch.write(), environment(scratch.write())];
  const { ok, stderr, exceeded } = await runProgram(program, ['pull', ...args], {
    cwd,
    env,
    signal,
    timeoutMs: PULL_TIMEOUT_MS,
  });
  if (exceeded) return `it took longer than the limit of ${PULL_TIMEOUT_MS / 1000} s`;
  if (!ok) return /^Error: (.+)/m.exec(stderr)?.[1] ?? 'helm ended early';
  const [archive] = readdirSync(cwd).map((name) => join(cwd, name));
  if (!archive) return 'helm saved nothing';
  return statSync(archive).size > MAX_FILE_BYTES ? 'it is larger than the limit of 64 MiB' : readFileSync(archive);
}

const environment = (home: string): NodeJS.ProcessEnv => ({
  ...Object.fromEntries([...PROXIES, ...AUTHORITIES, ...LOGINS, ...WINDOWS].map((name) => [name, process.env[name]])),
  HELM_CACHE_HOME: home,
  HELM_DATA_HOME: home,
  HELM_PLUGINS: join(home, 'plugins'),
  HELM_REPOSITORY_CONFIG: join(home, 'repositories.yaml'),
  KUBECONFIG: join(home, 'kubeconfig'),
  TMPDIR: home,
  TMP: home,
});
