import { usageOf } from '../analysis/kustomize/usage.ts';
import { hasDoubt } from '../model/doubt.ts';
import type { Coverage } from '../model/result.ts';
import type { Unit, World } from '../model/world.ts';
import { gapsOf } from './gaps.ts';
import type { Project } from './project.ts';

/** Counts the units by how much of each was seen. */
export function coverageOf(project: Project, units: readonly Unit[]): Coverage {
  const counts = { checked: 0, needFetch: 0, fetchFailed: 0, partlyChecked: 0, notChecked: 0 };
  for (const unit of units) counts[viewOf(project, unit)]++;
  return counts;
}

function viewOf(project: Project, unit: Unit): keyof Coverage {
  const gaps = gapsOf(project, unit);
  if (!gaps.length) return 'checked';
  if (gaps.every(({ download }) => download === 'needed')) return 'needFetch';
  if (gaps.every(({ download }) => download)) return 'fetchFailed';
  return unit.objects.length ? 'partlyChecked' : 'notChecked';
}

/** The outermost kustomizations that neither a unit nor a root is built from. */
export function passedOverIn(project: Project, world: World): string[] {
  const { overlays, directories: used } = usageOf(world);
  const judged = new Set([
    ...world.units().flatMap((unit) => (hasDoubt(unit, 'open-input') ? unit.name : [])),
    // A cluster bears the name of the overlay that holds its roots.
    ...world.clusters.map(({ name }) => name.replace(/#.*/, '')),
  ]);
  return overlays.directories
    .filter((directory) => !used.has(directory) && !judged.has(directory))
    .filter((directory) => !overlays.listingsOf(directory).length && !overlays.isComponent(directory))
    .filter((directory) => project.isWanted(overlays.fileIn(directory) ?? directory))
    .map((directory) => project.shownPath(directory));
}
