/** Answers a registry's 401, as the token protocol of Docker's distribution has it. */
import { cachePer } from '../../base/collections.ts';
import { isLoopback, type NetworkAccess } from './access.ts';
import { type Answer, statusOf } from './exchange.ts';
import { ask, basic, jsonIn } from './http.ts';
import { type Login, registryLogin, TOKEN_USER } from './logins.ts';
import { failed, Miss } from './miss.ts';

export interface Authorization {
  readonly header: string;
  readonly isLoggedIn: boolean;
  /** A clause on the login that went into it, or on why none did, for when it is refused. */
  readonly note: string;
}

type Parameters = Readonly<Record<string, string | undefined>>;

/** By the signal of a job, so that a helper runs once for each registry, and a later job sees a new login. */
const logins = cachePer<AbortSignal, string, ReturnType<typeof registryLogin>>();

/** The login is that of the host that sent the challenge. It goes to that host, or to the token server that it names. */
export async function authorize(
  network: NetworkAccess,
  refusal: Answer,
  path: string,
  signal: AbortSignal,
): Promise<Authorization | Miss> {
  const { url } = refusal;
  const challenge = String(refusal.headers['www-authenticate']);
  const pairs = [...challenge.matchAll(/(\w+)=(?:"([^"]*)"|([^\s,]+))/g)];
  const parameters: Parameters = Object.fromEntries(pairs.map(([, key = '', a, b]) => [key.toLowerCase(), a ?? b]));
  const realm = /(?:^|,)\s*bearer\s/i.test(challenge) ? URL.parse(parameters.realm ?? '') : null;

  const found = await logins(signal, url.host, () => registryLogin(url.host, signal));
  const { login, note } = usableLogin(found, url, realm ?? url);
  if (!realm)
    return login
      ? { header: basic(login.user, login.secret), isLoggedIn: true, note }
      : failed(`${statusOf(refusal)}, ${note}`);

  const query = { service: parameters.service ?? '', scope: parameters.scope ?? `repository:${path}:pull` };
  let answer = await askForToken(network, realm, query, login, signal);
  // A login that has expired must not hide what anyone may read.
  const isRefused = login && !(answer instanceof Miss) && [400, 401, 403].includes(answer.status);
  if (isRefused) answer = await askForToken(network, realm, query, undefined, signal);
  if (answer instanceof Miss) return answer;
  if (answer.status !== 200) return failed(`${statusOf(answer)}, ${note}`);
  const body = jsonIn(answer.body);
  const token = body.at('token').string() || body.at('access_token').string();
  return token
    ? { header: `Bearer ${token}`, isLoggedIn: Boolean(login && !isRefused), note }
    : failed(`${realm.host} sent no token`);
}

function usableLogin(found: Login | Miss | undefined, registry: URL, realm: URL): { login?: Login; note: string } {
  if (!found) return { note: `and there are no credentials for ${registry.host}` };
  if (found instanceof Miss) return { note: `and ${found.cause}` };
  // The repository can ask for plain HTTP, and must not be able to expose a login that way.
  const isSafe = (url: URL) =>
    url.protocol === 'https:' || found.isForPlainHttp || (isLoopback(url) && isLoopback(registry));
  return isSafe(registry) && isSafe(realm)
    ? { login: found, note: `with your credentials for ${registry.host}` }
    : { note: `and your credentials for ${registry.host} are not sent over plain HTTP` };
}

function askForToken(
  network: NetworkAccess,
  realm: URL,
  query: Readonly<Record<string, string>>,
  login: Login | undefined,
  signal: AbortSignal,
): Promise<Answer | Miss> {
  if (login?.user === TOKEN_USER) {
    const grant = { grant_type: 'refresh_token', refresh_token: login.secret, client_id: 'synclint' };
    return ask(network, realm, { signal, form: new URLSearchParams({ ...query, ...grant }) });
  }
  const url = new URL(realm);
  for (const [key, value] of Object.entries(query)) if (value) url.searchParams.set(key, value);
  const authorization = login && basic(login.user, login.secret);
  const credentialsFor = ({ origin }: URL) => (origin === realm.origin ? { authorization } : undefined);
  return ask(network, url, { signal, credentialsFor });
}
