import { flatMap } from '../../base/collections.ts';
import type { Field } from '../../model/field.ts';
import { isUnknown } from '../../model/unknown.ts';

export const portsOf = (containers: readonly Field[]): Field[] =>
  flatMap(containers, (container) => container.at('ports').items());

export const protocolOf = (port: Field): string => port.at('protocol').text() || 'TCP';

/** What a Service's port asks of the pod: a name or a number. */
export const targetPortOf = (port: Field): Field =>
  port.at('targetPort').value ? port.at('targetPort') : port.at('port');

export const isTarget = (containerPort: Field, target: Field): boolean =>
  containerPort.at(typeof target.value === 'number' ? 'containerPort' : 'name').value === target.value;

/** The name in a field that takes a port's name or number. A placeholder or a quoted number is none. */
export function portNameIn(field: Field): string | undefined {
  const name = field.string() ?? '';
  return /^[a-z\d-]*[a-z][a-z\d-]*$/.test(name) && !isUnknown(name) ? name : undefined;
}

/** Some of the ports are only known in the cluster. Istio fills in a container whose image is `auto`. */
export const hasUnknownPorts = (container: Field): boolean =>
  container.unknown ||
  container.at('image').value === 'auto' ||
  [...container.at('ports').leaves()].some(([path, leaf]) => path[1] !== 'containerPort' && leaf.unknown);

const HANDLERS = [
  ['startupProbe'],
  ['readinessProbe'],
  ['livenessProbe'],
  ['lifecycle', 'postStart'],
  ['lifecycle', 'preStop'],
] as const;

export interface Call {
  readonly handler: string;
  readonly port: Field;
}

/** The ports on which the kubelet calls a container, for its probes and lifecycle hooks. */
export const callsTo = (container: Field): Call[] =>
  HANDLERS.flatMap((path) => {
    const handler = container.at(...path);
    const port = handler.at('httpGet', 'port').ifPresent() ?? handler.at('tcpSocket', 'port').ifPresent();
    return port ? { handler: path[1] ?? path[0], port } : [];
  });
