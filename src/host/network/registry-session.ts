import { isLoopback, type NetworkAccess } from './access.ts';
import { type Authorization, authorize } from './challenge.ts';
import { type Answer, Breakdown, statusOf } from './exchange.ts';
import { ask } from './http.ts';
import { failed, Miss } from './miss.ts';

/** Requests for one repository of a registry, with the scheme and the tokens that they turn out to need. */
export class RegistrySession {
  readonly #network: NetworkAccess;
  readonly #path: string;
  readonly #signal: AbortSignal;
  /** By origin, since a registry may redirect to another, which has its own login. */
  readonly #authorizations = new Map<string, Authorization>();
  #origin: string;

  constructor(network: NetworkAccess, origin: string, path: string, signal: AbortSignal) {
    this.#network = network;
    this.#origin = origin;
    this.#path = path;
    this.#signal = signal;
  }

  /** Whether the registry has never asked who we are. */
  get isAnonymous(): boolean {
    return !this.#authorizations.size;
  }

  get isLoggedIn(): boolean {
    return [...this.#authorizations.values()].some(({ isLoggedIn }) => isLoggedIn);
  }

  /** `target` is a URL, or a path from the repository's own. Gives only an answer of 200 or 404. */
  async get(target: string, accept?: string): Promise<Answer | Miss> {
    let answer = await this.#ask(target, accept);
    if (answer instanceof Breakdown && answer.kind === 'no-tls' && isLoopback(new URL(this.#origin))) {
      this.#origin = this.#origin.replace(/^https:/, 'http:');
      answer = await this.#ask(target, accept);
    }
    if (!(answer instanceof Miss) && answer.status === 401) {
      const authorization = await authorize(this.#network, answer, this.#path, this.#signal);
      if (authorization instanceof Miss) return authorization;
      this.#authorizations.set(answer.url.origin, authorization);
      answer = await this.#ask(target, accept);
    }
    if (answer instanceof Miss || answer.status === 200 || answer.status === 404) return answer;
    const note = [401, 403].includes(answer.status) && this.#authorizations.get(answer.url.origin)?.note;
    return failed(note ? `${statusOf(answer)}, ${note}` : statusOf(answer));
  }

  #ask(target: string, accept: string | undefined): Promise<Answer | Miss> {
    const url = new URL(target, `${this.#origin}/v2/${this.#path}/`);
    const credentialsFor = ({ origin }: URL) => ({ authorization: this.#authorizations.get(origin)?.header });
    return ask(this.#network, url, { signal: this.#signal, accept, credentialsFor });
  }
}
