import manifest from '../../package.json' with { type: 'json' };
import { lint } from '../index.ts';
import { reaches } from '../model/level.ts';
import type { Result } from '../model/result.ts';
import { inert } from '../report/escape.ts';
import { formats } from '../report/formats.ts';
import { closingOf, failingGaps } from '../report/unseen.ts';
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

  const { failOn } = result;
  const { verbose = false, strict = false, newOnly } = flags;
  const settings = { version: manifest.version, pages: builtInPages, failOn, verbose, strict, newOnly };
  for (const { format, screen, write } of outputs) write((await format())(result, { ...settings, ...screen }));
  if (flags.diff)
    terminal.stderr.write(`${headlineOf(result)}; the fixes would change ${count(result.changes.length, 'file')}.\n`);
  // A patch and a Code Quality report have no room for what was not seen.
  if (outputs.some(({ format, file }) => !file && (format === diffFormat || format === formats.gitlab)))
    for (const sentence of closingOf(result)) terminal.stderr.write(`${inert(sentence)}\n`);
  for (const { file, reason } of result.unfixable)
    terminal.stderr.write(`synclint: ${inert(file)} was not fixed: ${reason}\n`);
  for (const error of result.internalErrors) terminal.stderr.write(`synclint: internal error: ${inert(error)}\n`);
  return statusOf(result, flags);
}

function statusOf(result: Result, { strict, newOnly, updateBaseline }: Flags): ExitStatus {
  const { findings, internalErrors, failOn } = result;
  if (internalErrors.length) return EXIT.notDone;
  if (updateBaseline) return EXIT.passed;
  const fails = failOn !== 'never' && findings.some(({ level }) => reaches(level, failOn));
  return fails || (strict && failingGaps(result, newOnly).length) ? EXIT.failed : EXIT.passed;
}
