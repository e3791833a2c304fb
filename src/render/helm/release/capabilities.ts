/** Without a cluster, Helm's `.Capabilities` has no kinds, and has API versions that were removed long ago. */

import { getOrMake, memoize } from '../../../base/collections.ts';
import { isBuiltInGroup } from '../../../kube/kinds.ts';
import { servedKinds } from '../../../kube/served.ts';
import { isUnknown } from '../../../model/unknown.ts';
import { versionOf } from '../../../model/version.ts';
import type { Release } from './release.ts';

const servedByVersion = new Map<string, ReadonlySet<string>>();

export function kubeVersionOf({ request, context }: Release): { number: string; assumed: boolean } {
  const asked = request.kubeVersion;
  const isUsable = asked !== undefined && /^v?\d+\.\d+[\w.+-]*$/.test(asked) && !isUnknown(asked);
  return isUsable ? { number: asked.replace(/^v/, ''), assumed: false } : versionOf('kube', context.versions);
}

/** Each `group/version` and `group/version/Kind` that the target has. */
export const apisOf = memoize((release: Release): ReadonlySet<string> => {
  const { number } = kubeVersionOf(release);
  const builtIn = getOrMake(servedByVersion, number, () => {
    return new Set(servedKinds(number).flatMap(({ apiVersion, kind }) => [apiVersion, `${apiVersion}/${kind}`]));
  });
  const added = release.request.apiVersions?.filter((api) => /^[\w./-]+$/.test(api));
  return added?.length ? new Set([...builtIn, ...added]) : builtIn;
});

export const isBuiltInApi = (api: string | undefined): boolean =>
  api !== undefined && isBuiltInGroup(api.split('/')[0] ?? '');
