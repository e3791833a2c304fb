/** The Applications that a set, which is still there, no longer generates. */

import {
  type ArgoUnit,
  type Cluster,
  type ClusterChange,
  causeOf,
  type Deletion,
  deletesApplications,
  editsIn,
  Field,
  fileOf,
  hasKnownName,
  isFullyGenerated,
  isOfSet,
  isSamePlace,
  type KubeObject,
  lostWith,
  type Origin,
  type Pair,
  pairBy,
  referenceId,
  type Unit,
  type World,
} from '../../../src/analysis/index.ts';

export async function deletionsBySets(world: World, cluster: ClusterChange): Promise<Deletion[]> {
  const kept = new Set(cluster.units.flatMap(({ before, after }) => [before, after]));
  const unpaired = ({ units }: Cluster) => units.filter(isOfSet).filter((unit) => !kept.has(unit));
  const gone = unpaired(cluster.before);
  const renames = pairBy({ before: gone, after: unpaired(cluster.after) }, [({ set }) => referenceId(set)]);
  const deletions: Deletion[] = [];
  for (const unit of gone.filter(({ declaration }) => hasKnownName(declaration))) {
    const lookup = cluster.after.find(unit.set);
    const lost = lostWith(cluster.before, unit, unit.lifecycle().cascadesTo());
    if (lookup.is !== 'found' || !lost.length) continue;
    const set = lookup.object;
    if (!deletesApplications(set) || !isFullyGenerated(world, cluster.after, set)) continue;
    const rename = renames.find(({ before }) => before === unit);
    const at = rename ? await renameCause(world, rename) : removedElement(world, unit, set);
    deletions.push({
      how: 'ungenerated',
      subject: unit.declaration,
      at,
      unit: cluster.after.ownerOf(set),
      cluster,
      lost,
    });
  }
  return deletions;
}

async function renameCause(world: World, { before, after }: Pair<Unit>): Promise<Origin> {
  const nameOf = (unit: Unit) => new Field(unit.name, unit.declaredAt);
  return (
    (await causeOf(world, { before, after }, { before: nameOf(before), after: nameOf(after) })) ?? after.declaredAt
  );
}

/** The list that held the Application's element, else the set's generators. */
function removedElement(world: World, unit: ArgoUnit, set: KubeObject): Origin {
  const elements = unit.generation?.elements.map(({ at }) => at) ?? [];
  const isElement = (origin: Origin) => elements.some((element) => isSamePlace(element, origin));
  const edits = elements.flatMap((element) => editsIn(world, fileOf(element)));
  return edits.find(({ before }) => before && isElement(before.origin))?.at ?? set.at('spec', 'generators').keyOrigin;
}
