import { once } from 'node:events';
import { setImmediate } from 'node:timers/promises';
import pLimit from 'p-limit';
import { memoize } from '../base/collections.ts';
import { type Pause, pauseFor } from '../base/pause.ts';
import type { LintOptions } from '../engine/options.ts';

/** Cached results hold their job's signal. A new error for each would keep that job's world alive through its stack. */
const ENDED = new DOMException('the work was cancelled', 'AbortError');

/**
 * Runs the jobs of a workspace, one at a time. A cached chart may be rendered again in a later job than the one that
 * first did, so slow work belongs to whichever job is running.
 */
export class Jobs {
  readonly #queue = pLimit(1);
  readonly #turns = pLimit(1);
  readonly #onProgress: LintOptions['onProgress'];
  /** Of the job that is running. Between jobs it is aborted, which stops what a cancelled one has left behind. */
  #current = ended();
  #isClosed = false;
  #progress = { done: 0, total: 0 };

  constructor(onProgress: LintOptions['onProgress']) {
    this.#onProgress = onProgress;
  }

  run<T>(signal: AbortSignal | undefined, job: (pause: Pause) => Promise<T>): Promise<T> {
    return this.#queue(async () => {
      if (this.#isClosed) throw new DOMException('the workspace is closed', 'AbortError');
      signal?.throwIfAborted();
      const own = new AbortController();
      const cancel = () => own.abort(ENDED);
      signal?.addEventListener('abort', cancel);
      this.#current = own;
      this.#progress = { done: 0, total: 0 };
      try {
        return await job(pauseFor(own.signal, signal !== undefined));
      } catch (error) {
        own.abort(ENDED);
        // The caches forget the work that was cut short before the next job can ask for it.
        await setImmediate();
        throw signal?.aborted ? signal.reason : error;
      } finally {
        own.abort(ENDED);
        signal?.removeEventListener('abort', cancel);
      }
    });
  }

  /** Runs a program or a download for the current job, and counts it for the progress line. */
  async runSlow<T>(work: (signal: AbortSignal) => Promise<T>): Promise<T> {
    const [{ signal }, progress] = [this.#current, this.#progress];
    signal.throwIfAborted();
    this.#onProgress?.(progress.done, ++progress.total);
    // A program may still wait for its turn when the job is cancelled, and the next job must not inherit it.
    const result = await Promise.race([work(signal), cancellationOf(signal)]);
    this.#onProgress?.(++progress.done, progress.total);
    return result;
  }

  /** As `runSlow`, for long work on this thread. One runs at a time, and signals and cancellations are heard between them. */
  runInTurn<T>(work: () => Promise<T>): Promise<T> {
    return this.runSlow((signal) =>
      this.#turns(async () => {
        await setImmediate();
        signal.throwIfAborted();
        return work();
      }),
    );
  }

  async close(): Promise<void> {
    this.#isClosed = true;
    this.#current.abort(ENDED);
    await this.#queue(() => {});
  }
}

const cancellationOf = memoize(async (signal: AbortSignal): Promise<never> => {
  await once(signal, 'abort');
  throw signal.reason;
});

function ended(): AbortController {
  const controller = new AbortController();
  controller.abort(ENDED);
  return controller;
}
