/** The version of Flux, where the repository shows it. */
import intersects from 'semver/ranges/intersects.js';
import validRange from 'semver/ranges/valid.js';
import { normalizeUrl } from '../../base/url.ts';
import { containersOf, splitImage } from '../../kube/pods.ts';
import type { Field } from '../../model/field.ts';
import type { KubeObject } from '../../model/object.ts';
import { atLeast, type ShownVersion, type Version } from '../../model/version.ts';
import type { Cluster } from '../../model/world.ts';
import { OPERATOR_GROUP } from './kinds.ts';
import { remotesOf } from './remote-bases.ts';

/** Each release, with the first Flux Operator that ships its manifests. */
const RELEASES = [
  { flux: '2.0', operator: '0.0' },
  { flux: '2.1', operator: '0.0' },
  { flux: '2.2', operator: '0.0' },
  { flux: '2.3', operator: '0.1' },
  { flux: '2.4', operator: '0.10' },
  { flux: '2.5', operator: '0.15' },
  { flux: '2.6', operator: '0.21' },
  { flux: '2.7', operator: '0.30' },
  { flux: '2.8', operator: '0.42' },
  { flux: '2.9', operator: '0.53' },
];

const exactVersion = (text = ''): string | undefined => /^v?\d+\.\d+\.\d+/.exec(text)?.[0];

/** `instance` is the `spec` of a FluxInstance, and `controller` is kustomize-controller's Deployment. */
export const shownVersion = (
  cluster: Cluster,
  instance: Field | undefined,
  controller: KubeObject | undefined,
): ShownVersion | undefined =>
  versionOfManifests(cluster, controller) ??
  (instance && versionOfInstance(cluster, instance)) ??
  versionOfImage(controller) ??
  versionOfRelease(cluster);

/** Bootstrap files that nothing applies tell which Flux was installed. It may have been upgraded by other means since. */
export function bootstrapVersion({ units: [entry] }: Cluster): Version | undefined {
  const header = entry?.deployer === 'flux' ? entry.bootstrapped : undefined;
  return header && { number: header.number, assumed: true, shownAt: header.at };
}

function versionOfManifests(cluster: Cluster, controller: KubeObject | undefined): ShownVersion | undefined {
  for (const unit of cluster.units) {
    if (unit.deployer === 'flux' && unit.installs && unit.cluster === cluster) return unit.installs;
  }
  const label = [...cluster.all('', 'Namespace'), ...(controller ? [controller] : [])]
    .filter((object) => object === controller || object.label('app.kubernetes.io/part-of').value === 'flux')
    .map((object) => object.label('app.kubernetes.io/version'))
    .find((field) => /^v2\.\d/.test(field.string() ?? ''));
  return label && { number: label.string() ?? '', at: label.origin };
}

/** A range means the newest release in it that the operator has manifests for. One that is out of view may be old. */
function versionOfInstance(cluster: Cluster, instance: Field): ShownVersion | undefined {
  const field = instance.at('distribution', 'version');
  const range = field.text() ?? '';
  if (!range || !validRange(range)) return undefined;
  const manifests = operatorManifests(cluster, instance);
  const pinned = exactVersion(manifests);
  const allowed = RELEASES.filter(
    ({ flux, operator }) => intersects(range, `${flux}.x`) && (!pinned || atLeast(pinned, operator)),
  );
  const number = exactVersion(range) ?? allowed.at(-1)?.flux;
  const assumed = manifests === undefined && allowed.length > 1 && intersects(range, `${RELEASES.at(-1)?.flux}.x`);
  return number === undefined ? undefined : { number, at: field.origin, assumed };
}

/** The version or range of the operator whose manifests are used: the artifact's tag, else the operator's own. */
function operatorManifests(cluster: Cluster, instance: Field): string | undefined {
  const artifact = instance.at('distribution', 'artifact').string();
  if (artifact) return splitImage(artifact.replace('oci://', '')).tag ?? 'latest';
  // The chart that makes a FluxInstance gives it the latest artifact.
  if (!cluster.all(OPERATOR_GROUP, 'FluxInstance').length) return 'latest';
  const operator = cluster.units
    .filter((unit) => unit.deployer === 'helm-controller')
    .find(({ chartName }) => chartName === 'flux-operator');
  const tag = operator?.source?.object?.at('spec', 'ref', 'tag').string();
  return operator && (operator.chartSpec.at('version').string() ?? tag ?? 'latest');
}

/** kustomize-controller 1.N ships with Flux 2.N. */
function versionOfImage(controller: KubeObject | undefined): ShownVersion | undefined {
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
function versionOfRelease(cluster: Cluster): ShownVersion | undefined {
  for (const unit of cluster.units) {
    if (unit.deployer !== 'flux' || unit.cluster !== cluster) continue;
    const source = unit.source?.object?.at('spec');
    const tag = source?.at('ref', 'tag');
    const isRelease = RELEASE_SOURCES.includes(normalizeUrl(source?.at('url').string() ?? ''));
    // The same repository also holds dashboards and examples.
    const installs = isRelease && /^[./]*(manifests\/install\/?)?$/.test(unit.spec.at('path').string() ?? '');
    const tagged = installs && exactVersion(tag?.string());
    if (tag && tagged) return { number: tagged, at: tag.origin };
    for (const { url, at } of remotesOf(unit)) {
      const number = RELEASE_BASE.exec(url)?.[1];
      if (number) return { number, at };
    }
  }
  return undefined;
}
