import { setImmediate } from 'node:timers/promises';

/** Awaited between steps of long work. It rejects once the work has been cancelled. */
export type Pause = () => Promise<void>;

/** How long work may hold the thread before it lets the news of a cancellation in. */
const TURN_MS = 8;

/** Without `takesTurns` it never gives up the thread, which suits a run that nobody can cancel. */
export function pauseFor(signal: AbortSignal, takesTurns: boolean): Pause {
  let turnEnd = takesTurns ? performance.now() + TURN_MS : 0;
  return async () => {
    if (takesTurns && performance.now() > turnEnd) {
      await setImmediate();
      turnEnd = performance.now() + TURN_MS;
    }
    signal.throwIfAborted();
  };
}

/** As `Promise.all(items.map(start))`, with a pause before each start. */
export async function startAll<T, R>(items: Iterable<T>, pause: Pause, start: (item: T) => Promise<R>): Promise<R[]> {
  const started: Promise<R>[] = [];
  for (const item of items) {
    await pause();
    const work = start(item);
    // If a later pause rejects, nothing is left to wait for this.
    work.catch(() => {});
    started.push(work);
  }
  return Promise.all(started);
}
