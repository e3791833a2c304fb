import { complaintOf, SettingsError, UsageError } from '../host/errors.ts';
import { inert } from '../report/escape.ts';
import { LiveWorkspace, type Outcome } from '../workspace/live/index.ts';
import { builtInRules } from './built-in-rules.ts';
import { type CommandLine, lintOptionsOf } from './flags.ts';
import { reporterOf } from './lint-report.ts';
import { leaveNothingBehind } from './long-work.ts';
import type { ExitStatus } from './terminal.ts';
import { tuneForServer } from './v8-flags.ts';

/** The screen and what has scrolled off it, so that no old finding is taken for a current one. */
const CLEAR_SCREEN = '\u001b[2J\u001b[3J\u001b[H';
const REPLACE_LINE = '\u001b[A\r\u001b[K';

/** Runs until it is interrupted. Only a mistake that no edit can mend, such as an unknown option's value, ends it. */
export async function watchCommand(commandLine: CommandLine): Promise<ExitStatus> {
  const { operands, terminal } = commandLine;
  if (operands.includes('-'))
    throw new UsageError('standard input cannot be watched; give --watch a file or directory');
  const reporter = reporterOf(commandLine);
  const options = await lintOptionsOf(commandLine, operands);
  const isScreen = terminal.stdout.columns !== undefined && terminal.env.TERM !== 'dumb';
  const warnings = new Set<string>();
  const say = (sentence: string) => terminal.stderr.write(`synclint: ${inert(sentence)}\n`);
  const sayStatus = (lead = '') =>
    terminal.stderr.write(`${lead}synclint: checked at ${new Date().toTimeString().slice(0, 8)}, and watching\n`);
  let shown: string | undefined;

  const show = async (outcome: Outcome) => {
    const text = 'error' in outcome ? complaintOf(outcome.error) : JSON.stringify(outcome.result);
    // A report that is written into the repository is a change too, and would lead to another for ever.
    if (text === shown) {
      if (isScreen && terminal.stderr.columns) sayStatus(REPLACE_LINE);
      return;
    }
    if (isScreen) terminal.stdout.write(CLEAR_SCREEN);
    if ('error' in outcome) say(text);
    else await reporter.write(outcome.result);
    for (const sentence of warnings) say(sentence);
    sayStatus();
    shown = text;
  };

  tuneForServer();
  terminal.onInterrupt(leaveNothingBehind);
  const settings = { ...options, verbose: reporter.wantsLines, onWarning: (text: string) => void warnings.add(text) };
  return new Promise((_, fail) => {
    const live = new LiveWorkspace(settings, builtInRules, async (outcome) => {
      try {
        if (shown === undefined && 'error' in outcome && !(outcome.error instanceof SettingsError)) throw outcome.error;
        await show(outcome);
      } catch (error) {
        live.close().then(() => fail(error), fail);
      }
    });
  });
}
