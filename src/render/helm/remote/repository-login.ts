import type { RequestOptions } from '../../../host/network/exchange.ts';
import { basic } from '../../../host/network/http.ts';
import { helmRepositoriesText } from '../../../host/network/logins.ts';
import { Field } from '../../../model/field.ts';
import { startOf } from '../../../model/origin.ts';
import { tryParse } from '../../../yaml/try-parse.ts';

interface RepositoryLogin {
  readonly hasPassword: boolean;
  /** For a request that starts at `target`. */
  credentialsFor(target: URL): RequestOptions['credentialsFor'];
}

/** What `helm repo add` has kept for the repository that an address lies in. */
export function repositoryLogin(address: URL): RepositoryLogin {
  const entry = entryFor(address);
  const [username, password = '', caFile, certFile, keyFile] = [
    'username',
    'password',
    'caFile',
    'certFile',
    'keyFile',
  ].map((key) => entry?.at(key).text() || undefined);
  const own = { authorization: username && basic(username, password), caFile, certFile, keyFile };
  const passesToAll = entry?.at('pass_credentials_all').value === true;
  return {
    hasPassword: Boolean(username || address.username),
    // As in Helm, `pass_credentials_all` reaches the host that the index names, but none that it redirects to.
    credentialsFor: (target) => (url) =>
      url.origin === address.origin || (passesToAll && url.origin === target.origin) ? own : { caFile },
  };
}

/** The one with the longest URL. The scheme must match too, so a login for HTTPS is not found for plain HTTP. */
function entryFor(address: URL): Field | undefined {
  const file = new Field(tryParse(helmRepositoriesText())?.[0], startOf('repositories.yaml'));
  const prefixOf = (url: URL | null) => (url ? url.origin + url.pathname.replace(/\/*$/, '/') : ' ');
  return file
    .at('repositories')
    .items()
    .map((entry) => ({ entry, prefix: prefixOf(URL.parse(entry.at('url').string() ?? '')) }))
    .filter(({ prefix }) => prefixOf(address).startsWith(prefix))
    .sort((a, b) => b.prefix.length - a.prefix.length)[0]?.entry;
}
