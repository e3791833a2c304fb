import { getOrMake } from '../../base/collections.ts';
import { containersOf } from '../../kube/pods.ts';
import type { Field } from '../../model/field.ts';
import type { KubeObject } from '../../model/object.ts';
import { mayBeAltered } from '../../model/rendered.ts';
import type { Setting } from '../../model/units/setting.ts';
import { type Version, versionOf } from '../../model/version.ts';
import type { Cluster } from '../../model/world.ts';
import { causedBy } from '../../model/write.ts';
import { OPERATOR_GROUP } from './kinds.ts';
import { bootstrapVersion, shownVersion } from './shown-version.ts';

export type FluxController =
  | 'kustomize-controller'
  | 'helm-controller'
  | 'source-controller'
  | 'notification-controller'
  | 'image-reflector-controller'
  | 'image-automation-controller';

/** The Flux that runs in a cluster, as far as the repository shows it. */
export interface Installation {
  readonly version: Version;
  /** Where the controllers run. */
  readonly namespace: string;
  /** A flag, named without dashes, unless it is absent, empty or `false`. A bare flag has the value `true`. */
  flag(controller: FluxController, name: string): Setting<string> | undefined;
  /** A feature gate, if it is written. */
  gate(controller: FluxController, name: string): Setting<boolean> | undefined;
  /** What shows that a gate which is off by default stays off. It is not `certain` if that is only a FluxInstance. */
  closedGate(controller: FluxController, name: string): { readonly at: Field; readonly certain: boolean } | undefined;
}

const installations = new WeakMap<Cluster, { readonly units: number; readonly installation: Installation }>();

/** For a unit, ask about its `home`. */
export function installationOf(cluster: Cluster): Installation {
  // A deployer may ask while the cluster is still growing.
  const known = installations.get(cluster);
  if (known?.units === cluster.units.length) return known.installation;
  const installation = readInstallation(cluster);
  installations.set(cluster, { units: cluster.units.length, installation });
  return installation;
}

function readInstallation(cluster: Cluster): Installation {
  const instance = instanceIn(cluster);
  const deploymentOf = (name: FluxController) => cluster.all('apps', 'Deployment').find((each) => each.name === name);
  const kustomizeController = deploymentOf('kustomize-controller');

  const flags = new Map<FluxController, Flag[]>();
  const flagsOf = (controller: FluxController) =>
    getOrMake(flags, controller, () =>
      [...argsOfDeployment(deploymentOf(controller)), ...(instance ? argsOfInstance(instance, controller) : [])].map(
        flagOf,
      ),
    );
  const valuesOf = (controller: FluxController, name: string) =>
    flagsOf(controller).filter((flag) => flag.name === name);
  const gate: Installation['gate'] = (controller, name) => {
    const gates = valuesOf(controller, 'feature-gates').flatMap(({ value, at }) =>
      value.split(',').map((entry) => ({ entry: entry.trim(), at })),
    );
    const last = gates.findLast(({ entry }) => entry.startsWith(`${name}=`));
    return last && { value: /=(true|t|1)$/i.test(last.entry), at: last.at };
  };
  const version = versionOf('flux', cluster.givenVersions, shownVersion(cluster, instance, kustomizeController));

  return {
    version: version.assumed && !version.shownAt ? (bootstrapVersion(cluster) ?? version) : version,
    namespace:
      kustomizeController?.namespace ??
      cluster.units.find((unit) => unit.deployer === 'flux' && unit.entryPoint)?.declaration?.namespace ??
      'flux-system',
    flag(controller, name) {
      const last = valuesOf(controller, name).at(-1);
      return last?.value && last.value !== 'false' ? last : undefined;
    },
    gate,
    closedGate(controller, name) {
      const written = gate(controller, name);
      const mayOpen = ({ at }: Flag) => at.unknown || [name, '$'].some((word) => at.text()?.includes(word));
      if (written ? written.value : flagsOf(controller).some(mayOpen)) return undefined;
      const deployment = deploymentOf(controller);
      const owner = deployment && cluster.ownerOf(deployment);
      if (owner && (mayBeAltered(owner) || owner.doubts.length)) return undefined;
      // Without any `args` it is only a fragment of the real Deployment.
      const args = argsOfDeployment(deployment).at(-1);
      const at = written?.at ?? instance?.at('components').ifPresent() ?? instance ?? args;
      return at && { at, certain: !instance };
    },
  };
}

/** The `spec` of the Flux Operator's FluxInstance, or what its chart would make one from. */
function instanceIn(cluster: Cluster): Field | undefined {
  for (const unit of cluster.units) {
    if (unit.deployer !== 'helm-controller' || unit.chartName !== 'flux-instance' || unit.cluster !== cluster) continue;
    if (unit.values.at('instance').present) return unit.values.at('instance');
  }
  return cluster.all(OPERATOR_GROUP, 'FluxInstance')[0]?.at('spec');
}

interface Flag {
  readonly name: string | undefined;
  readonly value: string;
  readonly at: Field;
}

function flagOf(at: Field): Flag {
  const [, name, value = 'true'] = /^--([\w-]+)(?:=(.*))?$/.exec(at.string() ?? '') ?? [];
  return { name, value, at };
}

const argsOfDeployment = (deployment: KubeObject | undefined): Field[] =>
  deployment ? containersOf(deployment).flatMap((container) => container.at('args').items()) : [];

/** The operator's Deployments are not in the repository, so flags are read from the text of the patches for them. */
function argsOfInstance(instance: Field, controller: FluxController): Field[] {
  const multitenant = instance.at('cluster', 'multitenant');
  const account = instance.at('cluster', 'tenantDefaultServiceAccount').string() ?? 'default';
  const lockdown = ['--no-cross-namespace-refs', '--no-remote-bases', `--default-service-account=${account}`];
  const patched = instance
    .at('kustomize', 'patches')
    .items()
    .filter((entry) => selects(entry, controller))
    .flatMap((entry) => {
      const patch = entry.at('patch');
      const lines = (patch.string() ?? '').split('\n').filter((line) => !line.trimStart().startsWith('#'));
      const flags = lines.flatMap((line) => line.match(/--[a-z][^\s"'\]}]*/g) ?? []);
      return flags.map((flag) => causedBy(patch.within(flag), flag));
    });
  // The operator opens this gate itself when it installs source-watcher.
  const implied = instance
    .at('components')
    .items()
    .filter(({ value }) => value === 'source-watcher')
    .map((component) => causedBy(component, '--feature-gates=ExternalArtifact=true'));
  const locked = multitenant.value === true ? lockdown.map((flag) => causedBy(multitenant, flag)) : [];
  return [...locked, ...patched, ...implied];
}

function selects(entry: Field, controller: FluxController): boolean {
  const target = entry.at('target');
  if (!target.present) return entry.at('patch').string()?.includes(`name: ${controller}`) ?? false;
  if ((target.at('kind').string() ?? 'Deployment') !== 'Deployment') return false;
  const selectors = [target.at('name').string(), target.at('labelSelector').string()];
  const role = controller.replace('-controller', '');
  return selectors.every(
    (selector) => !selector?.includes('controller') || selector.includes(role) || selector.startsWith('.*'),
  );
}
