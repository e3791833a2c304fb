import { execFile, spawn } from 'node:child_process';
import { once } from 'node:events';
import { readFileSync } from 'node:fs';
import { createServer } from 'node:http';
import { createServer as createSecureServer } from 'node:https';
import { join } from 'node:path';
import { promisify } from 'node:util';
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

/** A chart repository on loopback, until the test ends. It serves what `charts` holds at the time of each request. */
export async function startRepository(charts, tls = undefined) {
  const requests = [];
  const answer = (request, response) => {
    requests.push(request.url);
    const body =
      request.url === '/index.yaml' ? indexOf(charts) : charts.find(({ file }) => request.url === `/${file}`)?.bytes;
    response.writeHead(body ? 200 : 404).end(body);
  };
  const server = tls ? createSecureServer(tls, answer) : createServer(answer);
  const repository = {
    url: '',
    connections: 0,
    downloads: () => requests.filter((path) => path.endsWith('.tgz')).sort(),
    async stop() {
      server.closeAllConnections();
      await new Promise((resolve) => server.close(resolve));
    },
  };
  server.on('connection', () => repository.connections++);
  await once(server.listen(0, LOOPBACK), 'listening');
  onTestFinished(repository.stop);
  repository.url = `${tls ? 'https' : 'http'}://${LOOPBACK}:${server.address().port}`;
  return repository;
}

function indexOf(charts) {
  const entries = {};
  for (const { name, version, file } of charts)
    entries[name] = [...(entries[name] ?? []), { apiVersion: 'v2', name, version, urls: [file] }];
  return JSON.stringify({ apiVersion: 'v1', entries });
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
  return { host, url: `oci://${host}/charts`, registryConfig, push, stop };
}
