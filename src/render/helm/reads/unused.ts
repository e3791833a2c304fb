/** Finds the keys in a release's values, and in its chart's own, that the chart can never read. */
import { groupBy, memoize, uniqueBy } from '../../../base/collections.ts';
import type { UnusedValue } from '../../../model/chart.ts';
import type { Field } from '../../../model/field.ts';
import { startsWith } from '../../../model/field-path.ts';
import { fileOf, type Key, type Origin, originId, type Path, rootOf } from '../../../model/origin.ts';
import { isUnknown } from '../../../model/unknown.ts';
import { spellPath } from '../values/merge.ts';
import { meantBy, type Setting } from './near.ts';
import { isReached, type Reach, type Reads } from './reads.ts';

interface UnreadKey {
  readonly keys: Path;
  readonly field: Field;
}

/** The outermost keys that are never read. */
function unreadIn(source: Field, reads: Reads): UnreadKey[] {
  const below = (parent: Field, outer: Reach): UnreadKey[] => {
    const children: [Key, Field][] = [...parent.entries(), ...parent.items().entries()];
    return children.flatMap(([key, field]) => {
      const reach = reads.below(outer, key);
      if (reach.isCovered || isUnknown(key)) return [];
      // `global` is Helm's own key, so a slip lies inside it.
      if (isReached(reach) || (key === 'global' && reads.isScope(outer.keys))) return below(field, reach);
      return typeof key === 'string' ? [{ keys: reach.keys, field }] : [];
    });
  };
  return below(source, reads.at([]));
}

/**
 * Identifies the line that sets a value. An app of apps copies one line of its values into many Applications, so there
 * the file and value stand for the line.
 */
export const lineOf = memoize(({ origin, value }: Field): string =>
  rootOf(origin).kind === 'template'
    ? JSON.stringify([fileOf(origin), typeof value === 'object' || value])
    : originId(origin),
);

/** Looking for what was meant costs much more than finding the key, and nobody reads as many findings. */
const MAX_KEYS = 200;

/** The chart's own `values.yaml` gives values only to its subcharts. The rest are its defaults. */
export function unusedIn(setting: Setting): UnusedValue[] {
  const { source, reads, members } = setting;
  const isOwn = source === members[0]?.chart.defaults;
  const declaring = members.filter(({ chart }) => chart.defaults !== source);
  return unreadIn(source, reads)
    .slice(0, MAX_KEYS)
    .map(({ keys, field }) => {
      const isDefault = isOwn && !(keys.length > 1 && reads.isScope(keys.slice(0, 1)));
      const declared = declaring
        .filter(({ scope }) => startsWith(keys, scope))
        .map(({ chart, scope }) => chart.defaults.at(...keys.slice(scope.length)))
        .find(({ value }) => value !== undefined);
      // Neither a chart's own key, nor one that a parent chart hands to all its Applications, was typed by chance.
      const isStrict = isDefault || (keys.length === 1 && rootOf(field.origin).kind === 'template');
      const meant = declared ? undefined : meantBy(keys, field, setting, isStrict);
      const readBeside = isDefault && keys.length > 1 ? mainReaderOf(keys.slice(0, -1), reads) : undefined;
      return { path: spellPath(keys), keys, field, isDefault, declared, meant, readBeside };
    });
}

/** A place in the manifest that reads the most keys of a mapping. */
function mainReaderOf(keys: Path, reads: Reads): Origin | undefined {
  const reach = reads.at(keys);
  const places = reads.keysBelow(reach).flatMap((key) => {
    const uses = reads.usesOf(reads.below(reach, key)).map(([place]) => place);
    return uniqueBy(uses, ({ source }) => source);
  });
  const [[place] = []] = [...groupBy(places, ({ source }) => source)]
    .filter(([source]) => !reads.fileOf(source)?.name.endsWith('.txt'))
    .map(([, group]) => group)
    .sort((a, b) => b.length - a.length);
  return place && reads.fileOf(place.source)?.at(place);
}
