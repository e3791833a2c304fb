/** Names many units in a few words. */
import { groupBy } from '../base/collections.ts';
import { atMost } from '../base/text.ts';
import { showUnknowns } from '../model/unknown.ts';
import { type Unit, unitsByLabel, type World } from '../model/world.ts';
import { isDeclared } from '../tools/flux/kinds.ts';
import type { View } from './assistant.ts';

const MAX_NAMED = 4;

/** `a, b and c`, or `a, b, c and 4 more`. */
export function someOf(names: readonly string[]): string {
  const shown = atMost(names, MAX_NAMED);
  return shown.length > 1 ? `${shown.slice(0, -1).join(', ')} and ${shown.at(-1)}` : shown.join('');
}

const needsCluster = (world: World, unit: Unit): boolean =>
  (isDeclared(unit) && world.clusters.length > 1) ||
  (unitsByLabel(world).get(unit.label) ?? []).some((other) => other.cluster !== unit.cluster);

/** Units of one label are named once, with their clusters. A `subject` is an object of the unit. */
export function unitNames(
  { world, project }: View,
  named: readonly { readonly unit: Unit; readonly subject?: string | undefined }[],
): string {
  const byLabel = groupBy(named, ({ unit, subject }) => (subject ? `${subject} of ${unit.label}` : unit.label));
  const names = [...byLabel].map(([label, alike]) => {
    const clusters = [...new Set(alike.map(({ unit }) => unit.cluster.name))];
    return needsCluster(world, alike[0].unit) ? `${label} (${someOf(clusters)})` : label;
  });
  return project.shownText(showUnknowns(someOf(names)));
}
