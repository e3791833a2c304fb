import manifest from '../../package.json' with { type: 'json' };
import { UsageError } from '../host/errors.ts';
import { lint } from '../index.ts';
import { reaches } from '../model/level.ts';
import type { Finding, Result } from '../model/result.ts';
import { inert } from '../report/escape.ts';
import { alertsOf, closingOf, failingGaps } from '../report/unseen.ts';
import { count, headlineOf, hiddenOf } from '../report/words.ts';
import { builtInPages } from './built-in-pages.ts';
import { docsOf } from './docs.ts';
import { type CommandLine, type Flags, lintOptionsOf } from './flags.ts';
import { type LintFormat, lintOutputsOf } from './lint-outputs.ts';
import { longWork } from './long-work.ts';
import type { Output } from './outputs.ts';
import { EXIT, type ExitStatus } from './terminal.ts';

export async function lintCommand(commandLine: CommandLine): Promise<ExitStatus> {
  const { operands, flags, terminal } = commandLine;
  const { verbose = false, strict = false, quiet = false, newOnly } = flags;
  const outputs = lintOutputsOf(commandLine);
  const docs = docsOf(terminal.env, manifest);
  const options = await lintOptionsOf(commandLine, operands);
  if (options.fix && options.stdin !== undefined && !options.paths?.length)
    throw new UsageError('standard input is never fixed, so it cannot go with --fix, --fix-unsafe or --diff');
  // An editor needs the line of a gap that fails the run.
  const wantsLines = verbose || (strict && outputs.some(({ name }) => name === 'line'));
  const result = await longWork(terminal, (onProgress, onWarning) =>
    lint({ ...options, verbose: wantsLines, onProgress: quiet ? undefined : onProgress, onWarning }),
  );

  const settings = {
    version: manifest.version,
    pages: builtInPages,
    docs,
    failOn: result.failOn,
    verbose,
    strict,
    newOnly,
  };
  for (const { format, file, screen, write } of outputs) {
    const isQuiet = quiet && !file && format.canBeQuiet;
    write((await format.load())(isQuiet ? quietly(result) : result, { ...settings, ...screen, quiet: isQuiet }));
  }
  for (const sentence of asidesOf(result, flags, outputs)) terminal.stderr.write(`${inert(sentence)}\n`);
  for (const { file, reason } of result.unfixable)
    terminal.stderr.write(`synclint: ${inert(file)} was not fixed: ${reason}\n`);
  for (const error of result.internalErrors) terminal.stderr.write(`synclint: internal error: ${inert(error)}\n`);
  return statusOf(result, flags);
}

const fails = ({ level }: Finding, { failOn }: Result) => failOn !== 'never' && reaches(level, failOn);

/** Keeps the errors, and whatever else fails the run. */
const quietly = (result: Result): Result => ({
  ...result,
  findings: result.findings.filter((finding) => finding.level === 'error' || fails(finding, result)),
  stale: [],
});

/** What the report on standard output leaves unsaid. */
function asidesOf(result: Result, flags: Flags, outputs: readonly Output<LintFormat>[]): string[] {
  const { canBeQuiet, countsHidden, isBare } = outputs.find(({ file }) => !file)?.format ?? {};
  if (flags.quiet && (canBeQuiet || statusOf(result, flags) === EXIT.passed)) return alertsOf(result);
  return [
    ...(flags.diff ? [`${headlineOf(result)}; the fixes would change ${count(result.changes.length, 'file')}.`] : []),
    ...(result.summary.baselined && !countsHidden ? [`${hiddenOf(result)}.`] : []),
    ...(isBare ? closingOf(result) : []),
  ];
}

function statusOf(result: Result, { strict, newOnly, updateBaseline }: Flags): ExitStatus {
  if (result.internalErrors.length) return EXIT.notDone;
  if (updateBaseline) return EXIT.passed;
  const hasFailed = result.findings.some((finding) => fails(finding, result));
  return hasFailed || (strict && failingGaps(result, newOnly).length) ? EXIT.failed : EXIT.passed;
}
