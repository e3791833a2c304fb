import { execFileSync } from 'node:child_process';
import { mkdirSync, mkdtempSync, realpathSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import { onTestFinished } from 'vitest';
import { parseTxtar } from '../../scripts/lib/txtar.mjs';
import { PROGRAM_TIMEOUT } from './tools.ts';

export const ORIGIN = 'https://github.com/acme/fleet';

/** Files as an object, a Map, or text in the fixtures' format. */
const filesOf = (files) =>
  typeof files === 'string' ? parseTxtar(files).files : files instanceof Map ? files : new Map(Object.entries(files));

export function writeFiles(directory, files) {
  for (const [name, content] of filesOf(files)) {
    mkdirSync(dirname(join(directory, name)), { recursive: true });
    writeFileSync(join(directory, name), content);
  }
}

/** A directory outside Git that is removed when the test ends. */
export function makeDirectory(files = {}) {
  const directory = realpathSync(mkdtempSync(join(tmpdir(), 'test-')));
  onTestFinished(() => rmSync(directory, { recursive: true, force: true }));
  writeFiles(directory, files);
  return directory;
}

export function git(cwd, ...args) {
  const identity = ['-c', 'user.name=test', '-c', 'user.email=test@example.com', '-c', 'commit.gpgsign=false'];
  return execFileSync('git', [...identity, ...args], {
    cwd,
    encoding: 'utf8',
    stdio: 'pipe',
    timeout: PROGRAM_TIMEOUT,
  });
}

export function commitAll(directory) {
  git(directory, 'add', '-A');
  git(directory, 'commit', '-q', '--allow-empty', '-m', 'test');
}

/**
 * A Git repository with the files committed. Those under `@base/` exist only in a first commit, those under `@new/`
 * only in a second, and those under `@untracked/` in neither.
 */
export function makeRepository(source) {
  const files = [...filesOf(source)];
  const under = (prefix) =>
    files.filter(([name]) => name.startsWith(prefix)).map(([name, content]) => [name.slice(prefix.length), content]);
  const common = files.filter(([name]) => !name.startsWith('@'));
  const directory = makeDirectory();
  git(directory, 'init', '-q', '-b', 'main', '--template=');
  git(directory, 'remote', 'add', 'origin', ORIGIN);
  if (hasBase(source)) {
    writeFiles(directory, new Map([...common, ...under('@base/')]));
    commitAll(directory);
    git(directory, 'rm', '-rq', '--ignore-unmatch', '.');
  }
  writeFiles(directory, new Map([...common, ...under('@new/')]));
  commitAll(directory);
  writeFiles(directory, new Map(under('@untracked/')));
  return directory;
}

export const hasBase = (source) => [...filesOf(source).keys()].some((name) => /^@(base|new)\//.test(name));
