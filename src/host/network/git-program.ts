/** Runs Git against a server that a stranger may have chosen. */

import { readdirSync, statSync } from 'node:fs';
import { devNull } from 'node:os';
import { join } from 'node:path';
import { setTimeout } from 'node:timers/promises';
import { firstLine, gitEnvironment } from '../git.ts';
import { findProgram, runProgram } from '../programs.ts';
import { failed, Miss } from './miss.ts';

export const MAX_SOURCE_BYTES = 2 ** 30;
export const MAX_SOURCE_FILES = 200_000;
export const tooLargeSource = (): Miss => failed('it is larger than the limit of 1 GiB or 200,000 files');

const TIMEOUT_MS = 180_000;
const SIZE_CHECK_MS = 500;
/** Git does not pass `Retry-After` on, so the waits are fixed. */
const RETRY_WAITS_MS = [1000, 4000];
const IS_PASSING = /returned error: (?:429|50[0234])|RPC failed|early EOF|Empty reply|reset by peer|transfer closed/;

const SETTINGS = [
  `core.hooksPath=${devNull}`,
  'core.fsmonitor=false',
  'maintenance.auto=false',
  'gc.auto=0',
  // Objects stay in one pack, whose size is watched.
  'fetch.unpackLimit=1',
  // These would let the server send Git to other hosts.
  'transfer.bundleURI=false',
  'fetch.uriProtocols=',
  // A header that is set for one URL stays. One that is set for all would hand its token to any host.
  'http.extraHeader=',
  'http.lowSpeedLimit=1',
  'http.lowSpeedTime=30',
];

/** A bare repository of our own, in an empty directory. Each command gives its output, or why it failed. */
export class GitProgram {
  readonly #directory: string;
  readonly #signal: AbortSignal;

  constructor(directory: string, signal: AbortSignal) {
    this.#directory = directory;
    this.#signal = signal;
  }

  /** With the user's own configuration, which holds their logins, proxies and certificates. */
  async remote(args: readonly string[], followsRedirects = false): Promise<string | Miss> {
    const { GIT_SSL_CAINFO, GIT_SSL_CAPATH, SSL_CERT_FILE, SSL_CERT_DIR } = process.env;
    const env = { GIT_SSL_CAINFO: GIT_SSL_CAINFO ?? SSL_CERT_FILE, GIT_SSL_CAPATH: GIT_SSL_CAPATH ?? SSL_CERT_DIR };
    const run = () => this.#run(['-c', `http.followRedirects=${followsRedirects && 'initial'}`, ...args], env);
    let answer = await run();
    for (const wait of RETRY_WAITS_MS) {
      if (!(answer instanceof Miss && IS_PASSING.test(answer.cause))) break;
      await setTimeout(wait, undefined, { signal: this.#signal });
      answer = await run();
    }
    return answer;
  }

  /** Without the user's configuration, so that a `.gitattributes` of the download finds no filter to run. */
  local(args: readonly string[]): Promise<string | Miss> {
    return this.#run(args, {
      GIT_CONFIG_GLOBAL: devNull,
      GIT_CONFIG_NOSYSTEM: '1',
      GIT_CONFIG_COUNT: '0',
      GIT_CONFIG_PARAMETERS: undefined,
    });
  }

  async #run(args: readonly string[], variables: NodeJS.ProcessEnv): Promise<string | Miss> {
    const program = findProgram('git');
    if (!program) return failed('git is not installed');
    const env = {
      ...gitEnvironment(),
      GIT_DIR: this.#directory,
      GIT_OBJECT_DIRECTORY: undefined,
      GIT_ALLOW_PROTOCOL: 'http:https',
      // A program that answers prompts would give its password to any host.
      GIT_ASKPASS: '',
      GIT_TERMINAL_PROMPT: '0',
      GCM_INTERACTIVE: 'never',
      ...variables,
    };
    const size = new AbortController();
    const watch = setInterval(() => this.#packBytes() > MAX_SOURCE_BYTES && size.abort(), SIZE_CHECK_MS);
    try {
      const { ok, stdout, stderr, exceeded } = await runProgram(
        program,
        [...SETTINGS.flatMap((setting) => ['-c', setting]), ...args],
        { cwd: this.#directory, env, timeoutMs: TIMEOUT_MS, signal: AbortSignal.any([this.#signal, size.signal]) },
      );
      if (exceeded === 'time') return failed(`it took longer than the limit of ${TIMEOUT_MS / 1000} s`);
      if (exceeded) return tooLargeSource();
      return ok ? stdout : failed(causeIn(stderr));
    } catch (error) {
      if (this.#signal.aborted || !size.signal.aborted) throw error;
      return tooLargeSource();
    } finally {
      clearInterval(watch);
    }
  }

  #packBytes(): number {
    const packs = join(this.#directory, 'objects', 'pack');
    const sizeOf = (name: string) => statSync(join(packs, name), { throwIfNoEntry: false })?.size ?? 0;
    return statSync(packs, { throwIfNoEntry: false })
      ? readdirSync(packs).reduce((sum, name) => sum + sizeOf(name), 0)
      : 0;
  }
}

/** Git's first complaint, without the URL, which may hold a login. */
function causeIn(stderr: string): string {
  const line = firstLine(/^(?:fatal|error): .*/m.exec(stderr)?.[0] ?? '');
  if (/could not read (?:Username|Password)|Authentication failed/.test(line)) return 'the server wants a login';
  return line.replace(/^unable to access '.*?': /, '').replace(/ '\w+:\/\/.*?'/g, '') || 'git ended early';
}
