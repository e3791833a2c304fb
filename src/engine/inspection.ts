/** Turns units into the plain data that `graph` and `render` give. */
import { graphOf } from '../analysis/graph/graph.ts';
import { hasDoubt } from '../model/doubt.ts';
import type { Graph } from '../model/graph.ts';
import { fileOf } from '../model/origin.ts';
import type { Gap } from '../model/rendered.ts';
import type { Manifest, Rendering } from '../model/rendering.ts';
import { withUnknownsShown } from '../model/unknown.ts';
import { type Unit, type World, worldOfUnits } from '../model/world.ts';
import type { Project } from './project.ts';

/** It shows the whole clusters of these units, since the order of one unit depends on the others. */
export function graphAround(project: Project, world: World, units: readonly Unit[]): Graph {
  const wanted = new Set(units);
  const clusters = world.clusters.filter((cluster) => cluster.units.some((unit) => wanted.has(unit)));
  const members = clusters.flatMap((cluster) => cluster.units);
  return withUnknownsShown(graphOf(worldOfUnits(world, members, clusters), project.shownText));
}

/** `gaps` are those that belong to no unit. */
export function renderingOf(project: Project, units: readonly Unit[], gaps: readonly Gap[]): Rendering {
  const distinct = (texts: readonly string[]) => [...new Set(texts.map(project.shownText))];
  const isReported = ({ at }: Gap) => project.isWanted(fileOf(at)) && !project.isExcluded(fileOf(at));
  return withUnknownsShown({
    units: units.map((unit) => ({
      label: unit.label,
      deployer: unit.deployer,
      ...(!hasDoubt(unit, 'open-input') && { cluster: unit.cluster.name }),
      file: project.shownPath(fileOf(unit.declaredAt)),
      objects: unit.objects.map(({ value }) => value as Manifest),
      failures: distinct(unit.failures.map(({ message }) => message)),
      gaps: distinct(unit.gaps.map(({ reason }) => reason)),
    })),
    gaps: distinct(gaps.filter(isReported).map(({ reason }) => reason)),
  });
}

/** What a user may call a unit. */
export function namesOf({ name, label, declaration }: Unit): string[] {
  if (!declaration) return [name, label];
  const qualified = [declaration.namespace, declaration.name].filter(Boolean).join('/');
  return [
    name,
    declaration.name,
    qualified,
    label,
    `${declaration.kind}/${qualified}`,
    `${declaration.kind}/${declaration.name}`,
  ];
}
