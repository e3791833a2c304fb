import { memoize } from '../../../base/collections.ts';
import { satisfies } from '../../../base/semver.ts';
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
  readonly children: readonly Member[];
  /** Helm applies no alias, condition or tag below a chart that has no `dependencies`. */
  readonly followsDependencies: boolean;
}

export const keyOfDependency = (entry: Field): string => entry.at('alias').text() || (entry.at('name').text() ?? '');

/** Its alias, or else its name. */
export const keyOfMember = ({ scope, chart }: Member): string => scope.at(-1) ?? chart.name;

/** The chart and each use of a subchart, enabled or not, parents first. */
export const membersOf = memoize((chart: Chart): readonly [Member, ...Member[]] => {
  const lists = ({ metadata }: Chart) => metadata.at('dependencies').present;
  const top = { chart, scope: [], prefix: `${chart.name}/`, children: [], followsDependencies: lists(chart) };
  const members: [Growing, ...Growing[]] = [top];
  for (const parent of members) {
    if (members.length > MAX_MEMBERS) break;
    for (const { subchart, key, entry } of usesIn(parent)) {
      const [scope, prefix] = [[...parent.scope, key], `${parent.prefix}charts/${key}/`];
      const followsDependencies = parent.followsDependencies && lists(subchart);
      parent.children.push({ chart: subchart, scope, prefix, entry, parent, children: [], followsDependencies });
    }
    members.push(...parent.children);
  }
  return members;
});

type Growing = Omit<Member, 'children'> & { readonly children: Growing[] };

/**
 * Follows the start of Helm's `processDependencyEnabled`. A subchart whose version fits no dependency is still used,
 * under its own name, and a dependency of that name can still switch it off.
 */
function usesIn({ chart, followsDependencies }: Member): { subchart: Chart; key: string; entry: Field | undefined }[] {
  const entries = followsDependencies ? chart.dependencies.filter((entry) => !chart.missing.has(entry)) : [];
  const fits = (entry: Field, subchart: Chart) =>
    chart.resolved.has(entry)
      ? chart.resolved.get(entry) === subchart
      : entry.at('name').text() === subchart.name && satisfies(versionIn(subchart.metadata), versionIn(entry));
  const unlisted = chart.subcharts
    .filter((subchart) => !entries.some((entry) => fits(entry, subchart)))
    .map((subchart) => {
      return { subchart, key: subchart.name, entry: entries.find((entry) => keyOfDependency(entry) === subchart.name) };
    });
  const listed = entries.flatMap((entry) => {
    const subchart = chart.subcharts.find((each) => fits(entry, each));
    return subchart ? [{ subchart, key: keyOfDependency(entry), entry }] : [];
  });
  return [...unlisted, ...listed];
}

const versionIn = (field: Field): string => field.at('version').text() ?? '';

/** The dependencies of a member that are neither missing nor switched off. */
export const keptDependencies = ({ chart, children }: Member, enabled: ReadonlySet<Member>): Field[] =>
  chart.dependencies.filter(
    (entry) => !chart.missing.has(entry) && !children.some((child) => child.entry === entry && !enabled.has(child)),
  );

/**
 * `values` over the defaults of each chart, enabled or not. Unlike in `resolveValues`, nothing is imported, and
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
