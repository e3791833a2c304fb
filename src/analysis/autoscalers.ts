import { isWorkload } from '../kube/pods.ts';
import type { Field } from '../model/field.ts';
import { type KubeObject, namespacesMatch, splitApiVersion } from '../model/object.ts';

/** A HorizontalPodAutoscaler or a KEDA ScaledObject. */
export interface Autoscaler {
  readonly object: KubeObject;
  /** Its `scaleTargetRef`. */
  readonly target: Field;
  readonly minimum: unknown;
  readonly maximum: unknown;
}

export const isHorizontalPodAutoscaler = (object: KubeObject): boolean =>
  object.is('autoscaling', 'HorizontalPodAutoscaler');

export function autoscalersIn(objects: readonly KubeObject[]): Autoscaler[] {
  const describe = (object: KubeObject, bounds: Record<string, number | undefined>): Autoscaler => {
    const [minimum, maximum] = Object.entries(bounds).map(([key, usual]) => object.at('spec', key).value ?? usual);
    return { object, target: object.at('spec', 'scaleTargetRef'), minimum, maximum };
  };
  return objects.flatMap((object) => {
    if (isHorizontalPodAutoscaler(object)) return describe(object, { minReplicas: 1, maxReplicas: undefined });
    return object.is('keda.sh', 'ScaledObject') ? describe(object, { minReplicaCount: 0, maxReplicaCount: 100 }) : [];
  });
}

/** A missing namespace, on either side, matches any. */
export function scales({ object, target }: Autoscaler, workload: KubeObject): boolean {
  if (target.at('name').text() !== workload.name) return false;
  const { group } = splitApiVersion(target.at('apiVersion').string() ?? `${workload.group}/`);
  return (
    (target.at('kind').string() ?? 'Deployment') === workload.kind &&
    (group === workload.group || group === 'extensions') &&
    namespacesMatch(object.namespace, workload.namespace)
  );
}

/** KEDA can be told to leave a workload as it is, or to hold it at one number. */
function isPausedAt(scaler: KubeObject, replicas: Field): boolean {
  const held = scaler.annotation('autoscaling.keda.sh/paused-replicas');
  return held.present
    ? held.text() === replicas.text()
    : scaler.annotation('autoscaling.keda.sh/paused').text() === 'true';
}

/** The `replicas` of a workload and the autoscaler that would change it, unless its bounds pin it to that number. */
export function contestedReplicas(
  workload: KubeObject,
  autoscalers: readonly Autoscaler[],
): { replicas: Field; autoscaler: Autoscaler } | undefined {
  if (!isWorkload(workload)) return undefined;
  const replicas = workload.at('spec', 'replicas');
  // An HPA leaves a workload with no replicas alone, whereas KEDA wakes it.
  const moves = ({ object, minimum, maximum }: Autoscaler) =>
    !isPausedAt(object, replicas) &&
    !(minimum === replicas.value && maximum === replicas.value) &&
    !(replicas.value === 0 && isHorizontalPodAutoscaler(object));
  const autoscaler = replicas.present && autoscalers.find((other) => scales(other, workload) && moves(other));
  return autoscaler ? { replicas, autoscaler } : undefined;
}
