/** Charts from HTTP repositories. */
import { isConstraint } from '../../../base/semver.ts';
import { nearest } from '../../../base/spelling.ts';
import { highestMatch, nearestVersionsHint } from '../../../base/version-choice.ts';
import type { NetworkAccess } from '../../../host/network/access.ts';
import { download } from '../../../host/network/http.ts';
import { failed, Miss, UnknownName } from '../../../host/network/miss.ts';
import { hasDigest } from '../../../host/network/registry.ts';
import type { KeyedCache } from '../../../snapshot/keyed-cache.ts';
import { fromRegistry } from './from-registry.ts';
import type { Pull } from './pull.ts';
import { type IndexEntry, RepositoryIndex } from './repository-index.ts';
import { repositoryLogin } from './repository-login.ts';

const MAX_INDEX_BYTES = 128 * 2 ** 20;

export interface Connection {
  readonly network: NetworkAccess;
  readonly memory: KeyedCache;
  readonly signal: AbortSignal;
}

/** The URL of a packaged chart. No index vouches for a 404, which is also what GitHub says of a private file. */
export async function fromAddress({ network, signal }: Connection, pull: Pull): Promise<Buffer | Miss> {
  const url = URL.parse(`${pull.repository}/${pull.name}`);
  if (!url) return failed('its address is not a URL');
  const archive = await download(network, url, { signal, credentialsFor: repositoryLogin(url).credentialsFor(url) });
  return archive instanceof Miss ? failed(archive.cause) : archive;
}

export async function fromRepository(connection: Connection, pull: Pull): Promise<Buffer | Miss> {
  const { network, memory, signal } = connection;
  const base = URL.parse(pull.repository);
  if (!base) return failed('its address is not a URL');
  base.pathname = base.pathname.replace(/\/*$/, '/');
  const login = repositoryLogin(base);
  const index = await memory.get(`index ${base}`, async () => {
    const options = { signal, isText: true, maxBytes: MAX_INDEX_BYTES, credentialsFor: login.credentialsFor(base) };
    const text = await download(network, resolve('index.yaml', base) ?? base, options);
    return text instanceof Miss ? failed(`${text.cause}, for index.yaml`) : new RepositoryIndex(text);
  });
  const entry = index instanceof Miss ? index : choose(index, pull, login.hasPassword);
  if (entry instanceof Miss) return entry;

  const url = entry.url ? resolve(entry.url, base) : null;
  if (!url) return failed(`the index has no valid address for version ${entry.version}`);
  const archive = await (url.protocol === 'oci:'
    ? fromRegistry(network, artifactAt(url, entry), signal)
    : download(network, url, { signal, credentialsFor: login.credentialsFor(url) }));
  if (archive instanceof Miss) return failed(`${archive.cause}, for version ${entry.version} of the index`);
  // For a chart in a registry, the index may give the digest of the manifest. The registry's own has been checked.
  const isIntact = !entry.digest || url.protocol === 'oci:' || hasDigest(archive, entry.digest);
  return isIntact ? archive : failed(`the archive of version ${entry.version} does not have the digest in the index`);
}

/** Follows Helm's `IndexFile.Get`, which Flux and Argo CD agree with: the version as written, else the highest match. */
function choose(index: RepositoryIndex, { name, version }: Pull, wasLoggedIn: boolean): IndexEntry | Miss {
  const entries = index.entriesOf(name);
  if (!entries.length) {
    const names = index.names();
    if (!names) return failed('its index.yaml is not the index of a chart repository');
    // Some servers show a repository that is not ours to read as an empty one.
    if (!names.length) return failed('its index lists no charts');
    const meant = nearest(name, names);
    return new UnknownName(`the index has no such chart${meant ? `; the nearest is ${meant}` : ''}`);
  }
  const versions = entries.map((entry) => entry.version);
  const chosen = versions.includes(version) ? version : highestMatch(versions, version || '*');
  const entry = entries.find((each) => each.version === chosen);
  if (entry) return entry;
  // With no version, `--devel` would take a prerelease. A word in place of a range may be a placeholder.
  if (!version) return failed('the index has only prereleases of it');
  if (!isConstraint(version)) return failed(`${version} is neither a version nor a range`);
  return new Miss('absent', `no version matches ${version}${nearestVersionsHint(version, versions)}`, wasLoggedIn);
}

/** Follows Helm's `ResolveReferenceURL`: a relative address keeps the repository's query, which may be its token. */
function resolve(reference: string, base: URL): URL | null {
  const url = URL.parse(reference, base.href);
  if (url && !URL.canParse(reference) && url.origin === base.origin) url.search = base.search;
  return url;
}

/** `oci://host/path/name:tag`, as Bitnami's index has. */
function artifactAt({ host, pathname }: URL, entry: IndexEntry): Omit<Pull, 'isPinned'> {
  const [tagged = '', digest] = pathname.slice(1).split('@');
  const [name = '', version = entry.version] = tagged.split(':');
  return { repository: `oci://${host}`, name, version, digest };
}
