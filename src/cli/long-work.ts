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
  tuneForShortRun();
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

/** Node 20's defaults suit a server. Later versions have a cheaper middle tier, and lack some of these flags. */
const SHORT_RUN = [
  // Half the CPU would go to optimising functions that will hardly be called again.
  '--interrupt-budget=600000',
  '--max-inlined-bytecode-size=40',
  '--max-inlined-bytecode-size-cumulative=120',
  '--max-optimized-bytecode-size=2000',
  '--no-turbo-loop-peeling',
  // Garbage would grow to four times what is live.
  '--heap-growing-percent=80',
  // What a render makes lives just long enough to be taken for permanent.
  '--no-allocation-site-pretenuring',
  // Threads that share such small collections mostly wait for each other.
  '--no-parallel-scavenge',
];

function tuneForShortRun(): void {
  if (process.versions.v8.startsWith('11.')) setFlagsFromString(SHORT_RUN.join(' '));
}
