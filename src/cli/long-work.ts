import type { LintOptions } from '../engine/options.ts';
import { endPrograms } from '../host/programs.ts';
import { removeAllScratch } from '../host/scratch.ts';
import type { Terminal } from './terminal.ts';
import { tuneForShortRun } from './v8-flags.ts';

/** A shorter run shows no progress. */
const QUIET_MS = 1000;
const CLEAR_LINE = '\r\u001b[K';

/** Shows progress on a terminal while `work` runs, and leaves nothing behind if it is interrupted. */
export async function longWork<T>(
  terminal: Terminal,
  work: (onProgress: LintOptions['onProgress'], onWarning: LintOptions['onWarning']) => Promise<T>,
): Promise<T> {
  tuneForShortRun();
  const { stderr } = terminal;
  const started = Date.now();
  let isShown = false;
  const clear = () => isShown && stderr.write(CLEAR_LINE);
  terminal.onInterrupt(() => {
    leaveNothingBehind();
    clear();
  });
  const showProgress = (done: number, total: number) => {
    if (Date.now() - started < QUIET_MS || stderr.columns === undefined || terminal.env.TERM === 'dumb') return;
    isShown = true;
    stderr.write(`${CLEAR_LINE}Rendering charts: ${done} of ${total}`);
  };
  const warn = (sentence: string) => {
    clear();
    stderr.write(`synclint: ${sentence}\n`);
  };
  try {
    return await work(showProgress, warn);
  } finally {
    clear();
  }
}

/** Ends the programs that are running, and removes the temporary files. */
export function leaveNothingBehind(): void {
  endPrograms();
  removeAllScratch();
}
