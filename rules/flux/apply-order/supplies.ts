/** Which units bring what a Kustomization needs. */

import {
  type Cluster,
  cachePer,
  crdsIn,
  crdTitle,
  type Field,
  groupBy,
  groupsDefinedBy,
  type HelmReleaseUnit,
  isInFullView,
  isKnownChart,
  type KubeObject,
  kindDefinedBy,
  memoize,
  type Prerequisite,
  qualifiedName,
  secretWritersIn,
  secretWrittenBy,
  type Unit,
  type World,
} from '../../../src/analysis/index.ts';

export interface Supply {
  /** The title of the prerequisite that it meets, or the name of a whole API group. */
  readonly title: string;
  /** Absent for a manifest that only stands beside the roots. */
  readonly unit: Unit | undefined;
  readonly at: Field;
}

interface Supplier {
  /** The objects that supply such a need. */
  objectsIn(cluster: Cluster): readonly KubeObject[];
  titleOf(object: KubeObject): string;
  /** What a HelmRelease supplies besides the objects in view. */
  byRelease?(unit: HelmReleaseUnit): Supply[];
}

const SUPPLIERS: Record<Prerequisite['is'], Supplier> = {
  crd: {
    objectsIn: crdsIn,
    titleOf(crd) {
      const { group, kind } = kindDefinedBy(crd);
      return crdTitle(group, kind);
    },
    byRelease(unit) {
      if (!isKnownChart(unit.chartName) || isInFullView(unit)) return [];
      const install = unit.spec.at('install');
      const skipsCrds = install.at('crds').value === 'Skip' || install.at('skipCRDs').value === true;
      const groups = groupsDefinedBy(unit.chartName, unit.values, skipsCrds);
      return groups.map((title) => ({ title, unit, at: unit.declaration?.at('metadata', 'name') ?? unit.spec }));
    },
  },
  namespace: {
    objectsIn: (cluster) => cluster.all('', 'Namespace'),
    titleOf: ({ name }) => `Namespace ${name}`,
    byRelease(unit) {
      const at = unit.spec.at('install', 'createNamespace');
      return at.value === true ? [{ title: `Namespace ${unit.release.namespace}`, unit, at }] : [];
    },
  },
  serviceAccount: { objectsIn: (cluster) => cluster.all('', 'ServiceAccount'), titleOf: ({ title }) => title },
  variables: {
    objectsIn: (cluster) => [
      ...cluster.all('', 'ConfigMap'),
      ...cluster.all('', 'Secret'),
      ...secretWritersIn(cluster),
    ],
    titleOf(object) {
      const name = secretWrittenBy(object)?.text();
      return name ? `Secret ${qualifiedName({ namespace: object.namespace, name })}` : object.title;
    },
  },
};

export function suppliesOf(cluster: Cluster, { is, title, group = '' }: Prerequisite): Supply[] {
  const supplies = indexesOf(cluster, is, () => index(cluster, SUPPLIERS[is]));
  return [...(supplies.get(title) ?? []), ...(supplies.get(group) ?? [])];
}

const indexesOf = cachePer<Cluster, Prerequisite['is'], ReadonlyMap<string, readonly Supply[]>>();

const unitsByTarget = memoize((world: World) => groupBy(world.units(), (unit) => unit.cluster));

function index(cluster: Cluster, supplier: Supplier): ReadonlyMap<string, readonly Supply[]> {
  const units = unitsByTarget(cluster.world).get(cluster) ?? [];
  const ofObjects = [...groupBy(supplier.objectsIn(cluster), (object) => object)].flatMap(([object, copies]) => {
    // Units that share a base may apply the very same object.
    const owners =
      copies.length > 1 ? units.filter((unit) => unit.objects.includes(object)) : [cluster.ownerOf(object)];
    return owners
      .filter((unit) => unit?.treatment(object).role !== 'skipped')
      .map((unit) => ({ title: supplier.titleOf(object), unit, at: object.at('metadata', 'name') }));
  });
  const ofReleases = units.flatMap((unit) => (unit.deployer === 'helm-controller' && supplier.byRelease?.(unit)) || []);
  return groupBy<Supply, string>([...ofObjects, ...ofReleases], ({ title }) => title);
}
