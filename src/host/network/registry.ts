/** Reads OCI registries, by the distribution specification. */
import { createHash } from 'node:crypto';
import { RE2JS } from 're2js';
import { isConstraint } from '../../base/semver.ts';
import { highestMatch, isFullVersion, nearestVersionsHint } from '../../base/version-choice.ts';
import type { ArtifactAddress } from '../../model/address.ts';
import type { Field } from '../../model/field.ts';
import type { NetworkAccess } from './access.ts';
import { type Answer, statusOf } from './exchange.ts';
import { jsonIn } from './http.ts';
import { failed, Miss, UnknownName } from './miss.ts';
import { RegistrySession } from './registry-session.ts';

export const CHART_LAYER = 'application/vnd.cncf.helm.chart.content.v1.tar+gzip';

const MANIFEST_TYPES = [
  'application/vnd.oci.image.manifest.v1+json',
  'application/vnd.oci.image.index.v1+json',
  'application/vnd.docker.distribution.manifest.v2+json',
  'application/vnd.docker.distribution.manifest.list.v2+json',
].join(', ');
const REPOSITORY = /^oci:\/\/([^/\\@\s?#]+)\/(\w[\w.-]*(?:\/\w[\w.-]*)*)\/?$/;
const TAG = /^\w[\w.-]{0,127}$/;
const DIGEST = /^(?:sha256:[\da-f]{64}|sha512:[\da-f]{128})$/;
const MAX_TAG_PAGES = 200;

/** With no digest, range or tag, it asks for `latest`. */
type ArtifactRequest = Omit<ArtifactAddress, 'kind'>;

interface Manifest {
  readonly digest: string;
  readonly layers: readonly { readonly mediaType: string | undefined; readonly digest: string }[];
}

/** The manifest's digest, and the first layer, or the first of that media type. Follows Flux's `selectLayer`. */
export async function pullArtifact(
  network: NetworkAccess,
  request: ArtifactRequest,
  signal: AbortSignal,
): Promise<{ digest: string; layer: Buffer; isChart: boolean } | Miss> {
  const registry = openRegistry(network, request, signal);
  if (registry instanceof Miss) return registry;
  const manifest = await manifestFor(registry, request);
  if (manifest instanceof Miss) return manifest;
  const { mediaType } = request;
  const chosen = manifest.layers.find((layer) => !mediaType || layer.mediaType === mediaType);
  if (!chosen) return failed(mediaType ? `it has no layer of type ${mediaType}` : 'it has no layers');
  const layer = await registry.blob(chosen.digest);
  return layer instanceof Miss ? layer : { digest: manifest.digest, layer, isChart: chosen.mediaType === CHART_LAYER };
}

/** Follows Flux's `getArtifactRef` and `getTagBySemver`. */
export async function manifestFor(registry: Registry, request: ArtifactRequest): Promise<Manifest | Miss> {
  const { digest, semver, semverFilter = '', tag, mediaType } = request;
  if (digest || !semver) return registry.manifest(digest || tag || 'latest');
  if (!isConstraint(semver)) return failed(`${semver} is not a range of versions`);
  const filter = compiled(semverFilter);
  if (!filter) return failed('its semverFilter is not a regular expression');
  const tags = await registry.tags();
  if (tags instanceof Miss) return tags;
  const versions = tags
    .filter((each) => filter.matcher(each).find())
    .map((each) => (mediaType === CHART_LAYER ? each.replaceAll('_', '+') : each))
    .filter(isFullVersion);
  return registry.highestOf(versions, semver, semverFilter && ` and the filter ${semverFilter}`);
}

function compiled(pattern: string): RE2JS | undefined {
  try {
    return RE2JS.compile(pattern);
  } catch {
    return undefined;
  }
}

export function openRegistry(
  network: NetworkAccess,
  { url: repository, plainHttp }: Pick<ArtifactRequest, 'url' | 'plainHttp'>,
  signal: AbortSignal,
): Registry | Miss {
  const [, written = '', path = ''] = REPOSITORY.exec(repository) ?? [];
  const isDockerHub = /^(?:index\.)?docker\.io$/.test(written);
  const url = URL.parse(`${plainHttp ? 'http' : 'https'}://${isDockerHub ? 'registry-1.docker.io' : written}`);
  if (!url) return failed('its address is not of the form oci://HOST/PATH');
  const fullPath = isDockerHub && !path.includes('/') ? `library/${path}` : path;
  return new Registry(new RegistrySession(network, url.origin, fullPath, signal));
}

/** One repository of a registry. All that it gives has the digest that was asked for. */
export class Registry {
  readonly #session: RegistrySession;

  constructor(session: RegistrySession) {
    this.#session = session;
  }

  /** There is at least one. */
  async tags(): Promise<string[] | Miss> {
    const tags: string[] = [];
    let next: string | undefined = 'tags/list?n=1000';
    for (let page = 0; next; page++) {
      if (page === MAX_TAG_PAGES) return failed(`its tags pass the limit of ${MAX_TAG_PAGES} pages`);
      const answer = await this.#session.get(next);
      if (answer instanceof Miss) return answer;
      if (answer.status === 404) return page ? failed(statusOf(answer)) : this.#missingRepository(answer);
      const list = jsonIn(answer.body);
      if (!list.at('tags').present && !list.at('name').present)
        return failed(`${answer.url.host} sent no list of tags`);
      for (const tag of list.at('tags').items()) tags.push(tag.string() ?? '');
      const link = /<([^>]+)>[^,]*rel="?next/.exec(String(answer.headers.link))?.[1];
      next = link && URL.parse(link, answer.url.href)?.href;
    }
    // Some registries show a repository that is not ours to read as an empty one.
    return tags.length ? tags : failed('the registry shows no tags for it');
  }

  /** The manifest of the highest of these versions in a range. */
  async highestOf(versions: readonly string[], range: string, condition = ''): Promise<Manifest | Miss> {
    const version = highestMatch(versions, range);
    if (version === undefined)
      return this.#absence(`no tag matches ${range}${condition}${nearestVersionsHint(range, versions)}`);
    const manifest = await this.manifest(version.replaceAll('+', '_'));
    return manifest instanceof Miss ? failed(manifest.cause) : manifest;
  }

  /** By tag or digest. */
  async manifest(reference: string): Promise<Manifest | Miss> {
    const top = await this.#document(reference);
    if (top instanceof Miss) return top;
    // Of an index, Flux takes the image for linux/amd64, which one without a platform counts as.
    const image = top.content
      .at('manifests')
      .items()
      .find((each) => (each.at('platform', 'architecture').string() ?? 'amd64') === 'amd64');
    const inner = image ? await this.#document(image.at('digest').string() ?? '') : top;
    if (inner instanceof Miss) return failed(inner.cause);
    const layers = inner.content.at('layers').items();
    return {
      digest: top.digest,
      layers: layers.map((each) => ({
        mediaType: each.at('mediaType').string(),
        digest: each.at('digest').string() ?? '',
      })),
    };
  }

  async blob(digest: string): Promise<Buffer | Miss> {
    if (!DIGEST.test(digest)) return failed('its manifest has no valid digest for the layer');
    const answer = await this.#session.get(`blobs/${digest}`);
    if (answer instanceof Miss) return answer;
    if (answer.status === 404) return failed(`${statusOf(answer)} for its layer`);
    return hasDigest(answer.body, digest) ? answer.body : failed('its layer does not have the digest in its manifest');
  }

  async #document(reference: string): Promise<{ digest: string; content: Field } | Miss> {
    const isDigest = DIGEST.test(reference);
    if (!isDigest && !TAG.test(reference)) return failed('its tag or digest is not valid');
    const answer = await this.#session.get(`manifests/${reference}`, MANIFEST_TYPES);
    if (answer instanceof Miss) return answer;
    if (answer.status === 404) return this.#missingManifest(answer, reference, isDigest);
    const promised = isDigest ? reference : String(answer.headers['docker-content-digest']);
    if (DIGEST.test(promised) && !hasDigest(answer.body, promised))
      return failed(`its manifest does not have the digest ${promised}`);
    return { digest: isDigest ? reference : digestOf(answer.body, 'sha256'), content: jsonIn(answer.body) };
  }

  /** A 404 may hide a private repository, so it counts only if the repository's tags can be read. */
  async #missingManifest(answer: Answer, reference: string, isDigest: boolean): Promise<Miss> {
    const tags = await this.tags();
    if (tags instanceof Miss) return tags;
    if (tags.includes(reference)) return failed(`${statusOf(answer)} for a tag that it lists`);
    if (isDigest) return this.#absence(`there is no digest ${reference}`);
    return this.#absence(`there is no tag ${reference}${nearestVersionsHint(reference, tags)}`);
  }

  #absence(cause: string): Miss {
    return new Miss('absent', cause, this.#session.isLoggedIn);
  }

  /** Only a registry that has no logins at all has no private repository to hide. */
  async #missingRepository(answer: Answer): Promise<Miss> {
    const isUnknown = jsonIn(answer.body).at('errors', 0, 'code').string() === 'NAME_UNKNOWN';
    const root = isUnknown && this.#session.isAnonymous ? await this.#session.get('/v2/') : undefined;
    const isOpen = root && !(root instanceof Miss) && root.status === 200 && this.#session.isAnonymous;
    return isOpen
      ? new UnknownName('the registry has no such repository')
      : failed(`${statusOf(answer)}, so the repository is missing or private`);
  }
}

const digestOf = (bytes: Buffer, algorithm: string): string =>
  `${algorithm}:${createHash(algorithm).update(bytes).digest('hex')}`;

/** `digest` is `sha256:…` or `sha512:…`. */
export const hasDigest = (bytes: Buffer, digest: string): boolean => digestOf(bytes, digest.slice(0, 6)) === digest;
