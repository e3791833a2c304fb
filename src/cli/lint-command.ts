import { UsageError } from '../host/errors.ts';
import { lint } from '../index.ts';
import { type CommandLine, lintOptionsOf } from './flags.ts';
import { reporterOf } from './lint-report.ts';
import { longWork } from './long-work.ts';
import type { ExitStatus } from './terminal.ts';

export async function lintCommand(commandLine: CommandLine): Promise<ExitStatus> {
  const { operands, flags, terminal } = commandLine;
  const reporter = reporterOf(commandLine);
  const options = await lintOptionsOf(commandLine, operands);
  if (options.fix && options.stdin !== undefined && !options.paths?.length)
    throw new UsageError('standard input is never fixed, so it cannot go with --fix, --fix-unsafe or --diff');
  const result = await longWork(terminal, (onProgress, onWarning) =>
    lint({ ...options, verbose: reporter.wantsLines, onProgress: flags.quiet ? undefined : onProgress, onWarning }),
  );
  return reporter.write(result);
}
