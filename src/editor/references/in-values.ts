/** The Secrets, ConfigMaps and claims that a chart's values name. The chart may be out of sight, so the key has to tell. */
import { isApplication } from '../../kube/argo-application.ts';
import type { Reference } from '../../model/object.ts';
import type { Cluster } from '../../model/world.ts';
import { HELM_GROUP } from '../../tools/flux/kinds.ts';
import type { Spot } from './spots.ts';

const KEYS: readonly (readonly [kind: string, keys: RegExp])[] = [
  ['Secret', /(?:existing\w*Secret|secretName|(?:secret(?:Key)?Ref|existingSecret|PullSecrets\.\d+)\.name)$/i],
  ['ConfigMap', /(?:existing\w*ConfigMap|configMapName|configMap(?:Key)?Ref\.name)$/i],
  ['PersistentVolumeClaim', /(?:existingClaim|claimName)$/i],
];

export function namedInValues(
  { object, path, field }: Spot,
  home: Cluster,
): (Reference & { cluster: Cluster }) | undefined {
  const isRelease = object.is(HELM_GROUP, 'HelmRelease') && path[1] === 'values';
  if (!isRelease && !(isApplication(object) && path.includes('valuesObject'))) return undefined;
  const [kind] = KEYS.find(([, keys]) => keys.test(path.join('.'))) ?? [];
  const namespace = isRelease
    ? object.at('spec', 'targetNamespace').text() || object.namespace
    : object.at('spec', 'destination', 'namespace').text();
  const cluster = home.declaredBy(object)[0]?.cluster ?? home;
  return kind ? { group: '', kind, name: field.text() ?? '', namespace, cluster } : undefined;
}
