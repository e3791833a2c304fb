import { spawnSync } from 'node:child_process';
import { existsSync, readdirSync } from 'node:fs';
import { dirname, join } from 'node:path';
import type { PastEdit } from '../model/world.ts';
import { historyReader } from './git-history.ts';
import { findProgram } from './programs.ts';

/** What Git knows about a work tree. Paths are relative to the directory that was asked about. */
export interface GitFacts {
  readonly remotes: readonly string[];
  /** The branch that is checked out and the default one. */
  readonly branches: readonly string[];
  readonly tracked: ReadonlySet<string>;
  /** Neither tracked nor ignored. */
  readonly untracked: readonly string[];
  readonly pastEdits?: (files: readonly string[]) => readonly PastEdit[];
}

export interface GitOutcome {
  readonly ok: boolean;
  readonly stdout: Buffer;
  readonly stderr: string;
}

/** Git sets these for a hook. They name the repository that is being committed to, so they would mislead it in any other. */
const LOCATION_VARIABLES = ['GIT_DIR', 'GIT_WORK_TREE', 'GIT_INDEX_FILE', 'GIT_COMMON_DIR', 'GIT_PREFIX'];

export const gitEnvironment = (): NodeJS.ProcessEnv => ({
  ...process.env,
  ...Object.fromEntries(LOCATION_VARIABLES.map((name) => [name, undefined])),
  GIT_OPTIONAL_LOCKS: '0',
  GIT_NO_LAZY_FETCH: '1',
  LC_ALL: 'C',
});

export function gitRootOf(directory: string): string | undefined {
  if (existsSync(join(directory, '.git'))) return directory;
  return dirname(directory) === directory ? undefined : gitRootOf(dirname(directory));
}

/** It is no repository, but one of its directories is, as in a folder of projects. */
export const holdsRepositories = (directory: string): boolean =>
  gitRootOf(directory) === undefined &&
  readdirSync(directory).some((name) => existsSync(join(directory, name, '.git')));

/** Runs a Git command that only reads. It takes no lock and opens no connection. */
export function runGit(directory: string, args: readonly string[], input?: string): GitOutcome {
  const program = findProgram('git');
  if (!program) return { ok: false, stdout: Buffer.alloc(0), stderr: 'git is not installed' };
  const isHooked = gitRootOf(directory) === gitRootOf(process.cwd());
  const env = { ...gitEnvironment(), ...(isHooked && { GIT_INDEX_FILE: process.env.GIT_INDEX_FILE }) };
  const options = ['-c', 'protocol.allow=never', '-c', 'core.fsmonitor=false'];
  const { status, stdout, stderr } = spawnSync(program, [...options, ...args], {
    cwd: directory,
    env,
    input,
    maxBuffer: 2 ** 30,
  });
  return { ok: status === 0, stdout: stdout ?? Buffer.alloc(0), stderr: stderr?.toString() ?? '' };
}

export const firstLine = (stderr: string): string => stderr.trim().replace(/^(fatal|error): |\n.*/gs, '');

/** Gives the facts, or a clause that says why there are none: Git is missing, or refuses the directory. */
export function readGitFacts(directory: string): GitFacts | string {
  const listed = runGit(directory, ['ls-files', '-z', '-t', '--cached', '--others', '--exclude-standard']);
  if (!listed.ok) return firstLine(listed.stderr).replace(/ in repository at .*/, '');
  const entries = listed.stdout.toString().split('\0').slice(0, -1);
  const paths = (untracked: boolean) =>
    entries.filter((entry) => entry.startsWith('?') === untracked).map((entry) => entry.slice(2));
  const lines = (...args: string[]) => runGit(directory, args).stdout.toString().split('\n').filter(Boolean);
  const format = '--format=%(if)%(HEAD)%(then)%(refname)%(else)%(symref)%(end)';
  const heads = lines('for-each-ref', format, 'refs/heads', 'refs/remotes/origin/HEAD');
  const defaults = heads.some((ref) => ref.startsWith('refs/remotes/')) ? [] : ['main', 'master'];
  return {
    remotes: lines('config', '--get-regexp', '^remote\\..*\\.url$').map((line) => line.slice(line.indexOf(' ') + 1)),
    branches: [...heads.map((ref) => ref.replace(/^refs\/(heads|remotes\/origin)\//, '')), ...defaults],
    tracked: new Set(paths(false)),
    untracked: paths(true),
    pastEdits: historyReader((args, input) => runGit(directory, args, input).stdout.toString()),
  };
}
