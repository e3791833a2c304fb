/** Finds the schemas that an object may be held to. */

import { cachePer, getOrMake, groupBy, memoize, uniqueBy } from '../../base/collections.ts';
import { dirname } from '../../base/path.ts';
import { crdsIn, kindDefinedBy, schemaServedBy } from '../../kube/crds.ts';
import { bundledKindOf, isDescribed, newestRelease, type Product } from '../../kube/schema/bundled.ts';
import type { CheckOptions } from '../../kube/schema/check.ts';
import { jsonSchemaDialect, Schema } from '../../kube/schema/schema.ts';
import type { Field } from '../../model/field.ts';
import type { GivenSchema } from '../../model/given-schemas.ts';
import { type KubeObject, kindId } from '../../model/object.ts';
import { fileOf } from '../../model/origin.ts';
import { type Version, versionOf } from '../../model/version.ts';
import type { Cluster, Unit, World } from '../../model/world.ts';
import { installationOf } from '../../tools/flux/installation.ts';
import { type Applied, appliedIn } from './applied.ts';

/** A schema of one version of a kind, and how far it can be trusted. */
export interface Definition extends CheckOptions {
  readonly schema: Schema;
  /** For messages: `Kubernetes 1.34`. */
  readonly source: string;
  /** `dated`: the cluster may have a later one, with more fields. `foreign`: it may have quite another. */
  readonly standing: 'exact' | 'dated' | 'foreign';
  /** It is `foreign`, but probably installed there too, so a field that it lacks is worth a warning. */
  readonly isNextDoor?: boolean;
  readonly product?: Product;
  /** The CRD's name. */
  readonly at?: Field;
}

const PRODUCT_NAMES: Record<Product, string> = { kube: 'Kubernetes', flux: 'Flux', argo: 'Argo CD' };

/**
 * The most trustworthy schemas for an object. Several CRDs may define a kind, and then the cluster may have any of
 * them.
 */
export function definitionsOf(applied: Applied): readonly Definition[] {
  const { object, cluster, unit } = applied;
  // Where the units of a cluster deploy to different servers, each has its own CRDs.
  const owner = crdsByKind(cluster.world).has(kindId(object)) && unit?.target().mayShareServerWith ? unit : cluster;
  const byVersion = perOwner(owner, kindId(object), () => new Map());
  return getOrMake(byVersion, object.version, () => findDefinitions(applied));
}

/** Each applied object, with its definitions. */
export const definedIn = memoize((world: World) =>
  appliedIn(world).map((applied) => ({ applied, definitions: definitionsOf(applied) })),
);

const perOwner = cachePer<Cluster | Unit, string, Map<string, Definition[]>>();

function findDefinitions(applied: Applied): Definition[] {
  const { object, cluster } = applied;
  const own = crdsFor(applied);
  if (own.length) return fromCrds(own, object, 'exact');
  const bundled = fromBundle(object, cluster);
  // The bundled schemas of Kubernetes know what its server enforces, which a published one does not.
  const given = bundled[0]?.isBuiltIn ? undefined : cluster.world.findGivenSchema?.(object);
  if (given) return [fromGiven(given)];
  if (bundled.length) return bundled;
  const nextDoor = fromCrds(crdsNextDoor(applied), object, 'foreign', true);
  return nextDoor.length ? nextDoor : fromCrds(crdsByKind(cluster.world).get(kindId(object)) ?? [], object, 'foreign');
}

/** Each Argo CD root is an installation of its own, but the roots of one directory are mostly applied together. */
function crdsNextDoor({ object, cluster, unit }: Applied): KubeObject[] {
  if (unit?.deployer !== 'argo') return [];
  const isNextDoor = (other: Unit | undefined) =>
    other?.deployer === 'argo' && homeOf(other) === homeOf(unit) && unit.target().mayShareServerWith?.(other);
  return (crdsByKind(cluster.world).get(kindId(object)) ?? []).filter((crd) =>
    ownersOfCrds(cluster.world)
      .get(crd)
      ?.some(({ owner }) => isNextDoor(owner)),
  );
}

const homeOf = (unit: Unit): string => (unit.parent ? homeOf(unit.parent) : dirname(fileOf(unit.declaredAt)));

const ownersOfCrds = memoize((world: World) =>
  groupBy(
    world.clusters.flatMap((cluster) => crdsIn(cluster).map((crd) => ({ crd, owner: cluster.ownerOf(crd) }))),
    ({ crd }) => crd,
  ),
);

/** Whether its kind is neither bundled, nor defined by a CRD that is applied where it is. */
export const lacksOwnSchema = (applied: Applied): boolean => !bundledKindOf(applied.object) && !crdsFor(applied).length;

const byKind = (crds: readonly KubeObject[]) => groupBy(crds, (crd) => kindId(kindDefinedBy(crd)));
const crdsByKind = memoize((world: World) => byKind(world.clusters.flatMap(crdsIn)));
const crdsOfCluster = memoize((cluster: Cluster) => byKind(crdsIn(cluster)));

/** The CRDs of an object's kind that are applied where it is. */
export function crdsFor({ object, cluster, unit }: Applied): KubeObject[] {
  return (crdsOfCluster(cluster).get(kindId(object)) ?? []).filter((crd) => {
    const owner = cluster.ownerOf(crd);
    return !owner || (unit?.target().mayShareServerWith?.(owner) ?? true);
  });
}

/** What was checked under a definition is remembered, so each snapshot must get the same one. */
const perCrd = cachePer<KubeObject, string, Definition[]>();
const schemaOf = memoize((written: object) => new Schema(written));

function fromCrds(
  crds: readonly KubeObject[],
  { version }: KubeObject,
  standing: Definition['standing'],
  isNextDoor = false,
): Definition[] {
  const definitions = crds.flatMap((crd) =>
    perCrd(crd, `${version} ${standing} ${isNextDoor}`, () => {
      const written = schemaServedBy(crd, version);
      if (!written) return [];
      return [{ schema: schemaOf(written), source: 'its CRD', standing, isNextDoor, at: crd.at('metadata', 'name') }];
    }),
  );
  return uniqueBy(definitions, ({ schema }) => schema);
}

const fromGiven = memoize(
  ({ file, written, isJsonSchema }: GivenSchema): Definition => ({
    schema: new Schema(written, isJsonSchema ? jsonSchemaDialect(written) : {}),
    source: file,
    standing: 'exact',
  }),
);

function fromBundle(object: KubeObject, cluster: Cluster): Definition[] {
  const bundled = bundledKindOf(object);
  if (!bundled) return [];
  const { product, schema } = bundled;
  const version = releaseIn(cluster, product);
  const isExact = !version.assumed && isDescribed(product, version);
  return definitionsByRelease(schema, `${version.number}/${version.assumed}`, () => [
    {
      schema,
      product,
      source: `${PRODUCT_NAMES[product]} ${isExact ? version.number : newestRelease(product)}`,
      standing: isExact ? 'exact' : 'dated',
      isBuiltIn: product === 'kube',
      release: version.assumed ? undefined : version.number,
    },
  ]);
}

const definitionsByRelease = cachePer<Schema, string, Definition[]>();

const argoReleaseIn = memoize((cluster: Cluster) => cluster.units.find((unit) => unit.deployer === 'argo')?.version);

export function releaseIn(cluster: Cluster, product: Product): Version {
  if (product === 'flux') return installationOf(cluster).version;
  return (product === 'argo' ? argoReleaseIn(cluster) : undefined) ?? versionOf(product, cluster.givenVersions);
}
