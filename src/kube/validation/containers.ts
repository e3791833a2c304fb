import type { Container, PodSpec } from 'kubernetes-types/core/v1.js';
import { validateEnvironment } from './environment.ts';
import type { Faults } from './faults.ts';
import { DNS_LABEL, PORT_NAME, RELATIVE_PATH } from './formats.ts';
import { MAX_PORT, socketOf, validateOptionalPort } from './numbers.ts';
import { PROBES, validateLifecycle, validateProbes } from './probes.ts';
import { validateResources } from './resources.ts';
import { validateContainerSecurity } from './security.ts';
import type { TypedField } from './typed-field.ts';

export const containersIn = (pod: TypedField<PodSpec>): TypedField<Container>[] => [
  ...pod.at('initContainers').items(),
  ...pod.at('containers').items(),
];

/** After `validateContainers` and `validateInitContainers`. `volumes` holds the name of each that may be mounted. */
export function validateContainers(faults: Faults, pod: TypedField<PodSpec>, volumes: readonly TypedField[]): void {
  const [inits, mains] = [pod.at('initContainers').items(), pod.at('containers').items()];
  const containers = containersIn(pod);
  faults.filled(pod.at('containers'));
  faults.unique(
    containers.map((container) => container.at('name')),
    undefined,
    'repeatedContainer',
  );
  for (const container of containers) {
    const [name, image] = [container.at('name'), container.at('image')];
    faults.filledAs(name, DNS_LABEL);
    if (!image.present || image.value === '') faults.add('noImage', image, { detail: name.text() });
    validateEnvironment(faults, container);
    validateMounts(faults, container, pod.at('volumes'), volumes);
    validateResources(faults, container.at('resources'));
    validatePorts(faults, container, pod.at('hostNetwork'));
    validateProbes(faults, container);
    validateLifecycle(faults, container, pod.at('terminationGracePeriodSeconds'));
    validateContainerSecurity(faults, container.at('securityContext'));
    for (const policy of container.at('resizePolicy').items()) {
      faults.among(policy.at('resourceName'), ['cpu', 'memory']);
      faults.among(policy.at('restartPolicy'), ['NotRequired', 'RestartContainer']);
    }
  }
  for (const container of inits) validateInitContainer(faults, container);
  for (const policy of mains.map((container) => container.at('restartPolicy')))
    if (policy.isSet) faults.add('forbidden', policy, { detail: 'outside initContainers', until: '1.35' });
  validateHostPorts(faults, mains);
}

function validateInitContainer(faults: Faults, container: TypedField<Container>): void {
  const policy = container.at('restartPolicy');
  faults.among(policy, faults.since('1.35') ? ['Always', 'OnFailure', 'Never'] : ['Always']);
  faults.filled(policy);
  if (policy.present) return;
  for (const key of [...PROBES, 'lifecycle'] as const)
    faults.forbid(container.at(key), 'in an init container without restartPolicy: Always', policy);
}

/** After `ValidateVolumeMounts` and `ValidateVolumeDevices`. */
function validateMounts(
  faults: Faults,
  container: TypedField<Container>,
  lacking: TypedField,
  volumes: readonly TypedField[],
): void {
  const [mounts, devices] = [container.at('volumeMounts').items(), container.at('volumeDevices').items()];
  for (const name of [...mounts.map((mount) => mount.at('name')), ...devices.map((device) => device.at('name'))]) {
    const isAbsent = name.present && volumes.every((volume) => volume.text() !== name.text() && volume.isLegible);
    if (isAbsent) faults.add('noVolume', name, { lacking });
  }
  const paths = [...mounts.map((mount) => mount.at('mountPath')), ...devices.map((device) => device.at('devicePath'))];
  faults.filled(...paths);
  faults.unique(paths);
  for (const mount of mounts) {
    faults.format(mount.at('subPath'), RELATIVE_PATH);
    faults.format(mount.at('subPathExpr'), RELATIVE_PATH);
    if (mount.at('subPathExpr').isSet) faults.atMostOne(mount, ['subPath', 'subPathExpr']);
    const propagation = mount.at('mountPropagation');
    faults.filled(propagation);
    if (propagation.value !== 'Bidirectional') continue;
    const privileged = container.at('securityContext', 'privileged');
    if (!privileged.value)
      faults.mustBe(propagation, 'None or HostToContainer unless the container is privileged', privileged);
  }
}

/** After `validateContainerPorts` and `validatePodHostNetworkDeps`. */
function validatePorts(faults: Faults, container: TypedField<Container>, hostNetwork: TypedField): void {
  const ports = container.at('ports').items();
  faults.unique(ports.map((port) => port.at('name')));
  for (const port of ports) {
    const [number, hostPort] = [port.at('containerPort'), port.at('hostPort')];
    faults.format(port.at('name'), PORT_NAME);
    faults.range(number, 1, MAX_PORT);
    validateOptionalPort(faults, hostPort);
    const isMain = container.parent?.key === 'containers';
    if (isMain && hostNetwork.value === true && hostPort.number() && number.number() && hostPort.value !== number.value)
      faults.mustBe(hostPort, `${number.value}, the containerPort, under hostNetwork`, hostNetwork);
  }
}

/** After `checkHostPortConflicts`. */
function validateHostPorts(faults: Faults, containers: readonly TypedField<Container>[]): void {
  const ports = containers.flatMap((container) => container.at('ports').items());
  faults.unique(
    ports.map((port) => port.at('hostPort')),
    socketOf,
  );
}
