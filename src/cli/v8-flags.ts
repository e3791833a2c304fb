/** Node 20's defaults suit a few hot loops. Later versions have a cheaper middle tier, and lack some of these flags. */
import { getHeapStatistics, setFlagsFromString } from 'node:v8';
import { runInNewContext } from 'node:vm';

const COMMON_FLAGS = [
  // The optimiser has thousands of lukewarm functions to get through, and a server's again after each full collection.
  // Never add --max-inlined-bytecode-size: V8 aborts if that changes while another thread is compiling.
  '--max-inlined-bytecode-size-cumulative=120',
  '--no-turbo-loop-peeling',
  // Garbage would grow to four times what is live.
  '--heap-growing-percent=80',
];

const SHORT_RUN_FLAGS = [
  // Half the CPU would go to optimising functions that will hardly be called again.
  '--interrupt-budget=600000',
  '--max-optimized-bytecode-size=2000',
  // What a render makes lives just long enough to be taken for permanent.
  '--no-allocation-site-pretenuring',
  // Threads that share such small collections mostly wait for each other.
  '--no-parallel-scavenge',
];

/** Below this a full collection frees little, since most of the heap is files that stay parsed. */
const SMALL_HEAP_BYTES = 250_000_000;

let needsTuning = process.versions.v8.startsWith('11.');

/** V8 takes saved bytecode only under the flags that it was saved under, and the command starts with none. */
export function leaveUntuned(): void {
  needsTuning = false;
}

export function tuneForShortRun(): void {
  if (!needsTuning) return;
  needsTuning = false;
  putOffFullCollections();
  setFlagsFromString([...COMMON_FLAGS, ...SHORT_RUN_FLAGS].join(' '));
}

export function tuneForServer(): void {
  if (needsTuning) setFlagsFromString(COMMON_FLAGS.join(' '));
}

/** V8 sets the size for the next full collection as it ends one, so a cheap one now puts off all those below a size. */
function putOffFullCollections(): void {
  const percent = Math.round((100 * SMALL_HEAP_BYTES) / getHeapStatistics().used_heap_size);
  setFlagsFromString(`--expose-gc --heap-growing-percent=${percent}`);
  runInNewContext('gc()');
}
