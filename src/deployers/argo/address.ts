import { isConstraint, isVersion } from '../../base/semver.ts';
import type { Address } from '../../model/address.ts';
import type { Field } from '../../model/field.ts';
import { gitAddress, isFullCommit, refsNamed } from '../../tools/git/address.ts';

/** What Argo CD downloads for a `repoURL` and its revision, as its `lsRemote` and the OCI client's `resolveRevision` read them. */
export function addressOf(repoUrl: Field, target: Field): Address | undefined {
  if (repoUrl.unknown || target.unknown) return undefined;
  const url = repoUrl.string() ?? '';
  const written = target.text() ?? '';
  const range = written && !isVersion(written) && isConstraint(written) ? written : undefined;
  if (url.startsWith('oci://')) {
    const key = written.startsWith('sha256:') ? 'digest' : range ? 'semver' : 'tag';
    return written ? { kind: 'artifact', url, [key]: written, isChartUnwrapped: true } : undefined;
  }
  const name = written || 'HEAD';
  const revision = `revision ${name}`;
  if (isFullCommit(name)) return gitAddress(url, { revision, commit: name });
  return gitAddress(url, { revision, range, refs: refsNamed(name), commit: /^[\da-f]{7,}$/i.exec(name)?.[0] });
}
