import type { NetworkPolicyPeer, NetworkPolicyPort, NetworkPolicySpec } from 'kubernetes-types/networking/v1.js';
import { isStrictlyWithin, parseCidr } from './addresses.ts';
import type { Faults } from './faults.ts';
import { CIDR } from './formats.ts';
import { validateSelector } from './metadata.ts';
import { MAX_PORT, validatePort } from './numbers.ts';
import type { TypedField } from './typed-field.ts';

/** After `ValidateNetworkPolicySpec`. */
export function validateNetworkPolicy(faults: Faults, spec: TypedField<NetworkPolicySpec>): void {
  const types = spec.at('policyTypes').items();
  validateSelector(faults, spec.at('podSelector'));
  faults.filled(...types);
  for (const type of types.slice(2)) faults.forbid(type, 'beyond the first 2');
  for (const rule of spec.at('ingress').items()) validateRule(faults, rule.at('from'), rule.at('ports'));
  for (const rule of spec.at('egress').items()) validateRule(faults, rule.at('to'), rule.at('ports'));
}

function validateRule(
  faults: Faults,
  peers: TypedField<NetworkPolicyPeer[]>,
  ports: TypedField<NetworkPolicyPort[]>,
): void {
  for (const peer of peers.items()) validatePeer(faults, peer);
  for (const entry of ports.items()) {
    const [port, end] = [entry.at('port'), entry.at('endPort')];
    faults.filled(entry.at('protocol'));
    validatePort(faults, port);
    if (port.number() === undefined) faults.forbid(end, 'unless port is a number', port);
    else faults.range(end, port.number() ?? 1, MAX_PORT);
  }
}

function validatePeer(faults: Faults, peer: TypedField<NetworkPolicyPeer>): void {
  const [block, selectors] = [peer.at('ipBlock'), [peer.at('podSelector'), peer.at('namespaceSelector')]];
  for (const selector of selectors) {
    validateSelector(faults, selector);
    if (block.present) faults.forbid(selector, 'beside ipBlock', block);
  }
  if (![block, ...selectors].some(({ present }) => present))
    faults.noChoice(peer, ['podSelector', 'namespaceSelector', 'ipBlock']);
  const cidr = block.at('cidr');
  faults.filledAs(cidr, CIDR);
  for (const except of block.at('except').items()) {
    const [inner, outer] = [parseCidr(except.string()), parseCidr(cidr.string())];
    faults.filledAs(except, CIDR);
    if (inner && outer && !isStrictlyWithin(inner, outer))
      faults.mustBe(except, `a smaller range inside ${cidr.value}`, cidr);
  }
}
