/** Which object a word names. The tables of the rules answer that, with a few references that no rule follows. */
import { healthChecksIn } from '../../analysis/flux/awaited.ts';
import { hasEntryPoint, peersOf } from '../../analysis/flux/lookup.ts';
import { linksOf } from '../../analysis/flux/references.ts';
import { type Supply, supplyIndex, usesOf } from '../../analysis/needs/supplies.ts';
import { isFluxGroup } from '../../kube/kinds.ts';
import type { Field } from '../../model/field.ts';
import { type KubeObject, mayShareNamespace, type Reference } from '../../model/object.ts';
import { fileOf, isSamePlace } from '../../model/origin.ts';
import type { Cluster } from '../../model/world.ts';
import { pathBetween } from '../fields/written.ts';
import { namedInValues } from './in-values.ts';
import { isAt, type Spot } from './spots.ts';

export interface Named extends Reference {
  readonly spot: Spot;
  /** Where the name is looked up. */
  readonly cluster: Cluster;
  /** The word is a key of the ConfigMap or Secret, and not its name. */
  readonly isKey?: boolean;
}

export function namedAt(spot: Spot): Named | undefined {
  const { cluster, unit, object, field } = spot;
  if (!cluster) return undefined;
  const isHere = ({ origin }: Field) => isSamePlace(origin, field.origin);
  const uses = usesOf(cluster, unit, object);
  const use = uses.find(({ at }) => isHere(at)) ?? uses.find(({ keys }) => keys.some(isHere));
  if (use) return { ...use, spot, isKey: !isHere(use.at) };
  const inValues = namedInValues(spot, cluster);
  if (inValues) return { ...inValues, spot };
  if (!isFluxGroup(object.group)) return undefined;

  const link = linksOf({ cluster, unit, object }).find(({ entry }) => isHere(entry.at('name')));
  const check = healthChecksIn(object.at('spec')).find(({ entry }) => isHere(entry.at('name')));
  // Under `kubeConfig`, health is checked in another cluster than the Kustomization's own.
  if (check) return { ...check, spot, cluster: cluster.declaredBy(object)[0]?.cluster ?? cluster };
  const reference = link ?? otherFluxReference(spot);
  return reference && { ...reference, spot, cluster };
}

function otherFluxReference({ object, path, field }: Spot): Reference | undefined {
  const [name, { group, kind, namespace }] = [field.text() ?? '', object];
  if (isAt(path, 'spec.dependsOn.*.name') && ['Kustomization', 'HelmRelease'].includes(kind))
    return { group, kind, name, namespace: object.at(...path.slice(0, -1), 'namespace').text() || namespace };
  if (isAt(path, 'spec.serviceAccountName')) return { group: '', kind: 'ServiceAccount', name, namespace };
  const isSecret = isAt(path, 'spec.*.name', 'spec.*.*.name') && /secretRef$/i.test(String(path.at(-2)));
  return isSecret && path[1] !== 'values' ? { group: '', kind: 'Secret', name, namespace } : undefined;
}

/** All that the reference could name, whatever its name. */
export function suppliesInView(named: Named): Supply[] {
  const peers = peersOf(named.cluster);
  return suppliesWhere(named, ({ cluster }) => peers.includes(cluster));
}

function suppliesWhere(
  { cluster, group, kind, namespace, spot }: Named,
  counts: (supply: Supply) => boolean,
): Supply[] {
  const sharesServer = spot.unit?.target().mayShareServerWith;
  return supplyIndex(cluster.world, { group, kind }).all.filter(
    (supply) =>
      counts(supply) &&
      mayShareNamespace(supply.namespace, namespace) &&
      !isSamePlace(supply.at.origin, spot.field.origin) &&
      (!supply.unit || (sharesServer?.(supply.unit) ?? true)),
  );
}

/**
 * The objects of the wanted kind in any file, for a name that its cluster does not supply. They count only where that
 * cluster is not whole: its unit fails to build, or no entry point shows what is deployed together.
 */
export function writtenElsewhere({ cluster, group, kind, namespace, spot, isKey }: Named): KubeObject[] {
  const { unit, field } = spot;
  const isWhole = !unit?.failures.length && (hasEntryPoint(cluster) || unit?.deployer === 'argo');
  if (isWhole || isKey) return [];
  const { world } = cluster;
  const isPatch = ({ origin }: KubeObject) =>
    world
      .overlays()
      .listingsOf(fileOf(origin))
      .some(({ role }) => role === 'patch');
  return world.repository
    .written(group, kind)
    .filter((object) => mayShareNamespace(object.namespace, namespace))
    .filter((object) => !pathBetween(object.origin, field.origin) && !isPatch(object));
}

/** Those that have the name. If there are several, the nearest are meant. */
export function suppliesNamed(named: Named): Supply[] {
  const { unit } = named.spot;
  const peers = peersOf(named.cluster);
  // Nothing shows which installation an Application joins if no other one deploys it.
  const isAlone = unit?.deployer === 'argo' && !unit.parent;
  const isInReach = (supply: Supply) =>
    peers.includes(supply.cluster) ||
    (isAlone && supply.unit?.deployer === 'argo' && supply.namespace === named.namespace);
  const preferences: ((supply: Supply) => boolean)[] = [
    ({ cluster }) => cluster === named.cluster,
    ({ namespace }) => namespace === named.namespace,
    ({ writer }) => !writer?.incidental,
    (supply) => supply.unit === unit,
  ];
  return preferences.reduce(
    (supplies, isNearer) => (supplies.some(isNearer) ? supplies.filter(isNearer) : supplies),
    suppliesWhere(named, (supply) => supply.name === named.name && isInReach(supply)),
  );
}
