/** One comment on a pull request of GitHub or a merge request of GitLab, which is kept up to date. */
import type { Field } from '../../model/field.ts';
import type { NetworkAccess } from './access.ts';
import { exchange, type RequestOptions, statusOf } from './exchange.ts';
import { jsonIn } from './http.ts';
import { Miss } from './miss.ts';

const PAGE_SIZE = 100;
const MAX_PAGES = 200;

/** Only the API that the CI runner names is contacted, and no redirect is followed. */
const API_ACCESS: NetworkAccess = { isLimited: false, refusalOf: () => undefined };

/** The comments of one request, in the terms of its forge's API. */
export interface Thread {
  readonly url: string;
  /** The request whose answer names the token's owner, at `path`. */
  readonly self: { readonly url: string; readonly json?: RequestOptions['json']; readonly path: readonly string[] };
  /** Where a comment names its author. */
  readonly authorPath: readonly string[];
  readonly editMethod: 'PATCH' | 'PUT';
  urlOfComment(id: unknown): string;
}

export const pullRequestThread = (repositoryUrl: string, graphqlUrl: string, number: number): Thread => ({
  url: `${repositoryUrl}/issues/${number}/comments`,
  // The REST API's `/user` refuses the token of a workflow or an app.
  self: {
    url: graphqlUrl,
    json: { method: 'POST', value: { query: '{ viewer { login } }' } },
    path: ['data', 'viewer', 'login'],
  },
  authorPath: ['user', 'login'],
  editMethod: 'PATCH',
  urlOfComment: (id) => `${repositoryUrl}/issues/comments/${id}`,
});

export function mergeRequestThread(apiUrl: string, project: string, number: string): Thread {
  const url = `${apiUrl}/projects/${project}/merge_requests/${number}/notes`;
  return {
    url,
    self: { url: `${apiUrl}/user`, path: ['username'] },
    authorPath: ['author', 'username'],
    editMethod: 'PUT',
    urlOfComment: (id) => `${url}/${id}`,
  };
}

/** The forge did not do as it was asked. The message is a clause, and holds none of the server's words. */
export class ForgeError extends Error {
  readonly status: number | undefined;

  constructor(cause: string, status?: number) {
    super(cause);
    this.status = status;
  }
}

export interface Comment {
  /** Its first line, by which a later run knows it. */
  readonly marker: string;
  readonly text: string;
  /** It is worth replacing an earlier comment, but not starting one. */
  readonly onlyUpdates: boolean;
}

export type CommentOutcome = 'added' | 'updated' | 'unchanged' | 'unneeded';

export async function keepComment(thread: Thread, token: string, comment: Comment): Promise<CommentOutcome> {
  const body = `${comment.marker}\n${comment.text}`.trimEnd();
  const earlier = await findComment(thread, token, comment.marker);
  if (earlier?.at('body').string() === body) return 'unchanged';
  if (!earlier && comment.onlyUpdates) return 'unneeded';
  const url = earlier ? thread.urlOfComment(earlier.at('id').value) : thread.url;
  await call(url, token, { method: earlier ? thread.editMethod : 'POST', value: { body } });
  return earlier ? 'updated' : 'added';
}

/** Anyone can write the marker, so the author must be the token's owner too. */
async function findComment({ url, self, authorPath }: Thread, token: string, marker: string) {
  const owner = (await call(self.url, token, self.json)).at(...self.path).string();
  if (!owner) throw new ForgeError('the API did not say whose token this is');
  const isOurs = (comment: Field) =>
    comment.at(...authorPath).string() === owner && comment.at('body').string()?.startsWith(marker);
  for (let page = 1; page <= MAX_PAGES; page++) {
    const comments = (await call(`${url}?per_page=${PAGE_SIZE}&page=${page}`, token)).items();
    const ours = comments.find(isOurs);
    // GitLab drops from a page the notes that the user may not see, so only an empty page is the last.
    if (ours || !comments.length) return ours;
  }
  throw new ForgeError(`there are more than ${MAX_PAGES} pages of comments`);
}

async function call(address: string, token: string, json?: RequestOptions['json']): Promise<Field> {
  const url = URL.parse(address);
  if (!url) throw new ForgeError("the API's address is not a URL");
  const answer = await exchange(API_ACCESS, url, {
    signal: new AbortController().signal,
    accept: 'application/json',
    json,
    credentialsFor: () => ({ authorization: `Bearer ${token}` }),
  });
  if (answer instanceof Miss) throw new ForgeError(answer.cause);
  if (answer.status >= 300) throw new ForgeError(statusOf(answer), answer.status);
  return jsonIn(answer.body);
}
