import { groupBy } from '../../base/collections.ts';
import { showUnknowns } from '../../model/unknown.ts';
import type { Unit, World } from '../../model/world.ts';
import { valueMaskOf } from '../secrets/values.ts';

/**
 * The title of an object that a chart no longer renders, and that its deployer would therefore delete. A rule cannot
 * know all that a value does until the chart is rendered with it. A fix may correct a kind, so only names are counted.
 */
export function lostObject(before: World, after: World): string | undefined {
  const idOf = ({ cluster, label }: Unit) => `${cluster.name}\0${label}`;
  const namesIn = (units: readonly Unit[]) =>
    groupBy(
      units.flatMap(({ objects }) => objects),
      ({ name }) => name,
    );
  const later = groupBy(after.units(), idOf);
  for (const [id, units] of groupBy(before.units(), idOf)) {
    if (!later.has(id) || !units.some(({ charts }) => charts.length)) continue;
    const kept = namesIn(later.get(id) ?? []);
    for (const [name, objects] of namesIn(units)) {
      const left = kept.get(name) ?? [];
      if (!name || left.length >= objects.length) continue;
      const lost = objects.find(({ kind }) => !left.some((other) => other.kind === kind)) ?? objects[0];
      return valueMaskOf(before)(showUnknowns(lost.shortTitle));
    }
  }
  return undefined;
}
