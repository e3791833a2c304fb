import { memoize } from '../../base/collections.ts';
import type { Address, ArtifactAddress } from '../../model/address.ts';
import type { Field } from '../../model/field.ts';
import type { KubeObject } from '../../model/object.ts';
import { isUnknown } from '../../model/unknown.ts';
import { gitAddress } from '../../tools/git/address.ts';

/** The fields of a source's `ref`, the strongest first. */
const GIT_REFS = ['commit', 'name', 'semver', 'tag', 'branch'] as const;
const OCI_REFS = ['digest', 'semver', 'tag'] as const;

/** What source-controller downloads for a source, and the field that names the revision. A Bucket has no address. */
export const addressOf = memoize((source: KubeObject): { address?: Address | undefined; at?: Field } => {
  const spec = source.at('spec');
  const url = spec.at('url').string() ?? '';
  const key = (source.kind === 'GitRepository' ? GIT_REFS : OCI_REFS).find((each) => spec.at('ref', each).text());
  const at = key ? spec.at('ref', key) : spec.at('url');
  const value = key && at.text();
  if (source.kind === 'GitRepository') return { address: gitAddress(url, gitRevision(key, value)), at };
  if (source.kind !== 'OCIRepository' || !url.startsWith('oci://') || [url, value].some(isUnknown)) return {};
  const address: ArtifactAddress = {
    kind: 'artifact',
    url,
    [key ?? 'tag']: value ?? 'latest',
    semverFilter: spec.at('ref', 'semverFilter').string(),
    plainHttp: spec.at('insecure').boolean(),
    mediaType: spec.at('layerSelector', 'mediaType').string(),
  };
  return { address, at };
});

function gitRevision(key = 'branch', value = 'master') {
  if (key === 'commit') return { revision: `commit ${value}`, commit: value };
  if (key === 'semver') return { revision: `tag in the range ${value}`, range: value };
  if (key === 'name') return { revision: `ref ${value}`, refs: [value.replace(/\^\{\}$/, '')] };
  return { revision: `${key} ${value}`, refs: [`refs/${key === 'tag' ? 'tags' : 'heads'}/${value}`] };
}
