/** One request and its answer, with no redirect and no retry. */
import { type IncomingHttpHeaders, STATUS_CODES } from 'node:http';
import { promisify } from 'node:util';
import { gunzip } from 'node:zlib';
import { type Dispatcher, request } from 'undici';
import { cachePer } from '../../base/collections.ts';
import { causeOf } from '../errors.ts';
import { MAX_FILE_BYTES } from '../tree.ts';
import { isLoopback, type NetworkAccess } from './access.ts';
import { type Certificates, CONNECT_SECONDS, makeDispatcher, SILENCE_SECONDS } from './dispatcher.ts';
import { Miss } from './miss.ts';

const REQUEST_SECONDS = 180;

interface Credentials extends Certificates {
  /** The value of the `Authorization` header. */
  readonly authorization?: string | undefined;
}

export interface RequestOptions {
  readonly signal: AbortSignal;
  readonly accept?: string | undefined;
  /** 64 MiB by default. */
  readonly maxBytes?: number | undefined;
  /** Lets the server compress the answer. Some servers would mark an archive as compressed, so it is only for text. */
  readonly isText?: boolean | undefined;
  /** Makes it a POST, which is never redirected. */
  readonly form?: URLSearchParams | undefined;
  /** What to write to an API. */
  readonly json?: { readonly method: 'POST' | 'PUT' | 'PATCH'; readonly value: unknown } | undefined;
  /** Asked again at each redirect, so that a login stays with its own host. */
  readonly credentialsFor?: ((url: URL) => Credentials | undefined) | undefined;
}

export interface Answer {
  /** Who answered, which a redirect may have changed. */
  readonly url: URL;
  readonly status: number;
  readonly headers: IncomingHttpHeaders;
  readonly body: Buffer;
}

/** "ghcr.io answered 403 Forbidden". The server's own words are left out, since they may repeat a token. */
export const statusOf = ({ url, status }: Answer): string =>
  `${url.host} answered ${status} ${STATUS_CODES[status] ?? ''}`.trimEnd();

/** A request that got no whole answer. */
export class Breakdown extends Miss {
  /** `cut` may go well the next time, `silent` says that the host may be down, and `no-tls` that it speaks plain HTTP. */
  readonly kind: 'cut' | 'silent' | 'no-tls' | 'other';

  constructor(kind: Breakdown['kind'], cause: string) {
    super('failed', cause);
    this.kind = kind;
  }
}

const dispatchers = cachePer<NetworkAccess, string, Dispatcher>();

/** Rejects only when `signal` aborts. */
export async function exchange(network: NetworkAccess, url: URL, options: RequestOptions): Promise<Answer | Breakdown> {
  const { signal, accept, form, json, isText, maxBytes = MAX_FILE_BYTES } = options;
  const { authorization, ...certificates } = options.credentialsFor?.(url) ?? {};
  // As in Go, and so in Helm, this machine is never reached through a proxy.
  const route = [isLoopback(url), url.protocol === 'https:', certificates] as const;
  const deadline = AbortSignal.timeout(REQUEST_SECONDS * 1000);
  try {
    const { statusCode, headers, body } = await request(url.origin + url.pathname + url.search, {
      dispatcher: dispatchers(network, JSON.stringify(route), () => makeDispatcher(...route)),
      signal: AbortSignal.any([signal, deadline]),
      headersTimeout: SILENCE_SECONDS * 1000,
      bodyTimeout: SILENCE_SECONDS * 1000,
      method: json?.method ?? (form ? 'POST' : 'GET'),
      body: json ? JSON.stringify(json.value) : (form?.toString() ?? null),
      headers: {
        'user-agent': 'synclint',
        accept,
        authorization,
        'accept-encoding': isText ? 'gzip' : undefined,
        'content-type': json ? 'application/json' : form && 'application/x-www-form-urlencoded',
      },
    });
    const bytes = await readUpTo(maxBytes, body, Number(headers['content-length']));
    const isCompressed = isText && bytes.length && headers['content-encoding'] === 'gzip';
    const content = isCompressed ? await promisify(gunzip)(bytes, { maxOutputLength: maxBytes }) : bytes;
    return { url, status: statusCode, headers, body: content };
  } catch (error) {
    signal.throwIfAborted();
    if (deadline.aborted) return new Breakdown('silent', `it took longer than the limit of ${REQUEST_SECONDS} s`);
    if (error instanceof RangeError)
      return new Breakdown('other', `it is larger than the limit of ${maxBytes / 2 ** 20} MiB`);
    return breakdownOf(error as NodeJS.ErrnoException, url);
  }
}

async function readUpTo(limit: number, body: Dispatcher.ResponseData['body'], announced: number): Promise<Buffer> {
  const chunks: Buffer[] = [];
  let size = 0;
  for await (const chunk of body) {
    size += chunk.length;
    if (size > limit || announced > limit) throw new RangeError('too large');
    chunks.push(chunk);
  }
  return Buffer.concat(chunks);
}

function breakdownOf(error: NodeJS.ErrnoException, { host }: URL): Breakdown {
  // Behind a proxy, the error that matters may be wrapped.
  const { code = '', message, syscall } = error.cause instanceof Error ? (error.cause as typeof error) : error;
  if (/^(?:ECONNRESET|EPIPE|UND_ERR_SOCKET|UND_ERR_RES_CONTENT_LENGTH_MISMATCH)$/.test(code))
    return new Breakdown('cut', `the connection to ${host} was cut`);
  if (code === 'UND_ERR_CONNECT_TIMEOUT')
    return new Breakdown('silent', `${host} took no connection within ${CONNECT_SECONDS} s`);
  if (/^UND_ERR_(?:HEADERS|BODY)_TIMEOUT$/.test(code))
    return new Breakdown('silent', `${host} was silent for ${SILENCE_SECONDS} s`);
  // These name the proxy, if it is the proxy that cannot be reached.
  const { hostname = host, address, port } = error as { hostname?: string; address?: string; port?: number };
  if (syscall === 'getaddrinfo') return new Breakdown('silent', `the address of ${hostname} was not found`);
  const peer = address ? `${address}:${port}` : host;
  if (code === 'ECONNREFUSED') return new Breakdown('silent', `connection refused by ${peer}`);
  if (/^E(?:HOSTUNREACH|NETUNREACH|TIMEDOUT)$/.test(code)) return new Breakdown('silent', `${peer} cannot be reached`);
  if (/wrong version number|packet length too long/.test(message))
    return new Breakdown('no-tls', `${host} does not speak HTTPS`);
  if (/CERT|SIGNATURE/.test(code) && !code.includes('ALERT'))
    return new Breakdown('other', `the certificate of ${host} is not trusted (${message.split(':')[0]})`);
  const proxyStatus = /^Proxy (?:response|Authentication Required) \((\d+)\)/.exec(message)?.[1];
  if (proxyStatus)
    return new Breakdown(
      proxyStatus.startsWith('5') ? 'silent' : 'other',
      `the proxy answered ${proxyStatus} for ${host}`,
    );
  return new Breakdown('other', (error as { reason?: string }).reason ?? causeOf(error));
}
