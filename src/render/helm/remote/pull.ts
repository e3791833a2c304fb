/** Checks what a repository says about a remote chart, before anything is asked of a server. */
import { isLoopback } from '../../../host/network/access.ts';
import { looksPinned } from '../../../host/source-store.ts';
import { isUnknown } from '../../../model/unknown.ts';
import type { RemoteChart } from '../request.ts';

const LOCATION = /^(?:https?|oci):\/\/[^\s/?#\p{C}][^\s#\p{C}]*$/u;
const NAME_PART = /^\w[\w.+-]*$/;
const DIGEST = /^sha256:[\da-f]{64}$/;
const VERSION_OR_RANGE = /^[\w .,|*^~<>=!+-]*$/;
const EXACT_VERSION = /^v?\d+\.\d+\.\d+(?:-[\w.-]+)?(?:\+[\w.-]+)?$/;

/** All that decides what is downloaded. */
export interface Pull extends Pick<RemoteChart, 'name' | 'digest' | 'isArchive' | 'plainHttp' | 'selection'> {
  readonly repository: string;
  /** Empty if none is given. */
  readonly version: string;
  /** It names the same chart for ever, which a range or a tag such as `latest` does not. */
  readonly isPinned: boolean;
}

/** Gives the reason instead, if the chart cannot be asked for. */
export function pullOf(chart: RemoteChart & { readonly repository: string }): Pull | string {
  const { name, digest, isArchive, selection } = chart;
  const repository = chart.repository.replace(/\/$/, '');
  // A tag cannot hold the `+` of a version, so registries have `_` there.
  const version = digest ? '' : (chart.version?.trim().replace('_', '+') ?? '');
  if ([repository, name, version, digest, selection?.semverFilter].some(isUnknown))
    return 'its address or version is not known';
  if (!LOCATION.test(repository)) return 'only http, https and oci addresses are downloaded';
  const isValid = name.split('/').every((part) => NAME_PART.test(part)) && VERSION_OR_RANGE.test(version);
  if (!isValid || (digest && !DIGEST.test(digest))) return 'its name or version is not valid';

  const isPinned = isArchive ? looksPinned(name) : Boolean(digest) || EXACT_VERSION.test(version);
  // A registry on this machine is asked over TLS first, whatever the source says.
  const url = URL.parse(repository);
  const plainHttp = Boolean(chart.plainHttp && url?.protocol === 'oci:' && !isLoopback(url));
  return { repository, name, version, digest, isArchive, plainHttp, selection, isPinned };
}

/** Its key in the cache. It is spelt as the arguments of `helm pull`, as in the caches that users already have. */
export function cacheKeyOf({ repository, name, version, digest, isArchive, plainHttp, selection }: Pull): string {
  const url = `${repository}/${name}`;
  if (isArchive) return JSON.stringify(['--', url]);
  const versionFlag = version ? [`--version=${version}`] : [];
  if (!url.startsWith('oci://')) return JSON.stringify([`--repo=${repository}`, ...versionFlag, '--', name]);
  const filter = selection?.semverFilter ? [selection.semverFilter] : [];
  const target = digest ? `${url}@${digest}` : url;
  return JSON.stringify([...(plainHttp ? ['--plain-http'] : []), ...versionFlag, '--', target, ...filter]);
}
