import intersects from 'semver/ranges/intersects.js';
import validRange from 'semver/ranges/valid.js';
import { containersOf, splitImage } from '../../kube/pods.ts';
import { getOrMake } from '../../model/collections.ts';
import type { Field } from '../../model/field.ts';
import type { KubeObject } from '../../model/object.ts';
import type { Origin } from '../../model/origin.ts';
import type { Setting } from '../../model/units/base.ts';
import { normalizeUrl } from '../../model/url.ts';
import { type Version, versionOf } from '../../model/version.ts';
import type { Cluster } from '../../model/world.ts';
import { causedBy } from '../../model/write.ts';
import { isRemoteGap } from './remote-bases.ts';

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
}

interface Shown {
  readonly number: string;
  readonly at: Origin;
}

const RELEASES = ['2.0', '2.1', '2.2', '2.3', '2.4', '2.5', '2.6', '2.7', '2.8', '2.9'];
const EXACT_VERSION = /^v?\d+\.\d+\.\d+/;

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
  const shown =
    versionOfManifests(cluster, kustomizeController) ??
    (instance && versionOfInstance(instance)) ??
    versionOfImage(kustomizeController) ??
    versionOfRelease(cluster);

  const args = new Map<FluxController, Field[]>();
  const valuesOf = (controller: FluxController, name: string) =>
    getOrMake(args, controller, () => [
      ...argsOfDeployment(deploymentOf(controller)),
      ...(instance ? argsOfInstance(instance, controller) : []),
    ]).flatMap((at) => {
      const [, flag, value = 'true'] = /^--([\w-]+)(?:=(.*))?$/.exec(at.string() ?? '') ?? [];
      return flag === name ? [{ value, at }] : [];
    });

  return {
    version: versionOf('flux', cluster.givenVersions, shown),
    namespace:
      kustomizeController?.namespace ??
      cluster.units.find((unit) => unit.deployer === 'flux' && unit.entryPoint)?.declaration?.namespace ??
      'flux-system',
    flag(controller, name) {
      const last = valuesOf(controller, name).at(-1);
      return last?.value && last.value !== 'false' ? last : undefined;
    },
    gate(controller, name) {
      const gates = valuesOf(controller, 'feature-gates').flatMap(({ value, at }) =>
        value.split(',').map((entry) => ({ entry: entry.trim(), at })),
      );
      const last = gates.findLast(({ entry }) => entry.startsWith(`${name}=`));
      return last && { value: /=(true|t|1)$/i.test(last.entry), at: last.at };
    },
  };
}

/** The `spec` of the Flux Operator's FluxInstance, or what its chart would make one from. */
function instanceIn(cluster: Cluster): Field | undefined {
  for (const unit of cluster.units) {
    if (unit.deployer !== 'helm-controller' || unit.chartName !== 'flux-instance' || unit.cluster !== cluster) continue;
    if (unit.values.at('instance').present) return unit.values.at('instance');
  }
  return cluster.all('fluxcd.controlplane.io', 'FluxInstance')[0]?.at('spec');
}

function versionOfManifests(cluster: Cluster, controller: KubeObject | undefined): Shown | undefined {
  for (const unit of cluster.units) {
    if (unit.deployer === 'flux' && unit.installs && unit.cluster === cluster) return unit.installs;
  }
  const label = [...cluster.all('', 'Namespace'), ...(controller ? [controller] : [])]
    .filter((object) => object === controller || object.label('app.kubernetes.io/part-of').value === 'flux')
    .map((object) => object.label('app.kubernetes.io/version'))
    .find((field) => /^v2\.\d/.test(field.string() ?? ''));
  return label && { number: label.string() ?? '', at: label.origin };
}

function versionOfInstance(instance: Field): Shown | undefined {
  const field = instance.at('distribution', 'version');
  const range = field.text() ?? '';
  if (!range || !validRange(range)) return undefined;
  const number = EXACT_VERSION.exec(range)?.[0] ?? RELEASES.findLast((release) => intersects(range, `${release}.x`));
  return number === undefined ? undefined : { number, at: field.origin };
}

/** kustomize-controller 1.N ships with Flux 2.N. */
function versionOfImage(controller: KubeObject | undefined): Shown | undefined {
  for (const container of controller ? containersOf(controller) : []) {
    const image = container.at('image');
    const { name, tag = '' } = splitImage(image.string() ?? '');
    const minor = /^v1\.(\d+)\./.exec(tag)?.[1];
    if (minor && name.endsWith('kustomize-controller')) return { number: `2.${minor}`, at: image.origin };
  }
  return undefined;
}

const RELEASE_SOURCES = ['ghcr.io/fluxcd/flux-manifests', 'github.com/fluxcd/flux2'];
const RELEASE_BASE =
  /github\.com\/fluxcd\/flux2(?:\.git)?\/+(?:manifests\/install\/?\?ref=|releases\/download\/)(v\d+\.\d+\.\d+)/;

/** A Kustomization may keep Flux up to date from Flux's own release, as a source or as a remote base. */
function versionOfRelease(cluster: Cluster): Shown | undefined {
  for (const unit of cluster.units) {
    if (unit.deployer !== 'flux' || unit.cluster !== cluster) continue;
    const source = unit.source?.object?.at('spec');
    const tag = source?.at('ref', 'tag');
    const isRelease = RELEASE_SOURCES.includes(normalizeUrl(source?.at('url').string() ?? ''));
    // The same repository also holds dashboards and examples.
    const installs = isRelease && /^[./]*(manifests\/install\/?)?$/.test(unit.spec.at('path').string() ?? '');
    const tagged = installs && EXACT_VERSION.exec(tag?.string() ?? '')?.[0];
    if (tag && tagged) return { number: tagged, at: tag.origin };
    for (const { url, at } of unit.gaps.filter(isRemoteGap)) {
      const number = RELEASE_BASE.exec(url)?.[1];
      if (number) return { number, at };
    }
  }
  return undefined;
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
  return [...(multitenant.value === true ? lockdown.map((flag) => causedBy(multitenant, flag)) : []), ...patched];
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
