/** The logins that the user already has, from `helm registry login`, `docker login` and `helm repo add`. */
import { readFileSync } from 'node:fs';
import { homedir, tmpdir } from 'node:os';
import { join } from 'node:path';
import type { Field } from '../../model/field.ts';
import { findProgram, runProgram } from '../programs.ts';
import { jsonIn } from './http.ts';
import { failed, type Miss } from './miss.ts';

const HELPER_TIMEOUT_MS = 30_000;
/** Docker files its login to Docker Hub under this name. */
const DOCKER_HUB = 'https://index.docker.io/v1/';
/** In place of a user's name, it says that the secret is an identity token. */
export const TOKEN_USER = '<token>';

export interface Login {
  readonly user: string;
  readonly secret: string;
  /** It is filed under an `http://` address, so the user has let it travel in the clear. */
  readonly isForPlainHttp?: boolean;
}

/** Helm's login for a registry, else Docker's. A `Miss` says why a credential helper gave none. */
export async function registryLogin(host: string, signal: AbortSignal): Promise<Login | Miss | undefined> {
  const { HELM_REGISTRY_CONFIG, DOCKER_CONFIG } = process.env;
  const files = [
    HELM_REGISTRY_CONFIG || join(helmConfigHome(), 'registry', 'config.json'),
    join(DOCKER_CONFIG || join(homedir(), '.docker'), 'config.json'),
  ];
  let trouble: Miss | undefined;
  for (const file of files) {
    const login = await loginIn(jsonIn(textOf(file)), host, signal);
    if (login && 'user' in login) return login;
    trouble ??= login;
  }
  return trouble;
}

/** The text of the file that `helm repo add` writes. */
export const helmRepositoriesText = (): string =>
  textOf(process.env.HELM_REPOSITORY_CONFIG || join(helmConfigHome(), 'repositories.yaml'));

async function loginIn(config: Field, host: string, signal: AbortSignal): Promise<Login | Miss | undefined> {
  const entryIn = (section: string) =>
    config
      .at(section)
      .entries()
      .find(([key]) => hostOf(key) === hostOf(host));
  const helper = entryIn('credHelpers')?.[1].string() ?? config.at('credsStore').string();
  const [key, entry] = entryIn('auths') ?? [];
  const server = key ?? (hostOf(host) === hostOf(DOCKER_HUB) ? DOCKER_HUB : host);
  const helped = helper ? await askHelper(helper, server, signal) : undefined;
  const login = helped && 'user' in helped ? helped : entry && writtenLogin(entry);
  return login ? { ...login, isForPlainHttp: server.startsWith('http://') } : helped;
}

const hostOf = (key: string): string =>
  key
    .toLowerCase()
    .replace(/^https?:\/\/|\/.*/g, '')
    .replace(/^(?:index|registry-1)\.(?=docker\.io$)/, '');

function writtenLogin(entry: Field): Login | undefined {
  const text = (key: string) => entry.at(key).string() ?? '';
  if (text('identitytoken')) return { user: TOKEN_USER, secret: text('identitytoken') };
  const pair = /^([^:]*):(.*)$/s.exec(Buffer.from(text('auth'), 'base64').toString());
  const [user, secret] = pair ? pair.slice(1) : [text('username'), text('password')];
  return user && secret ? { user, secret } : undefined;
}

/** A helper is the user's own program, and reads what it likes of the environment, such as `AWS_PROFILE`. */
async function askHelper(helper: string, server: string, signal: AbortSignal): Promise<Login | Miss | undefined> {
  const name = `docker-credential-${helper}`;
  const program = findProgram(name);
  if (!program) return failed(`${name} is not on PATH`);
  const options = { cwd: tmpdir(), env: process.env, input: server, timeoutMs: HELPER_TIMEOUT_MS, signal };
  const { ok, stdout } = await runProgram(program, ['get'], options);
  if (!ok) return stdout.includes('credentials not found') ? undefined : failed(`${name} failed`);
  const [user, secret] = ['Username', 'Secret'].map((key) => jsonIn(stdout).at(key).string());
  return secret ? { user: user || TOKEN_USER, secret } : undefined;
}

/** Follows Helm's `helmpath.ConfigPath`. */
function helmConfigHome(): string {
  const { HELM_CONFIG_HOME, XDG_CONFIG_HOME, APPDATA } = process.env;
  const usual = join(homedir(), process.platform === 'darwin' ? 'Library/Preferences' : '.config');
  return HELM_CONFIG_HOME || join(XDG_CONFIG_HOME || (process.platform === 'win32' && APPDATA) || usual, 'helm');
}

function textOf(file: string): string {
  try {
    return readFileSync(file, 'utf8');
  } catch {
    return '';
  }
}
