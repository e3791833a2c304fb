import { type Field, isMapping } from '../../../model/field.ts';
import { causedBy, mergePatch, withEntries } from '../../../model/write.ts';
import type { Chart } from './load.ts';

/** Aliases multiply at each level, so a small chart could ask for any number of uses. */
const MAX_MEMBERS = 5000;

/** One use of a chart in a release. A subchart with two aliases is used twice. */
export interface Member {
  readonly chart: Chart;
  /** The path of its values within those of the top chart. */
  readonly scope: readonly string[];
  /** How Helm's output and errors name its directory. */
  readonly prefix: string;
  /** The dependency that asks for it, if one does. */
  readonly entry?: Field | undefined;
  readonly parent?: Member | undefined;
}

export const keyOfDependency = (entry: Field): string => entry.at('alias').text() || (entry.at('name').text() ?? '');

/** The chart and each use of a subchart, enabled or not, parents first. */
export function membersOf(chart: Chart): Member[] {
  const members: Member[] = [{ chart, scope: [], prefix: `${chart.name}/` }];
  for (const parent of members) {
    if (members.length > MAX_MEMBERS) break;
    for (const subchart of parent.chart.subcharts) {
      const entries = parent.chart.dependencies.filter((entry) => asksFor(entry, subchart, parent.chart));
      for (const entry of entries.length ? entries : [undefined]) {
        const key = entry ? keyOfDependency(entry) : subchart.name;
        const prefix = `${parent.prefix}charts/${key}/`;
        members.push({ chart: subchart, scope: [...parent.scope, key], prefix, entry, parent });
      }
    }
  }
  return members;
}

const asksFor = (entry: Field, subchart: Chart, { resolved, missing }: Chart): boolean =>
  entry.at('name').text() === subchart.name && !missing.has(entry) && (resolved.get(entry) ?? subchart) === subchart;

/**
 * What the templates see: `values` over the defaults of each chart, as in Helm's `CoalesceValues`. Unlike there,
 * `global` is not copied into the subcharts.
 */
export function effectiveValues(members: readonly Member[], values: Field): Field {
  return members.reduce((result, { chart, scope }) => underlay(result, scope, chart.defaults), values);
}

function underlay(values: Field, [key, ...rest]: readonly string[], defaults: Field): Field {
  const mapping = isMapping(values.value) ? values : causedBy(defaults, {});
  if (key === undefined) return mergePatch(defaults, mapping);
  return withEntries(mapping, [[key, underlay(mapping.at(key), rest, defaults)]]);
}

/**
 * Whether `parent` is enabled, and its dependency `entry` is too: by the first condition that is set, else by tags.
 * Follows Helm's `processDependencyConditions` and `processDependencyTags`.
 */
export function isEnabled(entry: Field | undefined, parent: Member | undefined, effective: Field): boolean {
  if (!parent) return true;
  if (!isEnabled(parent.entry, parent.parent, effective)) return false;
  for (const condition of entry?.at('condition').string()?.split(',') ?? []) {
    const path = condition.trim().split('.');
    const shared = path[0] === 'global' ? effective.at(...path).boolean() : undefined;
    const value = shared ?? effective.at(...parent.scope, ...path).boolean();
    if (value !== undefined) return value;
  }
  const tags = (entry?.at('tags').items() ?? []).map((tag) => effective.at('tags', tag.text() ?? '').boolean());
  return tags.includes(true) || !tags.includes(false);
}
