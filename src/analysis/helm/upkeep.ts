/** Tells the charts whose text the owner of a repository keeps up from those that they only carry. */
import { cachePer } from '../../base/collections.ts';
import { childPath } from '../../base/path.ts';
import { hasDoubt } from '../../model/doubt.ts';
import type { Field } from '../../model/field.ts';
import type { Level } from '../../model/level.ts';
import type { Unit, World } from '../../model/world.ts';
import { GUESSES } from '../../tools/guesses.ts';

const known = cachePer<World, string, 'unkept' | 'packaged' | 'own'>();

/**
 * The level of a slip in a chart's own templates or defaults, which no release of this repository trips over. Nobody
 * mends one in a copy of someone else's chart, since the next update would undo it, or in a deprecated chart.
 */
export function levelInChart(world: World, unit: Unit, directory: string | undefined): Level {
  if (directory === undefined) return 'warning';
  const upkeep = known(world, directory, () => {
    const file = childPath(directory, 'Chart.yaml');
    const [metadata] = world.repository.documentsOf(file) ?? [];
    if (GUESSES.vendorDirectory.test(file) || metadata?.at('deprecated').value === true) return 'unkept';
    return metadata && isAsPackaged(metadata, world.repository.textOf(file) ?? '') ? 'packaged' : 'own';
  });
  // A repository that publishes charts may well write its own in that form, though not a subchart.
  const isPublished = hasDoubt(unit, 'open-input') && unit.charts.some((chart) => chart.directory === directory);
  return upkeep === 'unkept' || (upkeep === 'packaged' && !isPublished) ? 'note' : 'warning';
}

/**
 * Whether a published chart was unpacked here. `helm package` writes `Chart.yaml` anew: with sorted keys, lists at the
 * margin, and no comments or blank lines.
 */
function isAsPackaged(metadata: Field, text: string): boolean {
  const keys = metadata.entries().map(([key]) => key);
  const isPublished = keys.includes('maintainers') && keys.includes('home');
  return isPublished && keys.join() === keys.toSorted().join() && !/^#|\n\n\S|^maintainers:\n /m.test(text);
}
