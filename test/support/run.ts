import { run } from '../../src/cli/program.ts';
import { lint } from '../../src/index.ts';
import { withWorkspace } from '../../src/workspace/workspace.ts';
import { makeRepository } from './repository.ts';

/** Runs the command in this process. */
export async function synclint(cwd, args = [], { stdin = '', env = {}, columns = undefined } = {}) {
  const output = { stdout: '', stderr: '' };
  const stream = (name) => ({
    columns,
    write(text) {
      output[name] += text;
    },
  });
  const status = await run(args, {
    cwd,
    env: { SYNCLINT_DEBUG: process.env.SYNCLINT_DEBUG, ...env },
    stdout: stream('stdout'),
    stderr: stream('stderr'),
    readStdin: async () => Buffer.from(stdin),
    onInterrupt() {},
  });
  return { status, ...output };
}

/** The result of linting a new repository that holds `files`. */
export const lintFiles = (files, options = {}) => lint({ cwd: makeRepository(files), ...options });

/** Builds a new repository that holds `files`, and gives its world to `inspect`. */
export const withWorld = (files, inspect, options = {}) =>
  withWorkspace({ cwd: makeRepository(files), ...options }, [], async (workspace) =>
    inspect(await workspace.world(await workspace.snapshot())),
  );

/** `warning flux/job-ttl apps/job.yaml:6` for each finding. */
export const briefly = ({ findings }) =>
  findings.map(({ level, rule, location }) => `${level} ${rule} ${location.file}:${location.line}`);
