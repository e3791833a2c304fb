import { groupBy } from '../base/collections.ts';
import { splitApiVersion } from '../model/object.ts';
import { atLeast } from '../model/version.ts';
import { builtInKinds } from './kinds.ts';
import { NEWEST_RELEASE, SERVED_TABLE } from './served-table.ts';

export interface ServedKind {
  readonly apiVersion: string;
  readonly kind: string;
  /** The first Kubernetes release that has it. */
  readonly since: string;
  /** The first release without it. */
  readonly removed?: string | undefined;
}

/** Every built-in kind under each version that it has had. */
const kindVersions: readonly ServedKind[] = SERVED_TABLE.flatMap(([apiVersion, kinds, since, removed]) =>
  kinds.split(' ').map((kind) => ({ apiVersion, kind, since, removed })),
);

const isRemovedIn = (kubeVersion: string, { removed }: ServedKind): boolean =>
  removed !== undefined && atLeast(kubeVersion, removed);

const existsIn = (kubeVersion: string, entry: ServedKind): boolean =>
  atLeast(kubeVersion, entry.since) && !isRemovedIn(kubeVersion, entry);

/** Since Kubernetes 1.24, a new beta version is off unless the cluster's owner turns it on. So is every alpha version. */
const isOnByDefault = ({ apiVersion, since }: ServedKind): boolean =>
  !apiVersion.includes('alpha') &&
  (!apiVersion.includes('beta') || !atLeast(since, '1.25') || apiVersion.startsWith('flowcontrol'));

/** What an API server of this release serves with its default flags. */
export const servedKinds = (kubeVersion: string): ServedKind[] =>
  kindVersions.filter((entry) => existsIn(kubeVersion, entry) && isOnByDefault(entry));

/** Why a release has no such kind under an `apiVersion`. */
export interface Unserved {
  readonly is: 'wrongGroup' | 'wrongVersion' | 'removed' | 'tooNew';
  /** The `apiVersion` to use there, if it has the kind at all. */
  readonly served: string | undefined;
  /** The release that removed the version, or that adds it. */
  readonly release?: string | undefined;
}

const BUILT_IN = new Set(builtInKinds.map(({ kind }) => kind));
const VERSIONS_OF_KIND = groupBy(
  kindVersions.filter(({ kind }) => BUILT_IN.has(kind)),
  ({ kind }) => kind,
);

export const hasEverBeenBuiltIn = (kind: string): boolean => kindVersions.some((entry) => entry.kind === kind);

const groupOf = (apiVersion: string): string => splitApiVersion(apiVersion).group;

/** For an `apiVersion` whose group is built in. A version that is off by default may have been turned on. */
export function unservedIn(kubeVersion: string, apiVersion: string, kind: string): Unserved | undefined {
  const versions = VERSIONS_OF_KIND.get(kind);
  const exact = versions?.find((entry) => entry.apiVersion === apiVersion);
  // An apiVersion with other characters holds a placeholder that some other tool fills in.
  if (!versions || !/^[\w./-]+$/.test(apiVersion)) return undefined;
  if (exact && existsIn(kubeVersion, exact)) return undefined;
  const current = versions.filter((entry) => existsIn(kubeVersion, entry));
  const served = preferred(current, apiVersion);
  if (exact) {
    return isRemovedIn(kubeVersion, exact)
      ? { is: 'removed', served, release: exact.removed }
      : { is: 'tooNew', served, release: exact.since };
  }
  if (!current.length) {
    const last = byAge(versions).at(-1);
    return last?.removed
      ? { is: 'removed', served, release: last.removed }
      : { is: 'tooNew', served, release: last?.since };
  }
  if (current.every((entry) => groupOf(entry.apiVersion) !== groupOf(apiVersion))) return { is: 'wrongGroup', served };
  const isPastTable = !atLeast(NEWEST_RELEASE, kubeVersion.replace(/^v?(\d+\.\d+).*/, '$1'));
  return isPastTable ? undefined : { is: 'wrongVersion', served };
}

const byAge = (versions: readonly ServedKind[]): ServedKind[] =>
  versions.toSorted((a, b) => Number(atLeast(a.since, b.since)) - Number(atLeast(b.since, a.since)));

/** The stable version that is like the written one, else the newest stable one, else the newest. */
function preferred(versions: readonly ServedKind[], written: string): string | undefined {
  const names = byAge(versions).map(({ apiVersion }) => apiVersion);
  const stable = names.filter((name) => /v\d+$/.test(name));
  const { version } = splitApiVersion(written);
  return stable.find((name) => splitApiVersion(name).version === version) ?? stable.at(-1) ?? names.at(-1);
}
