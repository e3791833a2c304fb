import { type Field, type KubeObject, podOf } from '../../../src/analysis/index.ts';

const HOSTNAME = 'kubernetes.io/hostname';

/** Whether every old pod of a Deployment stays until a new one is ready. `false` if something that decides it is unknown. */
export function keepsOldPods(deployment: KubeObject): boolean {
  const replicas = replicasOf(deployment);
  const strategy = deployment.at('spec', 'strategy');
  const rolling = strategy.at('rollingUpdate');
  if (!replicas || strategy.unknown || rolling.unknown) return false;
  if ((strategy.at('type').text() || 'RollingUpdate') !== 'RollingUpdate') return false;
  const surge = podCount(rolling.at('maxSurge'), replicas, Math.ceil);
  return podCount(rolling.at('maxUnavailable'), replicas, Math.floor) === 0 && surge !== undefined && surge > 0;
}

export function replicasOf(workload: KubeObject): number | undefined {
  const replicas = workload.at('spec', 'replicas');
  return replicas.present ? replicas.number() : 1;
}

function podCount(amount: Field, replicas: number, round: (count: number) => number): number | undefined {
  const percent = /^(\d+)%$/.exec(amount.text() ?? '25%')?.[1];
  return percent === undefined ? amount.number() : round((Number(percent) * replicas) / 100);
}

/** Its pods name their node, or follow other pods. */
export function staysOnOneNode(workload: KubeObject): boolean {
  const spec = podOf(workload)?.at('spec');
  if (!spec) return false;
  const terms = spec.at(
    'affinity',
    'nodeAffinity',
    'requiredDuringSchedulingIgnoredDuringExecution',
    'nodeSelectorTerms',
  );
  const expressions = terms
    .items()
    .flatMap((term) => [...term.at('matchExpressions').items(), ...term.at('matchFields').items()]);
  const namesNode = (expression: Field) =>
    [HOSTNAME, 'metadata.name'].includes(expression.at('key').text() ?? '') && expression.at('operator').value === 'In';
  return (
    Boolean(spec.at('nodeName').text()) ||
    !spec.at('affinity', 'podAffinity').leaves().next().done ||
    spec.at('nodeSelector', HOSTNAME).present ||
    expressions.some(namesNode)
  );
}
