/** Pairs the clusters, units and objects of the base revision with those of the work tree. */

import { groupBy, memoize } from '../../base/collections.ts';
import { type KubeObject, referenceId } from '../../model/object.ts';
import { fileOf } from '../../model/origin.ts';
import type { Gap } from '../../model/rendered.ts';
import { isUnknown } from '../../model/unknown.ts';
import type { Cluster, Unit, World } from '../../model/world.ts';
import { invocationOf } from '../helm/release.ts';
import { namespaceOf } from '../submitted.ts';

export interface Pair<T> {
  readonly before: T;
  readonly after: T;
}

/** One cluster at both revisions. */
export interface ClusterChange extends Pair<Cluster> {
  /** The units that are declared at both. */
  readonly units: readonly Pair<Unit>[];
}

/** An object with the unit that applies it. */
export interface OwnedObject {
  readonly unit: Unit;
  readonly object: KubeObject;
}

/** Tries each key in turn on what is still unpaired. Those that share a key pair in order, if they are equally many. */
export function pairBy<T>(
  { before, after }: Pair<readonly T[]>,
  keys: readonly ((item: T) => string | undefined)[],
): Pair<T>[] {
  const pairs: Pair<T>[] = [];
  const [olds, news] = [new Set(before), new Set(after)];
  for (const keyOf of keys) {
    const oldGroups = groupBy(olds, keyOf);
    for (const [key, group] of groupBy(news, keyOf)) {
      const oldGroup = key === undefined ? undefined : oldGroups.get(key);
      if (oldGroup?.length !== group.length) continue;
      for (const [index, item] of group.entries()) pairs.push({ before: oldGroup[index] as T, after: item });
      for (const item of group) news.delete(item);
      for (const item of oldGroup) olds.delete(item);
    }
  }
  return pairs;
}

const unitId = (unit: Unit): string =>
  `${unit.deployer} ${unit.declaration ? referenceId(unit.declaration) : unit.label}`;

const ofRoots =
  (describe: (root: Unit) => string | undefined) =>
  (cluster: Cluster): string | undefined =>
    [...new Set(cluster.units.flatMap((unit) => (unit.parent ? [] : (describe(unit) ?? []))))].sort().join('\0') ||
    undefined;

const rootIds = ofRoots(unitId);

const CLUSTER_KEYS = [
  (cluster: Cluster) => `${cluster.name}\0${rootIds(cluster)}`,
  (cluster: Cluster) => cluster.name,
  ofRoots((root) => fileOf(root.declaredAt)),
  // Commands and open input have no name of their own, only their file.
  ofRoots((root) => root.declaration && unitId(root)),
];

const UNIT_KEYS = [
  // One script may install a release in several clusters, in any order.
  (unit: Unit) => `${unitId(unit)}\0${fileOf(unit.declaredAt)}\0${invocationOf(unit)?.kubeContext}`,
  (unit: Unit) => `${unitId(unit)}\0${fileOf(unit.declaredAt)}`,
  unitId,
];

export const clusterChanges = memoize((world: World): readonly ClusterChange[] =>
  pairBy({ before: world.base?.clusters ?? [], after: world.clusters }, CLUSTER_KEYS).map(({ before, after }) => ({
    before,
    after,
    units: pairBy({ before: before.units, after: after.units }, UNIT_KEYS),
  })),
);

/** Equal for the same object of one server, whatever its file, unit or version. */
export const identityOf = ({ unit, object }: OwnedObject): string =>
  referenceId({ group: object.group, kind: object.kind, namespace: namespaceOf(unit, object), name: object.name });

export const hasKnownName = ({ name, namespace }: KubeObject): boolean =>
  name !== '' && !isUnknown(name) && !isUnknown(namespace);

/** A generator's hash follows the content, so the name without it is what stays. */
export const stableName = ({ isHashed, name }: KubeObject): string => (isHashed ? name.replace(/-[^-]*$/, '') : name);

export const isBuilt = (unit: Unit): boolean => !unit.failures.length;

/** The objects that pass `wanted` and are there at both revisions, but for those that are the very same. */
export function changedObjects(
  { before, after, units }: ClusterChange,
  wanted: (object: KubeObject) => boolean,
): Pair<OwnedObject>[] {
  const appliedBy = (unit: Unit): OwnedObject[] =>
    isBuilt(unit)
      ? unit.objects.filter((object) => wanted(object) && hasKnownName(object)).map((object) => ({ unit, object }))
      : [];
  const keyOf = (applied: OwnedObject) => `${applied.unit.target().server}\0${identityOf(applied)}`;
  const olds = groupBy(before.units.flatMap(appliedBy), keyOf);
  const predecessors = new Map(units.map((pair) => [pair.after, pair.before]));
  const incomparable = new Set(units.filter(lacksDependency).map((pair) => pair.after));
  return after.units
    .filter((unit) => !incomparable.has(unit))
    .flatMap(appliedBy)
    .flatMap((applied) => {
      const candidates = olds.get(keyOf(applied)) ?? [];
      const mayHaveMoved = candidates.length === 1 && applied.unit.declaration !== undefined;
      const old =
        candidates.findLast(({ unit }) => unit === predecessors.get(applied.unit)) ??
        (mayHaveMoved ? candidates[0] : undefined);
      return old && old.object.value !== applied.object.value ? [{ before: old, after: applied }] : [];
    });
}

/** A dependency that only the base lacks. Its defaults and helpers reach its parent's objects too, so these cannot be compared. */
export function dependencyLackedBy({ before, after }: Pair<Unit>): string | undefined {
  const missingIn = (unit: Unit) => unit.charts.flatMap((chart) => chart.missingDependencies.map(({ name }) => name));
  return missingIn(before).find((name) => !missingIn(after).includes(name));
}

const lacksDependency = (units: Pair<Unit>): boolean => dependencyLackedBy(units) !== undefined;

/** What the work tree shows and the base does not. */
export function changeGaps(world: World): Gap[] {
  const built = clusterChanges(world).flatMap(({ units }) => units.filter(({ after }) => isBuilt(after)));
  return built.flatMap((units) => {
    const { before, after } = units;
    const isHiding = (gap: Gap) => gap.hides !== undefined;
    const unseen = lacksDependency(units) || !after.gaps.some(isHiding) ? before.gaps.find(isHiding) : undefined;
    const cause = before.failures[0]?.message ?? unseen?.reason;
    if (cause === undefined) return [];
    const remedy = unseen?.remedy ?? 'give --base the last revision that was deployed';
    return [
      {
        reason: `the change to ${after.label} is not judged, since at the base ${cause}`,
        remedy,
        at: after.declaredAt,
        download: unseen?.download,
      },
    ];
  });
}
