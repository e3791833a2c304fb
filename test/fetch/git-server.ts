import { execFileSync, spawn } from 'node:child_process';
import { once } from 'node:events';
import { mkdirSync, writeFileSync } from 'node:fs';
import { createServer } from 'node:http';
import { createServer as createSecureServer } from 'node:https';
import { dirname, join } from 'node:path';
import { buffer } from 'node:stream/consumers';
import { onTestFinished } from 'vitest';
import { makeDirectory } from '../support/repository.ts';

const IDENTITY = ['-c', 'user.name=Test', '-c', 'user.email=test@example.com'];

/**
 * `git http-backend` on loopback, until the test ends. It serves plain files too, from `files` by their path.
 * `intercept` may answer a request first, and then returns true.
 */
export async function startGitServer({ tls = undefined, intercept = () => false } = {}) {
  const root = makeDirectory();
  const [requests, files] = [[], {}];
  const answer = async (request, response) => {
    requests.push(request);
    if (intercept(request, response)) return;
    const { pathname } = new URL(request.url, 'http://host');
    if (/\/(?:info\/refs|git-upload-pack)$/.test(pathname)) await backend(root, request, response);
    else response.writeHead(pathname in files ? 200 : 404).end(files[pathname]);
  };
  const server = tls ? createSecureServer(tls, answer) : createServer(answer);
  await once(server.listen(0, '127.0.0.1'), 'listening');
  const stop = async () => {
    server.closeAllConnections();
    await new Promise((resolve) => server.close(resolve));
  };
  onTestFinished(stop);
  const host = `127.0.0.1:${server.address().port}`;
  const origin = `${tls ? 'https' : 'http'}://${host}`;
  return {
    host,
    origin,
    requests,
    files,
    stop,
    repository: (name) => repositoryAt(join(root, name), `${origin}/${name}`),
  };
}

function repositoryAt(directory, url) {
  mkdirSync(directory, { recursive: true });
  const git = (...args) => execFileSync('git', [...IDENTITY, ...args], { cwd: directory, encoding: 'utf8' }).trim();
  git('init', '--quiet', '--initial-branch=main');
  return {
    url,
    directory,
    git,
    /** Gives the commit. */
    commit(files, tag = undefined) {
      for (const [file, text] of Object.entries(files)) {
        mkdirSync(dirname(join(directory, file)), { recursive: true });
        writeFileSync(join(directory, file), text);
        git('add', file);
      }
      git('commit', '--quiet', '--allow-empty', '--message=Change');
      if (tag) git('tag', '--annotate', '--message=Release', tag);
      return git('rev-parse', 'HEAD');
    },
  };
}

async function backend(root, request, response) {
  const { pathname, search } = new URL(request.url, 'http://host');
  const env = {
    PATH: process.env.PATH,
    GIT_PROJECT_ROOT: root,
    GIT_HTTP_EXPORT_ALL: '1',
    GIT_PROTOCOL: request.headers['git-protocol'],
    PATH_INFO: pathname.replace('.git/', '/'),
    QUERY_STRING: search.slice(1),
    REQUEST_METHOD: request.method,
    CONTENT_TYPE: request.headers['content-type'],
    HTTP_CONTENT_ENCODING: request.headers['content-encoding'],
  };
  const child = spawn('git', ['http-backend'], { env, stdio: ['pipe', 'pipe', 'ignore'] });
  request.pipe(child.stdin).on('error', () => {});
  const output = await buffer(child.stdout);
  const end = output.indexOf('\r\n\r\n');
  const lines = output.toString('latin1', 0, end).split('\r\n');
  const { Status = '200', ...headers } = Object.fromEntries(lines.map((line) => line.split(': ')));
  response.writeHead(Number.parseInt(Status, 10), headers).end(output.subarray(end + 4));
}
