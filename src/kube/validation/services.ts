import type { ServiceSpec } from 'kubernetes-types/core/v1.js';
import { parseAddress } from './addresses.ts';
import type { Faults } from './faults.ts';
import { CIDR, DNS_LABEL, DNS_SUBDOMAIN, type Format, IP_ADDRESS, QUALIFIED_NAME } from './formats.ts';
import { validateLabels } from './metadata.ts';
import { MAX_PORT, socketOf, validateOptionalPort, validatePort } from './numbers.ts';
import type { TypedField } from './typed-field.ts';

const TYPES = ['ClusterIP', 'NodePort', 'LoadBalancer', 'ExternalName'];
const BALANCER_FIELDS = [
  'loadBalancerSourceRanges',
  'loadBalancerClass',
  'allocateLoadBalancerNodePorts',
  'healthCheckNodePort',
] as const;
const MAX_AFFINITY_SECONDS = 86_400;

const EXTERNAL_NAME: Format = { ...DNS_SUBDOMAIN, test: (text) => DNS_SUBDOMAIN.test(text.replace(/\.$/, '')) };
const SOURCE_RANGE: Format = { ...CIDR, test: (text) => CIDR.test(text.trim()) };
const CLUSTER_IP: Format = {
  noun: 'an IP address or None',
  advice: 'write None with a capital, or leave it out',
  test: (text) => text === 'None' || IP_ADDRESS.test(text),
};
const EXTERNAL_IP: Format = {
  noun: 'an address that can be reached from outside',
  advice: IP_ADDRESS.advice,
  test: (text) => /1/.test(parseAddress(text) ?? '') && !/^(127\.|169\.254\.|::1$|fe80:)/i.test(text),
};

/** After `validateService`. Which node ports and cluster addresses are free depends on the cluster. */
export function validateService(faults: Faults, spec: TypedField<ServiceSpec>): void {
  validateLabels(faults, spec.at('selector'));
  validatePorts(faults, spec);
  faults.format(spec.at('clusterIP'), CLUSTER_IP);
  for (const address of spec.at('externalIPs').items()) faults.filledAs(address, EXTERNAL_IP);
  for (const range of spec.at('loadBalancerSourceRanges').items()) faults.filledAs(range, SOURCE_RANGE);
  faults.filledAs(spec.at('loadBalancerClass'), QUALIFIED_NAME);
  faults.unique(spec.at('ipFamilies').items());
  faults.filled(spec.at('internalTrafficPolicy'), spec.at('ipFamilyPolicy'), ...spec.at('ipFamilies').items());
  if (spec.at('sessionAffinity').value === 'ClientIP')
    faults.range(spec.at('sessionAffinityConfig', 'clientIP').at('timeoutSeconds'), 1, MAX_AFFINITY_SECONDS);
  const type = spec.at('type');
  const name = type.isSet ? TYPES.find((known) => known === type.value) : 'ClusterIP';
  if (name) validateByType(faults, spec, name);
}

function validateByType(faults: Faults, spec: TypedField<ServiceSpec>, name: string): void {
  const [type, address] = [spec.at('type'), spec.at('clusterIP')];
  const isHeadless = address.value === 'None' || spec.at('clusterIPs').items()[0]?.value === 'None';
  if (name === 'ExternalName') {
    faults.require(spec.at('externalName'), 'type ExternalName', type);
    faults.format(spec.at('externalName'), EXTERNAL_NAME);
  } else if (!isHeadless && !address.unknown) faults.require(spec.at('ports'));
  if (address.value === 'None' && (name === 'NodePort' || name === 'LoadBalancer'))
    faults.mustBe(address, `an address or absent when the type is ${name}`, type);
  for (const field of ruledOutBy(spec, name))
    if (field.value !== 0) faults.forbid(field, `when its type is ${name}`, type);
  const [healthPort, policy] = [spec.at('healthCheckNodePort'), spec.at('externalTrafficPolicy')];
  validateOptionalPort(faults, healthPort);
  if (healthPort.value && name === 'LoadBalancer' && policy.value !== 'Local')
    faults.forbid(healthPort, 'unless externalTrafficPolicy is Local', policy);
}

/** The fields that a Service of this type cannot have. */
function ruledOutBy(spec: TypedField<ServiceSpec>, type: string): TypedField[] {
  if (type === 'LoadBalancer') return [];
  const balancing = BALANCER_FIELDS.map((key) => spec.at(key));
  const policy = spec.at('externalTrafficPolicy');
  if (type === 'NodePort') return balancing;
  if (type === 'ExternalName')
    return [...balancing, policy, spec.at('clusterIP'), spec.at('ipFamilies'), spec.at('ipFamilyPolicy')];
  const nodePorts = spec
    .at('ports')
    .items()
    .map((port) => port.at('nodePort'));
  return [...balancing, ...nodePorts, ...(spec.at('externalIPs').isSet ? [] : [policy])];
}

/** After `validateServicePort`. */
function validatePorts(faults: Faults, spec: TypedField<ServiceSpec>): void {
  const ports = spec.at('ports').items();
  for (const port of ports) {
    const target = port.at('targetPort');
    if (ports.length > 1) faults.require(port.at('name'), 'each of several ports');
    faults.format(port.at('name'), DNS_LABEL);
    faults.range(port.at('port'), 1, MAX_PORT);
    if (target.value) validatePort(faults, target);
    validateOptionalPort(faults, port.at('nodePort'));
    faults.filledAs(port.at('appProtocol'), QUALIFIED_NAME);
  }
  faults.unique(ports.map((port) => port.at('name')));
  for (const key of ['port', 'nodePort'] as const) {
    faults.unique(
      ports.map((port) => port.at(key)),
      socketOf,
    );
  }
}
