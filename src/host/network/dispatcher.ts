/** How a connection is made: through which proxy, and with which certificates. */
import { readdirSync, readFileSync } from 'node:fs';
import { delimiter, join } from 'node:path';
import { createSecureContext, rootCertificates } from 'node:tls';
import { Agent, type Dispatcher, EnvHttpProxyAgent, Pool } from 'undici';
import { causeOf } from '../errors.ts';

export const CONNECT_SECONDS = 10;
export const SILENCE_SECONDS = 30;

/** Where Linux systems and macOS keep the authorities that they trust. Node by itself looks at none of them. */
const SYSTEM_BUNDLES = [
  '/etc/ssl/certs/ca-certificates.crt',
  '/etc/pki/tls/certs/ca-bundle.crt',
  '/etc/ssl/ca-bundle.pem',
  '/etc/ssl/cert.pem',
];

/** Paths of PEM files. */
export interface Certificates {
  readonly caFile?: string | undefined;
  readonly certFile?: string | undefined;
  readonly keyFile?: string | undefined;
}

/** Throws if a file or the address of a proxy cannot be read. */
export function makeDispatcher(isDirect: boolean, isSecure: boolean, certificates: Certificates): Dispatcher {
  const proxies = isDirect ? {} : { httpProxy: proxyIn('HTTP_PROXY'), httpsProxy: proxyIn('HTTPS_PROXY') };
  const proxy = isSecure ? proxies.httpsProxy : proxies.httpProxy;
  const timeout = CONNECT_SECONDS * 1000;
  const connect = { timeout, ...(isSecure && { secureContext: secureContextOf(certificates) }) };
  if (!proxy) return new Agent({ connect });
  return new EnvHttpProxyAgent({
    httpProxy: proxy,
    httpsProxy: proxy,
    connect,
    requestTls: connect,
    proxyTls: { timeout, ...(proxy.startsWith('https:') && { secureContext: secureContextOf({}) }) },
    // A proxy that never opens its tunnel would otherwise be awaited for five minutes.
    clientFactory: (origin, options) => new Pool(origin, { ...options, headersTimeout: SILENCE_SECONDS * 1000 }),
    // Many proxies open a tunnel only to port 443.
    proxyTunnel: false,
  });
}

function proxyIn(variable: string): string | undefined {
  const written = process.env[variable] || process.env[variable.toLowerCase()];
  if (!written) return undefined;
  const url = URL.parse(written.includes('://') ? written : `http://${written}`);
  if (!url) throw new Error(`${variable} is not a URL`);
  return url.href;
}

function secureContextOf({ caFile, certFile, keyFile }: Certificates) {
  const [ca, cert, key] = [caFile, certFile, keyFile].map((path) => (path ? readPem(path) : undefined));
  return createSecureContext({ ca: [...authorities(), ...(ca ? [ca] : [])], cert, key });
}

/** A list of authorities replaces Node's own, and `NODE_EXTRA_CA_CERTS` with it, so both are named again. */
function authorities(): string[] {
  const { SSL_CERT_FILE, SSL_CERT_DIR = '', NODE_EXTRA_CA_CERTS } = process.env;
  const inDirectories = SSL_CERT_DIR.split(delimiter).flatMap((directory) =>
    orNone(() => readdirSync(directory).map((name) => join(directory, name))),
  );
  const paths = [...(SSL_CERT_FILE ? [SSL_CERT_FILE] : SYSTEM_BUNDLES), ...inDirectories, NODE_EXTRA_CA_CERTS ?? ''];
  const texts = [...rootCertificates, ...paths.flatMap((path) => orNone(() => [readPem(path)]))];
  // Most authorities are in several of the lists, and each takes time to parse.
  const all = texts.flatMap((text) => text.match(/-----BEGIN CERTIFICATE-----[^-]+-----END CERTIFICATE-----/g) ?? []);
  return [...new Map(all.map((pem) => [pem.replace(/\s/g, ''), pem])).values()];
}

function readPem(path: string): string {
  try {
    return readFileSync(path, 'utf8');
  } catch (error) {
    throw new Error(`${path}: ${causeOf(error)}`);
  }
}

function orNone<T>(read: () => T[]): T[] {
  try {
    return read();
  } catch {
    return [];
  }
}
