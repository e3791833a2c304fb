import { execFile, spawnSync } from 'node:child_process';
import { existsSync, readFileSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { ROOT } from './fixture.ts';
import { commitAll, git, makeDirectory } from './repository.ts';

/** An install builds synclint from nothing. */
export const INSTALL_TIMEOUT = 600_000;

export const projectFile = (file) => readFileSync(join(ROOT, file), 'utf8');

/** The fenced blocks of a page in one language. */
export const snippets = (file, language) =>
  [...projectFile(file).matchAll(/^```(\w*)\n(.*?)^```/gms)]
    .filter((block) => block[1] === language)
    .map((block) => block[2]);

export const snippetWith = (file, language, text) => snippets(file, language).find((snippet) => snippet.includes(text));

/** The project as a new clone has it: committed on `main`, with nothing installed or built. */
export function freshClone() {
  const files = git(ROOT, 'ls-files', '-z', '--cached', '--others', '--exclude-standard')
    .split('\0')
    .filter((file) => existsSync(join(ROOT, file)) && statSync(join(ROOT, file)).isFile());
  const directory = makeDirectory(new Map(files.map((file) => [file, readFileSync(join(ROOT, file))])));
  git(directory, 'init', '-q', '-b', 'main');
  commitAll(directory);
  return directory;
}

const BASH = ['--norc', '-eo', 'pipefail', '-c'];

function shellOptions(cwd, env) {
  const isNpms = (name) =>
    /^(npm_(?!config_)|npm_config_(\w*prefix|foreground_scripts)$|NODE_ENV$|FORCE_COLOR$)/.test(name);
  const inherited = Object.fromEntries(Object.entries(process.env).filter(([name]) => !isNpms(name)));
  const environment = { ...inherited, npm_config_prefer_offline: 'true', npm_config_audit: 'false', ...env };
  return { cwd, env: environment, encoding: 'utf8', timeout: INSTALL_TIMEOUT };
}

/** Runs a script as a user's shell would, without what `npm test` puts in the environment. */
export function shell(cwd, script, env = {}) {
  const { status, stdout, stderr } = spawnSync('bash', [...BASH, script], shellOptions(cwd, env));
  return { status, stdout, output: stdout + stderr };
}

/** The same, for a script that talks to a server of the test, which must be free to answer. */
export const startShell = (cwd, script, env = {}) =>
  new Promise((resolve) => {
    const child = execFile('bash', [...BASH, script], shellOptions(cwd, env), (_, stdout, stderr) =>
      resolve({ status: child.exitCode, stdout, output: stdout + stderr }),
    );
  });
