import { existsSync, readFileSync } from 'node:fs';
import { parseRemote } from '../base/remote.ts';
import { UsageError } from '../host/errors.ts';
import { firstLine, gitRootOf, runGit } from '../host/git.ts';
import { findTarget } from '../host/user-files.ts';
import { lint } from '../index.ts';
import type { Source } from '../model/init.ts';
import { initReport } from '../report/init.ts';
import { adopt } from '../workspace/init/adopt.ts';
import { survey } from '../workspace/init/survey.ts';
import { type CommandLine, lintOptionsOf, screenOf } from './flags.ts';
import { longWork } from './long-work.ts';
import { EXIT, type ExitStatus } from './terminal.ts';

export async function initCommand(commandLine: CommandLine): Promise<ExitStatus> {
  const { flags, terminal } = commandLine;
  const source = flags.from === undefined ? builtSource() : givenSource(flags.from);
  const root = repositoryAround(terminal.cwd);
  const given = { ...(await lintOptionsOf(commandLine, [])), cwd: root };
  const report = await longWork(terminal, async (onProgress) => {
    const options = { ...given, onProgress };
    const result = await lint(options);
    if (result.internalErrors.length) throw new Error(result.internalErrors[0]);
    const found = await survey(root, options);
    const record = (baseline: string) => lint({ ...options, baseline, updateBaseline: true });
    const recordFindings = result.findings.length ? record : undefined;
    const adoption = await adopt({ root, survey: found, source, ci: flags.ci, recordFindings });
    return initReport(found, result, adoption, screenOf(commandLine, terminal.stdout));
  });
  terminal.stdout.write(report);
  return EXIT.passed;
}

function repositoryAround(cwd: string): string {
  const root = gitRootOf(findTarget(cwd, '.').path);
  if (root === undefined)
    throw new UsageError('init sets up a Git repository, and this directory is in none; go to one, or run "git init"');
  const { ok, stderr } = runGit(root, ['rev-parse', '--show-toplevel']);
  if (!ok) throw new UsageError(`init needs Git to work in this repository: ${firstLine(stderr)}`);
  return root;
}

/** The message does not repeat the value, which may hold a token. */
function givenSource(from: string): Source {
  const [, address = '', revision] = /^(.+\/[^@]+)@(\w[\w./+-]*)$/.exec(from) ?? [];
  const remote = parseRemote(/^[\w-]+\/[\w.-]+$/.test(address) ? `https://github.com/${address}` : address);
  if (!remote || !revision)
    throw new UsageError('--from takes OWNER/NAME@REF for GitHub, or URL@REF, where REF is a tag or a commit');
  return { ...remote, revision };
}

/** The build writes this beside the bundle, if it runs in a clone whose commit the server has. */
function builtSource(): Source | undefined {
  const file = new URL('./source.json', import.meta.url);
  return existsSync(file) ? JSON.parse(readFileSync(file, 'utf8')) : undefined;
}
