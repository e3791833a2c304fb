import { splice } from '../../../base/span.ts';
import type { Member } from '../chart/members.ts';
import type { Release } from './release.ts';
import type { Variant } from './variant.ts';

/** The version with 1 added to its last number. Build metadata and digests do not count. */
export function successor(version: string): string {
  const end = version.search(/[+@]|$/);
  const last = [...version.slice(0, end).matchAll(/\d+/g)].at(-1);
  if (!last) return `${version.slice(0, end)}1${version.slice(end)}`;
  return splice(version, [{ start: last.index, end: last.index + last[0].length, text: String(BigInt(last[0]) + 1n) }]);
}

/** Gives the version that the templates see, for one that `Chart.yaml` has. */
export const versionsIn =
  ({ request }: Release, { nextVersion }: Variant) =>
  (member: Pick<Member, 'parent'>, key: 'version' | 'appVersion', written: string): string => {
    const version = nextVersion && written ? successor(written) : written;
    const suffix = key === 'version' && !member.parent ? request.versionSuffix?.replace(/^\+/, '') : undefined;
    return suffix ? `${version.split('+')[0]}+${suffix}` : version;
  };
