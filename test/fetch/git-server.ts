import { execFileSync, spawn } from 'node:child_process';
import { mkdirSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { buffer } from 'node:stream/consumers';
import { makeDirectory } from '../support/repository.ts';
import { startServer } from './servers.ts';

const IDENTITY = ['-c', 'user.name=Test', '-c', 'user.email=test@example.com'];

/**
 * `git http-backend` on loopback, until the test ends. It serves plain files too, from `files` by their path.
 * `intercept` may answer a request first, and then returns true.
 */
export async function startGitServer({ tls = undefined, intercept = () => false } = {}) {
  const root = makeDirectory();
  const files = {};
  const answer = async (request, response) => {
    if (intercept(request, response)) return;
    const { pathname } = new URL(request.url, 'http://host');
    if (/\/(?:info\/refs|git-upload-pack)$/.test(pathname)) await backend(root, request, response);
    else response.writeHead(pathname in files ? 200 : 404).end(files[pathname]);
  };
  const { host, url: origin, requests, stop } = await startServer(answer, tls);
  const repository = (name) => repositoryAt(join(root, name), `${origin}/${name}`);
  return { host, origin, requests, files, stop, repository };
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
