/** Decides which subcharts render, as Helm's `processDependencyEnabled` does. */
import { cachePer } from '../../../base/collections.ts';
import type { Field } from '../../../model/field.ts';
import { defaultsOf } from '../chart/defaults.ts';
import type { Chart } from '../chart/load.ts';
import { keyOfDependency, keyOfMember, type Member } from '../chart/members.ts';
import type { HelmMajor } from '../request.ts';
import type { Coalescer, Defaults } from './coalesce.ts';

const loaded = cachePer<Chart, HelmMajor, Defaults>();

/** A chart before any alias in it is applied. */
const asLoaded = (chart: Chart, helm: HelmMajor): Defaults =>
  loaded(chart, helm, () => ({
    key: chart.name,
    values: defaultsOf(chart, helm),
    subcharts: chart.subcharts.map((subchart) => asLoaded(subchart, helm)),
  }));

/**
 * The members below `member` that are switched off. At each level, Helm lays the values of the top chart, and not the
 * subchart's part of them, over the subchart's defaults. So its default `tags` count, and an alias's defaults do not.
 */
export function disabledBelow(member: Member, values: Field, coalescer: Coalescer): Member[] {
  if (!member.followsDependencies || !member.children.length) return [];
  const { helm } = coalescer;
  const subcharts = member.children.map((child) => ({ ...asLoaded(child.chart, helm), key: keyOfMember(child) }));
  const seen = coalescer.chart({ ...asLoaded(member.chart, helm), subcharts }, values, 'coalesce');
  const off = member.chart.dependencies.filter((entry) => !isSwitchedOn(entry, member.scope, seen));
  const keys = new Set(off.map(keyOfDependency));
  return member.children.flatMap((child) =>
    keys.has(keyOfMember(child)) ? [child] : disabledBelow(child, seen, coalescer),
  );
}

/** The first condition that is a boolean decides, and else the tags do. A space after a comma is part of the path. */
function isSwitchedOn(entry: Field, scope: readonly string[], values: Field): boolean {
  for (const condition of entry.at('condition').string()?.trim().split(',') ?? []) {
    const value = values.at(...[...scope, condition].join('.').split('.')).boolean();
    if (condition && value !== undefined) return value;
  }
  const tags = entry
    .at('tags')
    .items()
    .map((tag) => values.at('tags', tag.text() ?? '').boolean());
  return tags.includes(true) || !tags.includes(false);
}
