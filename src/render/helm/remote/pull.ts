/** Turns what a repository says about a remote chart into arguments that can only mean "download this chart". */
import { isUnknown } from '../../../model/unknown.ts';
import type { RemoteChart } from '../request.ts';

const LOCATION = /^(?:https?|oci):\/\/[^\s/?#\p{C}][^\s#\p{C}]*$/u;
const NAME_PART = /^\w[\w.+-]*$/;
const DIGEST = /^sha256:[\da-f]{64}$/;
const VERSION_OR_RANGE = /^[\w .,|*^~<>=!+-]*$/;
const EXACT_VERSION = /^v?\d+\.\d+\.\d+(?:-[\w.-]+)?(?:\+[\w.-]+)?$/;
const LOOPBACK = /^oci:\/\/(?:localhost|127(?:\.\d{1,3}){3}|\[::1\])(?::\d+)?\//;

export interface Pull {
  /** For `helm pull`. Equal charts have equal arguments. */
  readonly args: readonly string[];
  /** It names the same chart for ever, which a range does not. */
  readonly isPinned: boolean;
  /** What to run instead if a registry on this machine turns out to have no TLS. */
  readonly withoutTls?: readonly string[] | undefined;
}

/** Gives the reason instead, if the chart cannot be asked for. */
export function pullOf(chart: RemoteChart & { readonly repository: string }): Pull | string {
  const { name, digest, isArchive, plainHttp } = chart;
  const repository = chart.repository.replace(/\/$/, '');
  // A tag cannot hold the `+` of a version, so registries have `_` there.
  const version = chart.version?.trim().replace('_', '+') ?? '';
  if ([repository, name, version, digest].some(isUnknown)) return 'its address or version is not known';
  if (!LOCATION.test(repository)) return 'only http, https and oci addresses are downloaded';
  const isValid = name.split('/').every((part) => NAME_PART.test(part)) && VERSION_OR_RANGE.test(version);
  if (!isValid || (digest && !DIGEST.test(digest))) return 'its name or version is not valid';

  const url = `${repository}/${name}`;
  if (isArchive) return { args: ['--', url], isPinned: /\d+\.\d+\.\d+/.test(name) };
  const versionFlag = version && !digest ? [`--version=${version}`] : [];
  const isPinned = Boolean(digest) || EXACT_VERSION.test(version);
  if (!url.startsWith('oci://')) return { args: [`--repo=${repository}`, ...versionFlag, '--', name], isPinned };
  const args = [...versionFlag, '--', digest ? `${url}@${digest}` : url];
  const plain = ['--plain-http', ...args];
  if (LOOPBACK.test(url)) return { args, isPinned, withoutTls: plain };
  return { args: plainHttp ? plain : args, isPinned };
}
