import { execFile, execFileSync, spawn } from 'node:child_process';
import { createHash } from 'node:crypto';
import { once } from 'node:events';
import { readFileSync } from 'node:fs';
import { createServer, get } from 'node:http';
import { createServer as createSecureServer } from 'node:https';
import { connect } from 'node:net';
import { join, posix } from 'node:path';
import { pipeline } from 'node:stream';
import { promisify } from 'node:util';
import { dump } from 'js-yaml';
import { create as createArchive } from 'tar';
import { onTestFinished, vi } from 'vitest';
import { makeDirectory } from '../support/repository.ts';
import { PROGRAM_TIMEOUT, toolPath } from '../support/tools.ts';

const LOOPBACK = '127.0.0.1';

/** A packaged chart. `files` are laid over a `Chart.yaml`. */
export function packChart(name, version, files) {
  const all = { 'Chart.yaml': `apiVersion: v2\nname: ${name}\nversion: ${version}\n`, ...files };
  const cwd = makeDirectory(Object.fromEntries(Object.entries(all).map(([file, text]) => [`${name}/${file}`, text])));
  const file = `${name}-${version}.tgz`;
  createArchive({ cwd, file: join(cwd, file), gzip: true, sync: true }, [name]);
  return { name, version, file, path: join(cwd, file), bytes: readFileSync(join(cwd, file)) };
}

/** A certificate for 127.0.0.1 and `*.example.test` that is its own authority, as the options of a server and as files. */
export function makeCertificate() {
  const cwd = makeDirectory();
  const request = 'req -x509 -newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes -keyout key -out cert -subj /CN=test';
  const args = [...request.split(' '), '-addext', 'subjectAltName=IP:127.0.0.1,DNS:*.example.test'];
  execFileSync('openssl', args, { cwd, stdio: 'ignore', timeout: PROGRAM_TIMEOUT });
  const [keyFile, certFile] = [join(cwd, 'key'), join(cwd, 'cert')];
  return { key: readFileSync(keyFile), cert: readFileSync(certFile), keyFile, certFile };
}

/** A server on loopback, until the test ends. It notes each request. */
export async function startServer(answer, tls = undefined) {
  const server = tls ? createSecureServer(tls, answer) : createServer(answer);
  const sockets = [];
  await once(server.listen(0, LOOPBACK), 'listening');
  const { port } = server.address();
  const started = {
    server,
    port,
    host: `${LOOPBACK}:${port}`,
    url: `${tls ? 'https' : 'http'}://${LOOPBACK}:${port}`,
    connections: 0,
    requests: [],
    async stop() {
      for (const socket of sockets) socket.destroy();
      await new Promise((resolve) => server.close(resolve));
    },
  };
  server.on('connection', (socket) => {
    started.connections = sockets.push(socket);
  });
  server.prependListener('request', ({ url, headers }) => started.requests.push({ url, ...headers }));
  onTestFinished(started.stop);
  return started;
}

/**
 * A chart repository on loopback. It serves what `charts` holds at the time of each request. `intercept` gets each
 * request first, and has answered it if it gives something true.
 */
export async function startRepository(charts, tls = undefined, intercept = undefined) {
  const server = await startServer((request, response) => {
    if (intercept?.(request, response)) return;
    const file = posix.basename(request.url.split('?')[0]);
    const body = file === 'index.yaml' ? indexOf(charts) : charts.find((chart) => chart.file === file)?.bytes;
    response.writeHead(body ? 200 : 404).end(body);
  }, tls);
  const paths = () => server.requests.map(({ url }) => url).sort();
  return Object.assign(server, { paths, downloads: () => paths().filter((path) => path.endsWith('.tgz')) });
}

function indexOf(charts) {
  const entries = {};
  for (const { name, version, file, bytes, url = file, digest = sha256(bytes) } of charts)
    entries[name] = [...(entries[name] ?? []), { apiVersion: 'v2', name, version, digest, urls: [url] }];
  return dump({ apiVersion: 'v1', entries }, { noArrayIndent: true });
}

const sha256 = (bytes) => createHash('sha256').update(bytes).digest('hex');

/** Hands a request on to a port of loopback, as a proxy does. */
export function forward(request, response, port) {
  const { pathname, search } = new URL(request.url, 'http://proxy');
  const options = { host: LOOPBACK, port, path: pathname + search, headers: request.headers };
  get(options, (answer) => answer.pipe(response.writeHead(answer.statusCode, answer.headers)));
}

/** A proxy that takes every name to mean loopback, so that a test can use names that are not this machine's. */
export async function startProxy() {
  const proxy = await startServer((request, response) => forward(request, response, new URL(request.url).port));
  proxy.server.on('connect', ({ url, headers }, client) => {
    proxy.requests.push({ url, ...headers });
    const target = connect(Number(url.split(':')[1]), LOOPBACK, () => client.write('HTTP/1.1 200 OK\r\n\r\n'));
    pipeline(client, target, client, () => {});
  });
  return proxy;
}

/** A real OCI registry on loopback, until the test ends. With `login`, it lets only that user in. */
export async function startRegistry(login = undefined) {
  const directory = makeDirectory({ users: login ? `${login.user}:${login.bcrypt}\n` : '' });
  const config = {
    version: '0.1',
    storage: { inmemory: {} },
    http: { addr: `${LOOPBACK}:0` },
    ...(login && { auth: { htpasswd: { realm: 'test', path: join(directory, 'users') } } }),
  };
  const file = join(makeDirectory({ 'config.yml': JSON.stringify(config) }), 'config.yml');
  const child = spawn(toolPath('docker-registry'), ['serve', file], { env: {}, stdio: ['ignore', 'ignore', 'pipe'] });
  const ended = once(child, 'close');
  const stop = async () => {
    child.kill('SIGKILL');
    await ended;
  };
  onTestFinished(stop);
  let log = '';
  child.stderr.on('data', (chunk) => {
    log += chunk;
  });
  const host = await vi.waitUntil(() => /listening on ([\d.]+:\d+)"/.exec(log)?.[1], { timeout: 50_000 });
  const logins = JSON.stringify({ auths: login ? { [host]: { auth: btoa(`${login.user}:${login.password}`) } } : {} });
  const home = makeDirectory({ 'config.json': logins });
  const registryConfig = join(home, 'config.json');
  /** Gives the digest. */
  const push = async ({ path }) => {
    const env = { HOME: home, HELM_REGISTRY_CONFIG: registryConfig };
    const args = ['push', '--plain-http', path, `oci://${host}/charts`];
    const { stdout, stderr } = await promisify(execFile)(toolPath('helm'), args, { env, timeout: PROGRAM_TIMEOUT });
    return /sha256:\w+/.exec(stdout + stderr)?.[0];
  };
  /** Gives one of a chart's tags another name too. Only for a registry without a login. */
  const tag = async (name, from, to) => {
    const type = 'application/vnd.oci.image.manifest.v1+json';
    const manifests = `http://${host}/v2/charts/${name}/manifests`;
    const body = await (await fetch(`${manifests}/${from}`, { headers: { accept: type } })).text();
    await fetch(`${manifests}/${to}`, { method: 'PUT', headers: { 'content-type': type }, body });
  };
  return { host, port: Number(host.split(':')[1]), url: `oci://${host}/charts`, registryConfig, push, tag, stop };
}
