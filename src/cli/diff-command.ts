import manifest from '../../package.json' with { type: 'json' };
import { UsageError } from '../host/errors.ts';
import { diff } from '../index.ts';
import { diffFormats } from '../report/changes/formats.ts';
import { inert } from '../report/escape.ts';
import { type CommandLine, lintOptionsOf } from './flags.ts';
import { longWork } from './long-work.ts';
import { outputsOf } from './outputs.ts';
import { EXIT, type ExitStatus } from './terminal.ts';

export async function diffCommand(commandLine: CommandLine): Promise<ExitStatus> {
  const { operands, flags, terminal } = commandLine;
  const { base = '', verbose = false, exitCode } = flags;
  if (operands.includes('-')) throw new UsageError('standard input has no earlier revision to compare it with');
  const outputs = outputsOf(commandLine, diffFormats);
  const options = await lintOptionsOf(commandLine, operands);
  const result = await longWork(terminal, (onProgress, onWarning) => diff({ ...options, base, onProgress, onWarning }));

  for (const { format, screen, write } of outputs)
    write(format(result, { version: manifest.version, verbose, ...screen }));
  for (const error of result.internalErrors) terminal.stderr.write(`synclint: internal error: ${inert(error)}\n`);
  if (result.internalErrors.length) return EXIT.notDone;
  return exitCode && result.hasChanges ? EXIT.failed : EXIT.passed;
}
