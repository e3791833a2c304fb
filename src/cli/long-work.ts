import { setFlagsFromString } from 'node:v8';
import type { LintOptions } from '../engine/options.ts';
import { endPrograms } from '../host/programs.ts';
import { removeAllScratch } from '../host/scratch.ts';
import type { Terminal } from './terminal.ts';

/** A shorter run shows no progress. */
const QUIET_MS = 1000;
const CLEAR_LINE = '\r\u001b[K';

/** Shows progress on a terminal while `work` runs, and leaves nothing behind if it is interrupted. */
export async function longWork<T>(
  terminal: Terminal,
  work: (onProgress: LintOptions['onProgress']) => Promise<T>,
): Promise<T> {
  optimiseOnlyHotCode();
  const { stderr } = terminal;
  const started = Date.now();
  let isShown = false;
  const clear = () => isShown && stderr.write(CLEAR_LINE);
  terminal.onInterrupt(() => {
    endPrograms();
    removeAllScratch();
    clear();
  });
  try {
    return await work((done, total) => {
      if (Date.now() - started < QUIET_MS || stderr.columns === undefined || terminal.env.TERM === 'dumb') return;
      isShown = true;
      stderr.write(`${CLEAR_LINE}Rendering charts: ${done} of ${total}`);
    });
  } finally {
    clear();
  }
}

/**
 * In a run of a few seconds, Node 20 spends half its CPU optimising and inlining functions that will hardly be called
 * again. Later versions have a cheaper middle tier, and lack the first flag. It also lets garbage grow to four times
 * what is live, and renders make a lot of that.
 */
function optimiseOnlyHotCode(): void {
  if (process.versions.v8.startsWith('11.'))
    setFlagsFromString(
      '--interrupt-budget=1000000 --no-turbo-inlining --no-allocation-site-pretenuring --no-parallel-scavenge --heap-growing-percent=80',
    );
}
