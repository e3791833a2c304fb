import { startServer } from '../fetch/servers.ts';
import { TOKEN } from './action.ts';

export const BOT = 'github-actions[bot]';

/**
 * The parts of GitHub's and GitLab's APIs that comments use, for request 7 of one repository, on loopback.
 * `comments` are `{ author, body }`. With `isReadOnly`, the token is a fork's.
 */
export async function startForge(comments = [], { isReadOnly = false } = {}) {
  const writes = [];
  const answer = (method, { pathname, searchParams }, sent) => {
    const route = `${method} ${pathname}`;
    if (route === 'POST /graphql') return [200, { data: { viewer: { login: BOT } } }];
    if (route === 'GET /api/v4/user') return [200, { username: BOT }];
    if (method !== 'GET' && isReadOnly) return [403, { message: `${TOKEN} may not` }];
    if (/^\/(repos\/acme\/fleet\/issues\/7\/comments|api\/v4\/projects\/3\/merge_requests\/7\/notes)$/.test(pathname)) {
      if (method === 'POST') return [201, { id: comments.push({ author: BOT, body: sent.body }) }];
      const [size, page] = [Math.min(searchParams.get('per_page') ?? 30, 100), searchParams.get('page') ?? 1];
      const all = comments.map(({ author: login, body }, index) => {
        return { id: index + 1, body, user: { login }, author: { username: login } };
      });
      return [200, all.slice((page - 1) * size, page * size)];
    }
    const edit =
      /^(?:PATCH \/repos\/acme\/fleet\/issues\/comments|PUT \/api\/v4\/projects\/3\/merge_requests\/7\/notes)\/(\d+)$/;
    const comment = comments[edit.exec(route)?.[1] - 1];
    return comment ? [200, Object.assign(comment, { body: sent.body })] : [404, {}];
  };
  const server = await startServer(async (request, response) => {
    const { method, headers } = request;
    const text = Buffer.concat(await request.toArray()).toString();
    const sent = headers['content-type'] === 'application/json' ? JSON.parse(text) : {};
    const isKnown = headers.authorization === `Bearer ${TOKEN}`;
    const [status, body] = isKnown ? answer(method, new URL(request.url, server.url), sent) : [401, {}];
    if (sent.body && status < 300) writes.push(method);
    response.writeHead(status).end(JSON.stringify(body));
  });
  const github = {
    GITHUB_API_URL: server.url,
    GITHUB_GRAPHQL_URL: `${server.url}/graphql`,
    GITHUB_REPOSITORY: 'acme/fleet',
  };
  const gitlab = {
    GITHUB_API_URL: '',
    CI_API_V4_URL: `${server.url}/api/v4`,
    CI_MERGE_REQUEST_PROJECT_ID: '3',
    CI_MERGE_REQUEST_IID: '7',
  };
  return Object.assign(server, { comments, writes, github, gitlab });
}
