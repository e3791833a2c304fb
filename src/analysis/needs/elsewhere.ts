/** Whether something that the table does not cover may make an object, or use it. */
import { mayShareNamespace } from '../../model/object.ts';
import type { Cluster } from '../../model/world.ts';
import { blindSpotsIn, mayHold, mayUse } from './blind-spots.ts';
import type { Relation } from './mention.ts';
import { holdsWords } from './name-words.ts';
import { RBAC_GROUP } from './references.ts';
import { indexOf, type Supply, type Use } from './supplies.ts';
import { namesInSpec, namesToRead, namesToWrite, operatedIn } from './told.ts';
import { markersOf } from './writers.ts';

export const BUILT_IN_ROLES = ['admin', 'cluster-admin', 'edit', 'view'];

/** What Kubernetes makes by itself. */
export function isBuiltIn({ group, kind, name }: Use): boolean {
  if (group !== RBAC_GROUP) return kind === 'ConfigMap' ? name === 'kube-root-ca.crt' : name === 'kubernetes';
  if (name.startsWith('system:')) return true;
  return kind === 'Role' ? name === 'extension-apiserver-authentication-reader' : BUILT_IN_ROLES.includes(name);
}

/** An operator, a Job or an init container is told the name, and so may make or fill the object. */
export const mayBeWritten = (clusters: readonly Cluster[], { name, namespace }: Use): boolean =>
  clusters.some(
    (cluster) =>
      operatedIn(cluster).some(
        (object) => mayShareNamespace(object.namespace, namespace) && namesInSpec(object).has(name),
      ) ||
      cluster.objects.some(
        (object) =>
          !!object.namespace === !!namespace &&
          mayShareNamespace(object.namespace, namespace) &&
          namesToWrite(object).has(name),
      ),
  );

/** Operators name what they make after their resource, and a StatefulSet names its claims after itself. */
const mayBeDerived = (cluster: Cluster, { kind, name, namespace }: Use): boolean =>
  [...operatedIn(cluster), ...(kind === 'PersistentVolumeClaim' ? cluster.all('apps', 'StatefulSet') : [])].some(
    (object) =>
      mayShareNamespace(object.namespace, namespace) &&
      (object.group === 'apps' ? /-\d+$/.test(name) : !isPassive(object.group, object.kind)) &&
      holdsWords(name, object.name),
  );

/** Custom resources that only describe, and are commonly named after the application. */
const isPassive = (group: string, kind: string): boolean =>
  /(Monitor|Rules?|Policy|Dashboard|Route(TCP|UDP)?|Middleware|VirtualService|Endpoint|Issuer|Store)$/.test(kind) ||
  (group === 'gateway.networking.k8s.io' && kind !== 'Gateway');

/** Whether an operator, or a unit that is not wholly in view, plausibly makes it. */
export const mayBeUnseen = (clusters: readonly Cluster[], use: Use): boolean =>
  clusters.some(
    (cluster) =>
      mayBeDerived(cluster, use) ||
      // A release cannot make its own values.
      blindSpotsIn(cluster).some((spot) => spot.unit.declaration !== use.object && mayHold(spot, use, use.unit)),
  );

/** Whether something in the table names it. A binding does not put a ServiceAccount to use for a pod, nor the reverse. */
export const isNamed = (clusters: readonly Cluster[], supply: Supply, as: Relation): boolean =>
  clusters.some((cluster) =>
    indexOf(cluster)
      .uses(supply)
      .matching(supply)
      .some(({ relation }) => supply.kind !== 'ServiceAccount' || relation === as),
  );

/** Whether an operator, a program or a chart that is not in view is told its name. */
export const isHandedOn = (clusters: readonly Cluster[], supply: Supply): boolean =>
  clusters.some(
    (cluster) =>
      cluster.objects.some(
        (object) =>
          object !== supply.object &&
          mayShareNamespace(object.namespace, supply.namespace) &&
          namesToRead(object).has(supply.name),
      ) ||
      operatedIn(cluster).some((object) => object !== supply.object && namesInSpec(object).has(supply.name)) ||
      blindSpotsIn(cluster).some((spot) => mayUse(spot, supply)),
  );

/** Labels that only say whose it is. Any other may be how a sidecar or an operator finds it. */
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
