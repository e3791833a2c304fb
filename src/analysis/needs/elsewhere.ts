/** Whether something that the table of references does not cover may make an object, or use it. */

import { containsWords } from '../../base/words.ts';
import { RBAC_GROUP } from '../../kube/kinds.ts';
import { type KubeObject, mayShareNamespace } from '../../model/object.ts';
import type { Cluster } from '../../model/world.ts';
import { markersOf } from '../../tools/secret-operators.ts';
import { sameKind } from '../near-miss.ts';
import { blindSpotsIn, mayHold, mayUse } from './blind-spots.ts';
import { isOftenMadeByHand, isShared } from './mention.ts';
import { namesInSpec, namesToRead, namesToWrite, operatedIn } from './passed-names.ts';
import { GATEWAY_GROUP } from './references.ts';
import { type Supply, type Use, usersOf } from './supplies.ts';
import { clustersAround } from './wants.ts';

export const BUILT_IN_ROLES = ['admin', 'cluster-admin', 'edit', 'view'];

/** What Kubernetes makes by itself. */
export function isBuiltIn({ group, kind, name }: Use): boolean {
  if (group !== RBAC_GROUP) return kind === 'ConfigMap' ? name === 'kube-root-ca.crt' : name === 'kubernetes';
  if (name.startsWith('system:')) return true;
  return kind === 'Role' ? name === 'extension-apiserver-authentication-reader' : BUILT_IN_ROLES.includes(name);
}

/** Custom resources that only read what they name, and are commonly named after the application. */
const isPassive = ({ group, kind }: KubeObject): boolean =>
  group === GATEWAY_GROUP
    ? kind !== 'Gateway'
    : group !== 'kyverno.io' &&
      /(Monitor|Rules?|Policy|Dashboard|Route(TCP|UDP)?|Middleware|VirtualService|Endpoint|Store)$/.test(kind);

/** The custom resources whose operators could make an object. Those that name a store or an issuer only use it. */
const makersOf = (cluster: Cluster, use: Use): KubeObject[] =>
  (isShared(use) ? [] : operatedIn(cluster)).filter(
    (object) => mayShareNamespace(object.namespace, use.namespace) && !sameKind(object, use) && !isPassive(object),
  );

/** An operator, a Job or an init container is told the name, and so may make or fill the object. */
export function mayBeWritten(use: Use): boolean {
  const { name, namespace, unit } = use;
  const isTold = (object: KubeObject) => namesToWrite(object).has(name);
  const isToldIn = (cluster: Cluster) =>
    makersOf(cluster, use).some((object) => namesInSpec(object).has(name)) ||
    (isOftenMadeByHand(use) &&
      cluster.objects.some((object) => mayShareNamespace(object.namespace, namespace) && isTold(object)));
  return unit?.objects.some(isTold) || clustersAround(use).some(isToldIn);
}

/** Operators name what they make after their resource, and a StatefulSet names its claims after itself. */
function mayBeDerived(cluster: Cluster, use: Use): boolean {
  const isNumberedClaim = use.kind === 'PersistentVolumeClaim' && /-\d+$/.test(use.name);
  const sets = isNumberedClaim ? cluster.all('apps', 'StatefulSet') : [];
  return [...makersOf(cluster, use), ...sets].some(
    (object) => mayShareNamespace(object.namespace, use.namespace) && containsWords(use.name, object.name),
  );
}

/** Whether an operator, or a unit that is not wholly in view, plausibly makes it. */
export const mayBeUnseen = (use: Use): boolean =>
  clustersAround(use).some(
    (cluster) => mayBeDerived(cluster, use) || blindSpotsIn(cluster).some((spot) => mayHold(spot, use)),
  );

const isBeside = (supply: Supply, object: KubeObject): boolean =>
  object !== supply.object && mayShareNamespace(object.namespace, supply.namespace);

/** Whether an object in view names `supply` as `use` would. */
export function isNamed(supply: Supply, use: Use): boolean {
  const clusters = clustersAround(use);
  // A binding does not put a ServiceAccount to use for a pod, nor the reverse.
  const isAlike = ({ relation }: Use) => supply.kind !== 'ServiceAccount' || relation === use.relation;
  if (usersOf(clusters, supply).some(isAlike)) return true;
  // A Service, a workload or a role is named after its application, so that name in a custom resource proves nothing.
  const resources = isOftenMadeByHand(use) ? clusters.flatMap(operatedIn) : [];
  return resources.some((object) => isBeside(supply, object) && namesInSpec(object).has(supply.name));
}

/** Whether nothing names `supply`, and no program or unseen chart is told of it. */
export function isUnused(supply: Supply, use: Use): boolean {
  const isToldIn = (cluster: Cluster) =>
    blindSpotsIn(cluster).some((spot) => mayUse(spot, supply)) ||
    cluster.objects.some((object) => isBeside(supply, object) && namesToRead(object).has(supply.name));
  return !isNamed(supply, use) && !(isOftenMadeByHand(use) && clustersAround(use).some(isToldIn));
}

/** Labels that only name an object's application or owner. Any other may be how a sidecar or an operator finds it. */
const PLAIN_MARKER =
  /^(app|name|chart|release|heritage|component)$|kubernetes\.io\/|helm\.sh\/chart|fluxcd\.io\/|argoproj\.io\/(?!secret)/;

/** Whether it has a purpose of its own, by its type or its labels, and so need not be named by anything. */
export function isFoundWithoutName({ object }: Supply): boolean {
  const types = [object.at('type'), object.at('spec', 'target', 'template', 'type')];
  return (
    types.some((type) => /docker|service-account/.test(type.text() ?? '')) ||
    markersOf(object).some((key) => !PLAIN_MARKER.test(key))
  );
}
