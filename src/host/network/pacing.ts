/** Treats each server with care: few requests at once, retries when it asks for them, and none once it seems to be down. */
import { setTimeout } from 'node:timers/promises';
import pLimit from 'p-limit';
import { cachePer } from '../../base/collections.ts';
import type { NetworkAccess } from './access.ts';
import { type Answer, Breakdown, exchange, type RequestOptions, statusOf } from './exchange.ts';
import { failed, Miss } from './miss.ts';

const MAX_AT_ONCE = 16;
const MAX_AT_ONCE_PER_SERVER = 4;
const RETRY_DELAYS_MS = [250, 500, 1000];
const RETRIED_STATUSES = [408, 429, 500, 502, 503, 504];
const MAX_WAIT_SECONDS = 60;
/** After so many requests in a row that got no answer or used up their retries, the others are not made. */
const MAX_STRIKES = 2;
/** An editor keeps its workspace open for hours, so a server gets another chance. */
const DOWN_MS = 300_000;

const everywhere = pLimit(MAX_AT_ONCE);
const servers = cachePer<NetworkAccess, string, Server>();

/** The last answer, once the retries are used up. */
export const pacedExchange = (network: NetworkAccess, url: URL, options: RequestOptions): Promise<Answer | Miss> =>
  servers(network, url.origin, () => new Server()).ask(url, options.signal, () => exchange(network, url, options));

type Send = () => Promise<Answer | Breakdown>;

class Server {
  readonly #turns = pLimit(MAX_AT_ONCE_PER_SERVER);
  /** `Retry-After` holds for every request to the server, not only for the one that got it. */
  #notBefore = 0;
  #strikes = 0;
  #down: { readonly miss: Miss; readonly until: number } | undefined;

  async ask(url: URL, signal: AbortSignal, send: Send): Promise<Answer | Miss> {
    const attempt = () => this.#turns(() => this.#attempt(url, signal, send));
    for (const delay of RETRY_DELAYS_MS) {
      const answer = await attempt();
      if (!isWorthRetrying(answer)) return answer;
      await sleep(delay, signal);
    }
    const last = await attempt();
    // One broken file gives a 500, but a gateway's error is about the server behind it.
    if (!(last instanceof Miss) && isWorthRetrying(last) && last.status !== 500) this.#strike(failed(statusOf(last)));
    return last;
  }

  #strike(miss: Miss): void {
    if (++this.#strikes >= MAX_STRIKES) this.#down = { miss, until: Date.now() + DOWN_MS };
  }

  async #attempt({ host }: URL, signal: AbortSignal, send: Send): Promise<Answer | Miss> {
    if (this.#down && Date.now() < this.#down.until) return this.#down.miss;
    const wait = this.#notBefore - Date.now();
    if (wait > MAX_WAIT_SECONDS * 1000)
      return failed(`${host} limits requests, and asks for a wait of more than ${MAX_WAIT_SECONDS} s`);
    if (wait > 0) await sleep(wait, signal);
    const answer = await everywhere(send);
    if (answer instanceof Breakdown) {
      if (answer.kind === 'silent') this.#strike(answer);
    } else if (isWorthRetrying(answer)) this.#notBefore = Math.max(this.#notBefore, retryTimeOf(answer));
    else this.#strikes = 0;
    return answer;
  }
}

const isWorthRetrying = (answer: Answer | Miss): boolean =>
  answer instanceof Miss
    ? answer instanceof Breakdown && answer.kind === 'cut'
    : RETRIED_STATUSES.includes(answer.status);

/** `Retry-After` is a number of seconds, or a date. */
function retryTimeOf({ headers }: Answer): number {
  const written = String(headers['retry-after']);
  return /^\d+$/.test(written) ? Date.now() + Number(written) * 1000 : Date.parse(written) || 0;
}

/** Each wait gets a signal of its own, because Node warns when more than ten listen to one. */
const sleep = (ms: number, signal: AbortSignal) => setTimeout(ms, undefined, { signal: AbortSignal.any([signal]) });
