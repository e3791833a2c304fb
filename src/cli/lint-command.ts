import manifest from '../../package.json' with { type: 'json' };
import { lint } from '../index.ts';
import { reaches } from '../model/level.ts';
import type { Result } from '../model/result.ts';
import { inert } from '../report/escape.ts';
import { formats } from '../report/formats.ts';
import { count, headlineOf } from '../report/words.ts';
import { builtInPages } from './built-in-pages.ts';
import { type CommandLine, type Flags, lintOptionsOf } from './flags.ts';
import { longWork } from './long-work.ts';
import { outputsOf } from './outputs.ts';
import { EXIT, type ExitStatus } from './terminal.ts';

const diffFormat = async () => (await import('../report/diff.ts')).diff;

export async function lintCommand(commandLine: CommandLine): Promise<ExitStatus> {
  const { operands, flags, terminal } = commandLine;
  const outputs = outputsOf(commandLine, flags.diff ? { ...formats, text: diffFormat } : formats);
  const options = await lintOptionsOf(commandLine, operands);
  const result = await longWork(terminal, (onProgress) => lint({ ...options, onProgress }));

  const { failOn = 'warning', verbose = false, strict = false } = flags;
  const settings = { version: manifest.version, pages: builtInPages, failOn, verbose, strict };
  for (const { format, screen, write } of outputs) write((await format())(result, { ...settings, ...screen }));
  if (flags.diff)
    terminal.stderr.write(`${headlineOf(result)}; the fixes would change ${count(result.changes.length, 'file')}.\n`);
  for (const { file, reason } of result.unfixable)
    terminal.stderr.write(`synclint: ${inert(file)} was not fixed: ${reason}\n`);
  for (const error of result.internalErrors) terminal.stderr.write(`synclint: internal error: ${inert(error)}\n`);
  return statusOf(result, flags);
}

function statusOf(
  { findings, gaps, internalErrors }: Result,
  { failOn = 'warning', strict, updateBaseline }: Flags,
): ExitStatus {
  if (internalErrors.length) return EXIT.notDone;
  if (updateBaseline) return EXIT.passed;
  const fails = failOn !== 'never' && findings.some(({ level }) => reaches(level, failOn));
  return fails || (strict && gaps.length) ? EXIT.failed : EXIT.passed;
}
