import type { Pod, PodSpec, PodTemplateSpec } from 'kubernetes-types/core/v1.js';
import { containersIn, validateContainers } from './containers.ts';
import type { Faults } from './faults.ts';
import { DNS_LABEL, DNS_SUBDOMAIN, type Format, IP_ADDRESS, QUALIFIED_NAME } from './formats.ts';
import { validateTemplateMetadata } from './metadata.ts';
import { validateScheduling } from './scheduling.ts';
import { validatePodSecurity } from './security.ts';
import type { TypedField } from './typed-field.ts';
import { validateVolumes } from './volumes.ts';

const MAX_NAMESERVERS = 3;

const SEARCH_DOMAIN: Format = {
  ...DNS_SUBDOMAIN,
  test: (text) => text === '.' || DNS_SUBDOMAIN.test(text.replace(/\.$/, '').replaceAll('_', 'a')),
};

const STRICT_SEARCH_DOMAIN: Format = { ...DNS_SUBDOMAIN, until: '1.33', test: (text) => !/^\.$|_/.test(text) };

const TRIMMED_IMAGE: Format = {
  noun: "an image's name",
  advice: 'remove the white space around it',
  test: (text) => text === text.trim(),
};

/** After `ValidatePodCreate`. */
export function validatePod(faults: Faults, pod: TypedField<Pod>): void {
  const spec = pod.at('spec');
  validatePodSpec(faults, spec, []);
  for (const container of containersIn(spec)) faults.format(container.at('image'), TRIMMED_IMAGE);
}

/** After `ValidatePodTemplateSpec`. `claims` holds the names of the volumes that a controller adds. */
export function validatePodTemplate(
  faults: Faults,
  template: TypedField<PodTemplateSpec>,
  claims: TypedField[] = [],
): void {
  validateTemplateMetadata(faults, template.at('metadata'));
  if (template.present) validatePodSpec(faults, template.at('spec'), claims);
}

/** After `ValidatePodSpec`. */
function validatePodSpec(faults: Faults, pod: TypedField<PodSpec>, claims: readonly TypedField[]): void {
  faults.require(pod);
  const list = pod.at('volumes');
  // A claim template takes the place of a volume with its name.
  const volumes = list.items().filter((volume) => claims.every(({ value }) => value !== volume.at('name').value));
  validateVolumes(faults, volumes);
  validateContainers(faults, pod, [list, ...volumes.map((volume) => volume.at('name')), ...claims]);
  validateScheduling(faults, pod);
  validatePodSecurity(faults, pod.at('securityContext'));
  validateNetworking(faults, pod);
  const account = pod.at('serviceAccountName');
  for (const name of [
    account.isSet ? account : pod.at('serviceAccount'),
    pod.at('nodeName'),
    pod.at('priorityClassName'),
  ])
    faults.format(name, DNS_SUBDOMAIN);
  faults.filledAs(pod.at('runtimeClassName'), DNS_SUBDOMAIN);
  faults.range(pod.at('activeDeadlineSeconds'), 1, 2 ** 31 - 1);
  faults.forbid(pod.at('ephemeralContainers'), 'until the pod runs');
  faults.filled(pod.at('preemptionPolicy'), pod.at('os', 'name'));
  faults.among(pod.at('os', 'name'), ['linux', 'windows']);
  for (const gate of pod.at('readinessGates').items()) faults.filledAs(gate.at('conditionType'), QUALIFIED_NAME);
  for (const gate of pod.at('schedulingGates').items()) faults.filledAs(gate.at('name'), QUALIFIED_NAME);
  const [shared, hostPid] = [pod.at('shareProcessNamespace'), pod.at('hostPID')];
  if (shared.value === true && hostPid.value === true) faults.forbid(shared, 'with hostPID', hostPid);
}

/** After `validatePodDNSConfig` and `ValidateHostAliases`. */
function validateNetworking(faults: Faults, pod: TypedField<PodSpec>): void {
  faults.format(pod.at('hostname'), DNS_LABEL);
  faults.format(pod.at('subdomain'), DNS_LABEL);
  for (const alias of pod.at('hostAliases').items()) {
    faults.filledAs(alias.at('ip'), IP_ADDRESS);
    for (const name of alias.at('hostnames').items()) faults.filledAs(name, DNS_SUBDOMAIN);
  }
  const [policy, config] = [pod.at('dnsPolicy'), pod.at('dnsConfig')];
  if (policy.value === 'None') faults.require(config.at('nameservers'), 'dnsPolicy None', policy);
  if (!config.present) return;
  const servers = config.at('nameservers').items();
  for (const server of servers) faults.filledAs(server, IP_ADDRESS);
  for (const server of servers.slice(MAX_NAMESERVERS)) faults.forbid(server, `beyond the first ${MAX_NAMESERVERS}`);
  for (const domain of config.at('searches').items()) {
    faults.filledAs(domain, SEARCH_DOMAIN);
    faults.format(domain, STRICT_SEARCH_DOMAIN);
  }
  for (const option of config.at('options').items()) faults.require(option.at('name'));
}
