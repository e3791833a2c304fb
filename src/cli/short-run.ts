/** Node 20's defaults suit a server. Later versions have a cheaper middle tier, and lack some of these flags. */
import { getHeapStatistics, setFlagsFromString } from 'node:v8';
import { runInNewContext } from 'node:vm';

const FLAGS = [
  // Half the CPU would go to optimising functions that will hardly be called again.
  '--interrupt-budget=600000',
  // Never add --max-inlined-bytecode-size: V8 aborts if that changes while another thread is compiling.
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

/** Below this a full collection frees little, since most of the heap is files that stay parsed. */
const SMALL_HEAP_BYTES = 250_000_000;

let needsTuning = process.versions.v8.startsWith('11.');

export function tuneForShortRun(): void {
  if (!needsTuning) return;
  needsTuning = false;
  putOffFullCollections();
  setFlagsFromString(FLAGS.join(' '));
}

/** Each lint leaves a world behind. With fewer of them between two full collections, a server holds half the memory. */
export function tuneForServer(): void {
  if (needsTuning) setFlagsFromString('--heap-growing-percent=80');
}

/** V8 sets the size for the next full collection as it ends one, so a cheap one now puts off all those below a size. */
function putOffFullCollections(): void {
  const percent = Math.round((100 * SMALL_HEAP_BYTES) / getHeapStatistics().used_heap_size);
  setFlagsFromString(`--expose-gc --heap-growing-percent=${percent}`);
  runInNewContext('gc()');
}
