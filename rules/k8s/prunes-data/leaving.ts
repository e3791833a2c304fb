/** The objects that leave a unit which is there at both revisions, and the edit behind each. */

import {
  type Cluster,
  type ClusterChange,
  causeOf,
  causeOfRemoval,
  type Deletion,
  declaredChildrenOf,
  fileOf,
  hasDoubt,
  identityOf,
  isBuilt,
  isData,
  isOpenChart,
  type KubeObject,
  lostWith,
  mayHide,
  type Origin,
  type OwnedObject,
  type Pair,
  pairBy,
  type Unit,
  uninstalledBy,
  type World,
} from '../../../src/analysis/index.ts';

export async function deletionsBy(world: World, cluster: ClusterChange, units: Pair<Unit>): Promise<Deletion[]> {
  const { before, after } = units;
  if (!isBuilt(before) || before.target().server !== after.target().server) return [];
  const common = { unit: after, cluster };
  const reinstall = after.lifecycle().reinstallCause(before);
  if (reinstall && before.declaration) {
    const lost = lostWith(cluster.before, before, uninstalledBy(before));
    if (!lost.length) return [];
    const at = (await causeOf(world, units, reinstall)) ?? reinstall.after.origin;
    return [{ ...common, how: 'reinstalled', subject: before.declaration, setting: reinstall.setting, at, lost }];
  }
  const deletions: Deletion[] = [];
  for (const subject of prunedBy(cluster.before, units)) {
    const lost = lostWith(cluster.before, before, [subject]);
    const successor = successorOf(units, subject);
    // A chart that nothing deploys is rendered with only some of its possible values, so only a rename is reported.
    if (!lost.length || (hasDoubt(after, 'open-input') && !successor)) continue;
    deletions.push({ ...common, ...(await explain(world, cluster, units, subject, successor)), subject, lost });
  }
  return deletions;
}

/** The objects that hold data or declare units, and that are deleted because they leave the unit. */
function prunedBy(home: Cluster, units: Pair<Unit>): KubeObject[] {
  const { before, after } = units;
  if (before.objects === after.objects || !isBuilt(after) || (hasDoubt(after, 'open-input') && !isOpenChart(after)))
    return [];
  const matters = (object: KubeObject) =>
    (isData(object) || declaredChildrenOf(home, object).length > 0) && object.provenance.only !== 'install';
  return missingFrom(after, before, before.objects.filter(matters)).filter(
    (object) => after.lifecycle().prunes(object, before) && !mayHide(units, object),
  );
}

/** Those of `objects`, which are `owner`'s, that `unit` lacks. */
function missingFrom(unit: Unit, owner: Unit, objects: readonly KubeObject[]): KubeObject[] {
  const kinds = new Set(objects.map(({ kind }) => kind));
  const present = new Set(
    unit.objects.filter(({ kind }) => kinds.has(kind)).map((object) => identityOf({ unit, object })),
  );
  return objects.filter((object) => !present.has(identityOf({ unit: owner, object })));
}

/** The new object of the same kind that takes its place: one with the same name, or in the same file. */
function successorOf({ before, after }: Pair<Unit>, object: KubeObject): KubeObject | undefined {
  const ofKind = (unit: Unit) => unit.objects.filter((other) => other.is(object.group, object.kind));
  const candidates = {
    before: missingFrom(after, before, ofKind(before)),
    after: missingFrom(before, after, ofKind(after)),
  };
  return pairBy(candidates, [({ name }) => name, ({ origin }) => fileOf(origin)]).find((pair) => pair.before === object)
    ?.after;
}

async function explain(
  world: World,
  cluster: ClusterChange,
  units: Pair<Unit>,
  object: KubeObject,
  successor: KubeObject | undefined,
): Promise<Pick<Deletion, 'how' | 'at' | 'successor'>> {
  if (!successor) {
    const heir = heirOf(cluster.after, { unit: units.before, object });
    return {
      how: heir ? 'moved' : 'removed',
      successor: heir,
      at: (await causeOfRemoval(world, units, object)) ?? pathOf(units.after),
    };
  }
  const key = successor.name === object.name ? 'namespace' : 'name';
  const after = successor.at('metadata', key);
  const at = (await causeOf(world, units, { before: object.at('metadata', key), after })) ?? after.origin;
  return { how: 'renamed', successor: { unit: units.after, object: successor }, at };
}

/** The other unit that now applies the object. */
function heirOf(cluster: Cluster, old: OwnedObject): OwnedObject | undefined {
  return cluster.units
    .filter((unit) => unit.target().server === old.unit.target().server)
    .flatMap((unit) => unit.objects.filter(({ name }) => name === old.object.name).map((object) => ({ unit, object })))
    .find((applied) => identityOf(applied) === identityOf(old));
}

/** The line that says what a unit reads. */
function pathOf(unit: Unit): Origin {
  const spec = unit.declaration?.at('spec');
  if (!spec) return unit.declaredAt;
  const places = [
    ['path'],
    ['source', 'path'],
    ['source', 'chart'],
    ['sources', 0, 'path'],
    ['chart', 'spec', 'chart'],
  ];
  return places.map((path) => spec.at(...path)).find((field) => field.present)?.origin ?? unit.declaredAt;
}
