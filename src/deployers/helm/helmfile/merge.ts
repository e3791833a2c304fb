/** The ways in which helmfile merges. They differ in what an empty value and a list do. */
import { type Field, isMapping } from '../../../model/field.ts';
import { listOf, withEntries } from '../../../model/write.ts';

type Merge = (base: Field, over: Field, key: string) => Field;

function mergeEntries(base: Field, over: Field, merge: Merge): Field {
  if (!isMapping(base.value) || !isMapping(over.value)) return over;
  return withEntries(
    base,
    over.entries().map(([key, field]) => [key, merge(base.at(key), field, key)]),
  );
}

const isEmpty = ({ value }: Field): boolean => !value || (typeof value === 'object' && !Object.keys(value).length);

/** These are Go maps, whose entries replace each other whole. Every other mapping is a struct. */
const MAPS = new Set(['templates', 'environments', 'labels', 'commonLabels']);

/**
 * Two parts of a helmfile, or a template and a release, as the mergo package merges structs: `false`, `0` and the like
 * override nothing.
 */
export function mergeSettings(base: Field, over: Field, lists: 'append' | 'replace'): Field {
  return mergeEntries(base, over, (mine, theirs, key) => {
    if (mine.present && isEmpty(theirs)) return mine;
    if (MAPS.has(key)) return mergeEntries(mine, theirs, (_, entry) => entry);
    const isAppended = lists === 'append' && Array.isArray(mine.value) && Array.isArray(theirs.value);
    return isAppended ? listOf([...mine.items(), ...theirs.items()], theirs) : mergeSettings(mine, theirs, lists);
  });
}

/** A base, and what is laid over it. Follows `loadBases`, where an environment keeps the values of both. */
export function mergeBase(base: Field, over: Field): Field {
  const merged = mergeSettings(base, over, 'append');
  const [mine, theirs] = [base.at('environments'), over.at('environments')];
  if (!mine.present || !theirs.present) return merged;
  return withEntries(merged, [['environments', mergeEntries(mine, theirs, mergeEnvironment)]]);
}

export const fallsBack = (environment: Field): boolean => environment.at('mergeStrategy').value === 'fallback';

/** The values of `over` win, so under `fallback` they come first. */
function mergeEnvironment(base: Field, over: Field): Field {
  if (!over.present) return base.ifPresent() ?? over;
  const merged = mergeSettings(base, over, 'append');
  if (!fallsBack(merged)) return merged;
  return withEntries(merged, [
    [
      'values',
      listOf(
        [over, base].flatMap((each) => each.at('values').items()),
        merged.at('values'),
      ),
    ],
  ]);
}

/** Two entries of one list of state values, as the mergo package merges maps. */
export const mergeListed = (base: Field, over: Field): Field => mergeEntries(base, over, mergeListed);

/** helmfile builds what a `fallback` file sees on the very mappings of `earlier`, so the `known` values get into those. */
export const withSharedMappings = (earlier: Field, known: Field): Field =>
  withEntries(
    earlier,
    earlier
      .entries()
      .flatMap(([key, own]) =>
        isMapping(own.value) && isMapping(known.at(key).value) ? [[key, mergeListed(own, known.at(key))] as const] : [],
      ),
  );

/**
 * State values from two sources. Follows `maputil.MergeMaps`: null overrides nothing, and a list with a null in it, or
 * any list under `byItem`, is merged item by item.
 */
export function mergeStateValues(base: Field, over: Field, byItem = false): Field {
  if (over.value === null || over.value === undefined) return base.value === undefined ? over : base;
  const merge = (mine: Field, theirs: Field) => mergeStateValues(mine, theirs, byItem);
  if (!Array.isArray(base.value) || !Array.isArray(over.value)) return mergeEntries(base, over, merge);
  if (!byItem && !over.value.includes(null)) return over;
  const items = over.items().map((item, index) => merge(base.at(index), item));
  return listOf([...items, ...base.items().slice(items.length)], over);
}
