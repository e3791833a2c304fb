/** The releases of a world, and the values that they give to their charts. */
import { memoize } from '../../base/collections.ts';
import { startsWith } from '../../model/field-path.ts';
import type { Path } from '../../model/origin.ts';
import type { Unit, World } from '../../model/world.ts';
import type { Member } from '../../render/helm/chart/members.ts';
import { releaseBehind } from '../../render/helm/reads/index.ts';
import type { Release } from '../../render/helm/release/release.ts';

/** A chart with its values, and the unit that renders it. */
export interface UnitRelease {
  readonly unit: Unit;
  readonly release: Release;
}

/** One value of one release. It need not be set. */
export interface ChartValue extends UnitRelease {
  /** From the values of the top chart. In a template, a key may be `EACH`. */
  readonly keys: Path;
  /** It was asked about in a file that lies beside the chart, and that this release is not given. */
  readonly isAside?: boolean;
}

/** Each render whose chart could be loaded, also if it then failed. */
export const releasesIn = memoize((world: World): readonly UnitRelease[] =>
  world.units().flatMap((unit) =>
    unit.charts.flatMap((chart) => {
      const release = releaseBehind(chart);
      return release ? [{ unit, release }] : [];
    }),
  ),
);

/** The charts in whose values this one lies, from the top chart down, each with the keys that it has there. */
export const holdersOf = ({ release, keys }: ChartValue): { member: Member; keys: Path }[] =>
  release.members
    .filter(({ scope }) => startsWith(keys, scope))
    .map((member) => ({ member, keys: keys.slice(member.scope.length) }));

/** The innermost of those charts. */
export const ownerOf = (value: ChartValue): { member: Member; keys: Path } =>
  holdersOf(value).at(-1) as { member: Member; keys: Path };

/** A value under each name by which it can be set, strongest first: a subchart gets the `global` of those above it. */
export function spellingsOf(value: ChartValue): ChartValue[] {
  const { keys } = ownerOf(value);
  if (keys[0] !== 'global') return [value];
  return holdersOf(value).map(({ member }) => ({ ...value, keys: [...member.scope, ...keys] }));
}

/** Equal for the releases of one chart. Each loads a packed chart anew, so that is known by its name and version. */
export function chartIdOf({ release: { chart, request } }: UnitRelease): string {
  const { chart: source } = request;
  const place = source.kind === 'local' ? source.path : source.repository?.replace(/\/$/, '');
  return [place, chart.name, chart.metadata.at('version').text()].join('\0');
}

/** Equal for the same value in the releases of one chart. */
export const valueIdOf = (value: ChartValue): string => JSON.stringify([chartIdOf(value), value.keys]);
