/** Pairs every object of the base with its version at the head, whichever file or unit it has moved to. */
import { isDeepStrictEqual } from 'node:util';
import { memoize } from '../../base/collections.ts';
import { contentOf } from '../../model/differences.ts';
import { hasDoubt } from '../../model/doubt.ts';
import { type KubeObject, referenceId } from '../../model/object.ts';
import { originId } from '../../model/origin.ts';
import type { Cluster, Unit, World } from '../../model/world.ts';
import { clusterChanges, type Pair, pairBy, stableName } from '../changes/pairs.ts';
import { isAppliedIn, type Side, type UnitPair, unitPairs } from '../changes/unit-pairs.ts';
import { namespaceOf } from '../submitted.ts';

/** An object and where it goes. One that only lies beside the roots of its cluster has no unit. */
export interface PlacedObject {
  readonly object: KubeObject;
  readonly unit: Unit | undefined;
  readonly cluster: Cluster;
}

export interface ObjectPair extends Partial<Pair<PlacedObject>> {
  /** The unit of the head that applies it, or else that of the base. */
  readonly units: UnitPair | undefined;
  /** Another unit applied it at the base. */
  readonly hasMoved: boolean;
}

/** An object that is a candidate for a pair. `home` is the same for one cluster at both revisions. */
interface Candidate extends PlacedObject {
  readonly units: UnitPair | undefined;
  readonly home: number | undefined;
}

/** The objects that are added, removed or moved, or whose content differs. */
export function objectPairs(world: World, base: World): ObjectPair[] {
  const sides = candidatesOf(world, base);
  const pairs = pairBy(sides, KEYS);
  const taken = new Set(pairs.flatMap(({ before, after }) => [before, after]));
  const alone = (side: readonly Candidate[], other: World) =>
    side.filter(
      (candidate) => !taken.has(candidate) && !(isUndeployed(candidate) && isAppliedIn(other, candidate.object)),
    );
  return [
    ...pairs.flatMap(({ before, after }) => {
      const hasMoved = before.units !== after.units && !isUndeployed(before) && !isUndeployed(after);
      const isSame = isDeepStrictEqual(before.object.value, after.object.value);
      return isSame && !hasMoved ? [] : { before, after, units: after.units, hasMoved };
    }),
    ...alone(sides.after, base).map((after) => ({ after, units: after.units, hasMoved: false })),
    ...alone(sides.before, world).map((before) => ({ before, units: before.units, hasMoved: false })),
  ];
}

function candidatesOf(world: World, base: World): Pair<Candidate[]> {
  const homes = new Map(
    clusterChanges(world).flatMap(({ before, after }, index) => [before, after].map((cluster) => [cluster, index])),
  );
  const edited = unitPairs(world).filter((units) => !rendersAlike(units));
  const side = (revision: World, key: Side): Candidate[] => [
    ...edited.flatMap((units) => {
      const unit = units[key];
      const home = unit && homes.get(unit.cluster);
      return unit?.objects.map((object) => ({ object, unit, cluster: unit.cluster, units, home })) ?? [];
    }),
    ...revision.clusters.flatMap((cluster) =>
      looseDeclarationsOf(cluster).map((object) => ({
        object,
        unit: undefined,
        cluster,
        units: undefined,
        home: homes.get(cluster),
      })),
    ),
  ];
  return { before: side(base, 'before'), after: side(world, 'after') };
}

/** Most units are untouched, and their builds are shared between the revisions. */
const rendersAlike = ({ before, after }: UnitPair): boolean =>
  before?.objects.length === after?.objects.length &&
  (before?.objects ?? []).every(({ value }, index) => isDeepStrictEqual(value, after?.objects[index]?.value));

/** The roots that someone applies by hand, and the manifests beside them, unless those count as open input. */
function looseDeclarationsOf(cluster: Cluster): KubeObject[] {
  return cluster.objects.filter((object) => !cluster.ownerOf(object) && !isOpenInput(cluster.world, object));
}

const isOpenInput = (world: World, { origin }: KubeObject): boolean => openOrigins(world).has(originId(origin));

const openOrigins = memoize(
  (world: World) =>
    new Set(
      world
        .units()
        .flatMap((unit) => (hasDoubt(unit, 'open-input') ? unit.objects : []))
        .map(({ origin }) => originId(origin)),
    ),
);

/** Which unit holds such an object says only where its file lies. */
const isUndeployed = ({ unit }: Candidate): boolean => !unit || hasDoubt(unit, 'open-input');

const identityOf = ({ object }: Candidate, name = object.name): string =>
  referenceId({ ...object, name: name || object.at('metadata', 'generateName').text() });

const inUnit = (candidate: Candidate, name?: string) =>
  candidate.units && `${candidate.units.index} ${identityOf(candidate, name)}`;

function onServer({ home, unit, object }: Candidate): string | undefined {
  const namespace = unit ? namespaceOf(unit, object) : object.namespace;
  // Two releases that a script or a module installs may well go to two clusters.
  if (home === undefined || (unit && !unit.declaration)) return undefined;
  return `${home} ${unit ? unit.target().server : 'by hand'} ${referenceId({ ...object, namespace, name: stableName(object) })}`;
}

const anywhere = (candidate: Candidate) => (isUndeployed(candidate) ? identityOf(candidate) : undefined);

const withContent = (keyOf: (candidate: Candidate) => string | undefined) => (candidate: Candidate) => {
  const key = keyOf(candidate);
  return key && `${key} ${contentOf(candidate.object)}`;
};

const KEYS = [
  (candidate: Candidate) => inUnit(candidate),
  withContent(inUnit),
  (candidate: Candidate) => inUnit(candidate, stableName(candidate.object)),
  onServer,
  withContent(anywhere),
  anywhere,
];
