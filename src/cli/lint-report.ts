/** Writes a lint's result where the command line asks for it, and picks the exit status. */
import manifest from '../../package.json' with { type: 'json' };
import { reaches } from '../model/level.ts';
import type { Finding, Result } from '../model/result.ts';
import { inert } from '../report/escape.ts';
import { alertsOf, closingOf, failingGaps } from '../report/unseen.ts';
import { count, headlineOf, hiddenOf } from '../report/words.ts';
import { builtInPages } from './built-in-pages.ts';
import { docsOf } from './docs.ts';
import type { CommandLine, Flags } from './flags.ts';
import { type LintFormat, lintOutputsOf } from './lint-outputs.ts';
import type { Output } from './outputs.ts';
import { EXIT, type ExitStatus } from './terminal.ts';

export interface Reporter {
  /** Whether a report needs the line of each gap. */
  readonly wantsLines: boolean;
  write(result: Result): Promise<ExitStatus>;
}

/** It is made before the lint, so that a wrong format is refused at once. */
export function reporterOf(commandLine: CommandLine): Reporter {
  const { flags, terminal } = commandLine;
  const { verbose = false, strict = false, quiet = false, newOnly } = flags;
  const outputs = lintOutputsOf(commandLine);
  const docs = docsOf(terminal.env, manifest);
  const settings = { version: manifest.version, pages: builtInPages, docs, verbose, strict, newOnly };
  return {
    // An editor needs the line of a gap that fails the run.
    wantsLines: verbose || (strict && outputs.some(({ name }) => name === 'line')),
    async write(result) {
      for (const { format, file, screen, write } of outputs) {
        const isQuiet = quiet && !file && format.canBeQuiet;
        write(
          (await format.load())(isQuiet ? quietly(result) : result, {
            ...settings,
            ...screen,
            failOn: result.failOn,
            quiet: isQuiet,
          }),
        );
      }
      for (const sentence of asidesOf(result, flags, outputs)) terminal.stderr.write(`${inert(sentence)}\n`);
      for (const { file, reason } of result.unfixable)
        terminal.stderr.write(`synclint: ${inert(file)} was not fixed: ${reason}\n`);
      for (const error of result.internalErrors) terminal.stderr.write(`synclint: internal error: ${inert(error)}\n`);
      return statusOf(result, flags);
    },
  };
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
