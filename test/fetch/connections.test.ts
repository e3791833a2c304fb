import dns from 'node:dns';
import { once } from 'node:events';
import { dirname } from 'node:path';
import { gzipSync } from 'node:zlib';
import { expect, it, vi } from 'vitest';
import { networkAccess } from '../../src/host/network/access.ts';
import { download } from '../../src/host/network/http.ts';
import { lint } from '../../src/index.ts';
import { synclint } from '../support/run.ts';
import { makeCertificate, startProxy, startRepository, startServer } from './servers.ts';
import { asNewUser, INSTALLED, installing, reasons, shop } from './support.ts';

/** A `download` whose calls belong to one run. */
function downloader(options = {}) {
  const network = networkAccess({ fetch: true }, {});
  return (url) => download(network, url, { signal: new AbortController().signal, ...options });
}

asNewUser(['openssl'], () => {
  it.each([
    ['ghcr.io', 'https://GHCR.io:8443/a', true],
    ['ghcr.io', 'https://ghcr.io.example.test', false],
    ['ghcr.io', 'https://ghcr.io@example.test', false],
    ['*.Example.test', 'https://a.b.example.test', true],
    ['*.example.test', 'https://example.test', false],
    ['*.example.test', 'https://myexample.test', false],
    ['example.test:443', 'https://example.test', true],
    ['example.test:5000', 'https://example.test', false],
    ['[::1]:22', 'ssh://git@[::1]/a', true],
  ])('takes the host %s to allow %s: %s', (host, url, isAllowed) => {
    expect(!networkAccess({ fetch: true, fetchHosts: [host] }, {}).refusalOf(new URL(url))).toBe(isAllowed);
  });

  it('is turned on by the environment or the library, and not by a list of hosts', async () => {
    const server = await startRepository([shop('1.0.0')]);
    const { rendered, directory } = installing(server.url, '1.x');
    vi.stubEnv('SYNCLINT_FETCH_HOSTS', server.host);
    expect(await rendered()).toEqual([]);
    expect(await synclint(directory, ['--fetch-hosts', server.host])).toMatchObject({
      status: 2,
      stderr: expect.stringContaining('add --fetch'),
    });
    expect((await synclint(directory, ['--fetch', '--fetch-hosts', server.url])).stderr).toContain(
      'takes hosts such as',
    );
    vi.stubEnv('SYNCLINT_FETCH', '1');
    await lint({ cwd: directory, fetch: false });
    await lint({ cwd: directory, fetchHosts: ['example.test'] });
    expect(server.connections).toBe(0);
    expect(await rendered()).toEqual(INSTALLED);
  });

  it('holds a redirect, an entry of the index and a token server to both lists', async () => {
    const other = await startRepository([shop('1.0.0')]);
    const redirect = await startServer(({ url }, response) =>
      response.writeHead(302, { location: other.url + url }).end(),
    );
    const index = await startRepository([{ ...shop('1.0.0'), url: `${other.url}/shop-1.0.0.tgz` }]);
    const registry = await startServer((_, response) =>
      response.writeHead(401, { 'www-authenticate': `Bearer realm="${other.url}/token"` }).end(),
    );
    vi.stubEnv('SYNCLINT_FETCH_HOSTS', [redirect.host, index.host, registry.host].join());
    for (const url of [redirect.url, index.url, `oci://${registry.host}`])
      expect(reasons(await installing(url).lint('--fetch', '--fetch-hosts', '127.0.0.1'))).toEqual([
        expect.stringContaining(`${other.host} is not among the hosts of SYNCLINT_FETCH_HOSTS`),
      ]);
    expect(other.connections).toBe(0);
    vi.stubEnv('SYNCLINT_FETCH_HOSTS', '');
    const hosts = `${redirect.host},${other.host}`;
    expect(await installing(redirect.url).rendered('--fetch', '--fetch-hosts', hosts)).toEqual(INSTALLED);
  });

  it.each(['SSL_CERT_FILE', 'SSL_CERT_DIR', 'NODE_EXTRA_CA_CERTS'])('trusts the authority in %s', async (variable) => {
    const tls = makeCertificate();
    const { rendered, lint } = installing((await startRepository([shop('1.0.0')], tls)).url);
    expect(reasons(await lint('--fetch'))).toEqual([expect.stringMatching(/certificate of .* is not trusted/)]);
    vi.stubEnv(variable, variable === 'SSL_CERT_DIR' ? dirname(tls.certFile) : tls.certFile);
    expect(await rendered('--fetch')).toEqual(INSTALLED);
  });

  it.each(['http', 'https'])('goes through the proxy for %s, but not to this machine', async (scheme) => {
    const [tls, proxy] = [makeCertificate(), await startProxy()];
    const server = await startRepository([shop('1.0.0')], scheme === 'https' ? tls : undefined);
    vi.stubEnv('SSL_CERT_FILE', tls.certFile);
    vi.stubEnv(`${scheme}_proxy`, `me:secret@${proxy.host}`);
    expect(await installing(server.url).rendered('--fetch')).toEqual(INSTALLED);
    expect(proxy.connections).toBe(0);
    expect(await installing(`${scheme}://charts.example.test:${server.port}`).rendered('--fetch')).toEqual(INSTALLED);
    expect(proxy.requests[0]).toMatchObject({ 'proxy-authorization': `Basic ${btoa('me:secret')}` });
  });

  it('passes the proxy by for a host in NO_PROXY', async () => {
    const [server, proxy] = [await startRepository([shop('1.0.0')]), await startProxy()];
    vi.spyOn(dns, 'lookup').mockImplementation((_name, { all }, done) =>
      all ? done(null, [{ address: '127.0.0.1', family: 4 }]) : done(null, '127.0.0.1', 4),
    );
    vi.stubEnv('HTTP_PROXY', proxy.url);
    vi.stubEnv('NO_PROXY', 'other.test,example.test');
    expect(await installing(`http://charts.example.test:${server.port}`).rendered('--fetch')).toEqual(INSTALLED);
    expect(proxy.connections).toBe(0);
  });

  it('says that it is the proxy that refuses, without its password', async () => {
    const proxy = await startServer(() => {});
    proxy.server.on('connect', (_, client) => client.end('HTTP/1.1 407 Who\r\n\r\n'));
    vi.stubEnv('HTTPS_PROXY', `http://me:secret@${proxy.host}`);
    expect((await downloader()('https://charts.example.test')).cause).toBe(
      'the proxy answered 407 for charts.example.test',
    );
    await proxy.stop();
    expect((await downloader()('https://charts.example.test')).cause).toBe(`connection refused by ${proxy.host}`);
  });

  it('gives up on a proxy that hangs up', async () => {
    const proxy = await startServer(() => {});
    proxy.server.on('connect', (_, client) => client.end());
    vi.stubEnv('HTTPS_PROXY', proxy.url);
    expect((await downloader()('https://charts.example.test')).cause).toContain('was cut');
    expect(proxy.connections).toBe(4);
  });

  it('stops asking a server that is out of service', async () => {
    const [server, get] = [await startServer((_, response) => response.writeHead(503).end()), downloader()];
    await Promise.all([get(server.url), get(server.url)]);
    expect((await get(server.url)).cause).toContain('503');
    expect(server.requests).toHaveLength(8);
  });

  it('waits as long as a 429 asks', async () => {
    let opensAt: number;
    const server = await startRepository([shop('1.0.0')], undefined, (_, response) => {
      opensAt ??= Date.now() + 900;
      return Date.now() < opensAt && response.writeHead(429, { 'retry-after': 1 }).end();
    });
    expect(await installing(server.url).rendered('--fetch')).toEqual(INSTALLED);
    expect(server.paths()).toEqual(['/index.yaml', '/index.yaml', '/shop-1.0.0.tgz']);
  });

  it.each([
    [429, { 'retry-after': new Date(Date.now() + 3_600_000).toUTCString() }, 1, 'asks for a wait of more than 60 s'],
    [503, {}, 4, 'answered 503 Service Unavailable'],
    [302, { location: '/again' }, 11, 'the limit of 10 redirects'],
  ])('gives up on %i', async (status, headers, count, cause) => {
    const server = await startServer((_, response) => response.writeHead(status, headers).end());
    expect(await downloader()(server.url)).toMatchObject({ is: 'failed', cause: expect.stringContaining(cause) });
    expect(server.requests).toHaveLength(count);
  });

  it('tries again when a connection is cut, before or within the answer', async () => {
    const cuts = [
      (response) => response.destroy(),
      (response) => response.writeHead(200, { 'content-length': 999 }).write('apiVersion', () => response.destroy()),
    ];
    const { url } = await startRepository([shop('1.0.0')], undefined, (_, response) => {
      const cut = cuts.shift();
      cut?.(response);
      return cut;
    });
    expect(await installing(url).rendered('--fetch')).toEqual(INSTALLED);
    expect(cuts).toEqual([]);
  });

  it('stops asking a host that is down', async () => {
    const [server, get] = [await startServer((_, response) => response.end('up')), downloader()];
    await server.stop();
    await Promise.all([get(`${server.url}/a`), get(`${server.url}/b`)]);
    await once(server.server.listen(server.port, '127.0.0.1'), 'listening');
    expect(await get(`${server.url}/c`)).toMatchObject({ is: 'failed' });
    expect(String(await downloader()(server.url))).toBe('up');
    expect(server.requests).toHaveLength(1);
  });

  it('makes four requests to a server at once', async () => {
    const [waiting, get] = [[], downloader()];
    const server = await startServer((_, response) => {
      if (waiting.push(response) === 4) for (const each of waiting.splice(0)) each.end();
    });
    await Promise.all(Array.from({ length: 20 }, () => get(server.url)));
    expect(server.requests).toHaveLength(20);
    expect(server.connections).toBeLessThanOrEqual(8);
  });

  it('holds an answer to its limit, also once it is inflated', async () => {
    const { url } = await startServer((request, response) => {
      const text = 'a'.repeat(request.url === '/small' ? 3 : 2 ** 20 + 1);
      if (request.url === '/plain') response.end(text);
      else response.setHeader('content-encoding', 'gzip').end(gzipSync(text));
    });
    const get = downloader({ maxBytes: 2 ** 20, isText: true });
    expect(String(await get(`${url}/small`))).toBe('aaa');
    for (const path of ['plain', 'packed'])
      expect((await get(`${url}/${path}`)).cause).toBe('it is larger than the limit of 1 MiB');
  });

  it('rejects when it is cancelled', async () => {
    const controller = new AbortController();
    const { url } = await startServer(() => controller.abort());
    await expect(downloader({ signal: controller.signal })(url)).rejects.toMatchObject({ name: 'AbortError' });
  });
});
