import { HELM_GROUP, KUSTOMIZE_GROUP, SOURCE_GROUP } from '../../../analysis/flux/kinds.ts';
import { isBuiltInGroup } from '../../../kube/kinds.ts';
import type { KubeObject } from '../../../model/object.ts';
import type { Path } from '../../../model/origin.ts';

/** Each pattern matches a path whose keys are joined by spaces. */
const OWN_METADATA = /^metadata (name|namespace|(labels|annotations) \S+)$/;

const IN_BUILT_IN_KINDS = [
  / metadata (labels|annotations) \S+$/,
  / (matchLabels|nodeSelector) \S+$/,
  / (env|httpHeaders|tolerations) \d+ value$/,
  / (args|command) \d+$/,
  / matchExpressions \d+ values \d+$/,
];

const COMMON_METADATA = 'commonMetadata (labels|annotations) \\S+';

const BY_KIND = new Map([
  ['/ConfigMap', /^data \S+$/],
  ['/Secret', /^(data|stringData) \S+$/],
  ['/Service', /^spec selector \S+$/],
  [
    `${KUSTOMIZE_GROUP}/Kustomization`,
    new RegExp(`^spec (postBuild substitute \\S+|images \\d+ newTag|${COMMON_METADATA})$`),
  ],
  [`${HELM_GROUP}/HelmRelease`, new RegExp(`^spec (chart spec version|${COMMON_METADATA})$`)],
  [`${SOURCE_GROUP}/GitRepository`, /^spec ref \S+$/],
  [`${SOURCE_GROUP}/OCIRepository`, /^spec ref \S+$/],
]);

/** Whether the API server takes only a string here. The schemas of other custom kinds are not known. */
export function mustBeString(object: KubeObject, path: Path): boolean {
  const joined = path.join(' ');
  if (OWN_METADATA.test(joined) || BY_KIND.get(`${object.group}/${object.kind}`)?.test(joined)) return true;
  return isBuiltInGroup(object.group) && IN_BUILT_IN_KINDS.some((pattern) => pattern.test(joined));
}
