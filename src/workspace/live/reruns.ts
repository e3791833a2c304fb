import { setTimeout } from 'node:timers/promises';

/** Enough for the messages that came with an edit, such as a request for completions, to go first. */
const DELAY_MS = 1;

/** Runs one piece of work again whenever it is asked to. Requests that come while it is running lead to one more run. */
export class Reruns<T> {
  readonly #work: (signal: AbortSignal) => Promise<T>;
  #running = new AbortController();
  /** Of the last run that was asked for. It gives `undefined` if that is cancelled. */
  #last: Promise<T | undefined> = Promise.resolve(undefined);
  #isDue = false;
  #isStopped = false;

  /** `work` may reject only when its signal has aborted. */
  constructor(work: (signal: AbortSignal) => Promise<T>) {
    this.#work = work;
  }

  request(): void {
    if (this.#isDue) return;
    this.#isDue = true;
    this.#last = this.#runAfter(this.#last);
  }

  /** Cancels the run in progress, and asks for another. */
  restart(): void {
    this.#running.abort();
    this.request();
  }

  /** What the first run gives that answers every request so far, and is not cancelled. */
  async latest(): Promise<T | undefined> {
    const last = this.#last;
    return (await last) ?? (last === this.#last ? undefined : this.latest());
  }

  async stop(): Promise<void> {
    this.#isStopped = true;
    this.#running.abort();
    await this.#last;
  }

  async #runAfter(previous: Promise<unknown>): Promise<T | undefined> {
    await previous;
    await setTimeout(DELAY_MS);
    this.#isDue = false;
    if (this.#isStopped) return undefined;
    this.#running = new AbortController();
    const { signal } = this.#running;
    return this.#work(signal).catch((error) => {
      if (!signal.aborted) throw error;
      return undefined;
    });
  }
}
