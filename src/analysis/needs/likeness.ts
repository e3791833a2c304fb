/** How an object that is there resembles one that is missing. */

import { cachePer, groupBy, memoize } from '../../base/collections.ts';
import { isSlip, onlySlipOf } from '../../base/spelling.ts';
import { hasDoubt } from '../../model/doubt.ts';
import { kindId, mayShareNamespace } from '../../model/object.ts';
import { isUnknown } from '../../model/unknown.ts';
import type { World } from '../../model/world.ts';
import { hasEntryPoint } from '../flux/lookup.ts';
import { familyOf, sameKind } from '../near-miss.ts';
import { fieldsAt } from './mention.ts';
import { areWordVariants, differInWords } from './name-words.ts';
import { type NameIndex, type Supply, suppliesIn, supplyIndex, type Use } from './supplies.ts';
import { isAround, isOnServerOf } from './wants.ts';

/** The likeliest first. */
const LIKENESSES = ['renamed', 'release', 'spelling', 'kind', 'writer', 'namespace', 'word'] as const;

export interface Lookalike {
  readonly is: (typeof LIKENESSES)[number];
  readonly supply: Supply;
}

/** What a use may have meant: those of its own unit first, and then the likeliest. */
export function lookalikesOf(use: Use): Lookalike[] {
  const standsAlone = hasEntryPoint(use.cluster) || hasDoubt(use.unit, 'open-input');
  const rank = ({ is, supply }: Lookalike) =>
    LIKENESSES.indexOf(is) + (supply.unit === use.unit ? 0 : LIKENESSES.length);
  const ofRelease = use.unit?.charts.length ? suppliesIn(use.unit, use) : [];
  return [...new Set([...ofRelease, ...similarlyNamed(use)])]
    .filter((supply) => (!standsAlone || supply.cluster === use.cluster) && !isUnknown(supply.name))
    .flatMap((supply) => {
      const is = use.name === supply.name ? misplacement(use, supply) : misnaming(use, supply);
      return is && isOnServerOf(use.unit, supply) && isAround(use, supply.cluster) ? [{ is, supply }] : [];
    })
    .sort((a, b) => rank(a) - rank(b));
}

/** Indexes each supply by its name, its names before kustomize, and the names that people mistake for it. */
const byAlias = memoize((index: NameIndex<Supply>) => {
  const entries = index.all.flatMap((supply) =>
    [supply.name, ...formerNamesOf(supply), ...otherNamesOf(supply)].map((alias) => ({ alias, supply })),
  );
  return groupBy(entries, ({ alias }) => alias);
});

const searches = cachePer<World, string, readonly Supply[]>();

/** Many units lack the same name, and many supply the same one, so each pair of names is compared once. */
function similarlyNamed(use: Use): readonly Supply[] {
  const { world } = use.cluster;
  return searches(world, `${kindId(use)}/${use.name}`, () => {
    const same = familyOf(use).flatMap((kind) => byAlias(supplyIndex(world, kind)).get(use.name) ?? []);
    const similar = [...byAlias(supplyIndex(world, use))]
      .filter(([alias]) => isMisspelt(use.name, alias) || areWordVariants(use.name, alias))
      .flatMap(([, entries]) => entries);
    return [...same, ...similar].map(({ supply }) => supply);
  });
}

/** The name that a use misspells, if there is exactly one. */
export const respeltName = (use: Use): string | undefined =>
  onlySlipOf(
    use.name,
    lookalikesOf(use).flatMap(({ is, supply }) => (is === 'spelling' ? unhashed(supply) : [])),
  );

function misplacement(use: Use, supply: Supply): Lookalike['is'] | undefined {
  const isBeside = mayShareNamespace(use.namespace, supply.namespace);
  if (sameKind(use, supply)) return isBeside ? undefined : 'namespace';
  return isBeside && (use.namespace || !supply.namespace || isLocal(use, supply)) ? 'kind' : undefined;
}

function misnaming(use: Use, supply: Supply): Lookalike['is'] | undefined {
  if (!mayShareNamespace(use.namespace, supply.namespace) || !sameKind(use, supply)) return undefined;
  if (formerNamesOf(supply).includes(use.name)) return 'renamed';
  if (supply.unit === use.unit && differInRelease(use, supply)) return 'release';
  const name = unhashed(supply);
  if (isMisspelt(use.name, name)) return 'spelling';
  if (otherNamesOf(supply).includes(use.name)) return 'writer';
  return areWordVariants(use.name, name) ? 'word' : undefined;
}

function isMisspelt(a: string, b: string): boolean {
  if (Math.abs(a.length - b.length) > 1) return false;
  // A single typo leaves one end of a name intact, and that is much quicker to test than the edit distance.
  const end = Math.max(1, Math.floor(a.length / 2) - 1);
  const sharesEnd = b.startsWith(a.slice(0, end)) || b.endsWith(a.slice(-end));
  return a.toLowerCase() === b.toLowerCase() || (sharesEnd && isSlip(a, b));
}

/** Its names before kustomize changed them. kustomize does not rename a Secret that an operator writes. */
const formerNamesOf = ({ object, name }: Supply): string[] =>
  name === object.name ? (object.provenance.renames?.map(({ from }) => from) ?? []) : [];

/**
 * Whether the supply is in the referrer's namespace. Only then could a reference to a ClusterRole, say, have meant that
 * Role.
 */
const isLocal = ({ object, unit }: Use, supply: Supply): boolean =>
  object.namespace ? object.namespace === supply.namespace : unit === supply.unit;

const unhashed = ({ object, name, writer }: Supply): string =>
  (writer ? undefined : object.provenance.renames?.find(({ by }) => by === 'hash')?.from) ?? name;

/** The real name of a deployed release could make the two names equal. */
const differInRelease = ({ unit, name }: Use, supply: Supply): boolean =>
  unit?.charts.some(
    (chart) =>
      (hasDoubt(unit, 'open-input') || !chart.standInRelease) &&
      differInWords(name, supply.name, [chart.release, chart.name]),
  ) ?? false;

/** What people take for the name of a written Secret: that of its writer, or of its source in the store. */
function otherNamesOf({ object, writer }: Supply): string[] {
  if (!writer || writer.incidental) return [];
  const sources = [
    ...fieldsAt(object, 'spec', 'data', '*', 'remoteRef'),
    ...fieldsAt(object, 'spec', 'dataFrom', '*', 'extract'),
  ];
  return [
    object.name,
    ...sources.flatMap((source) => ['key', 'property'].flatMap((key) => source.at(key).text() ?? [])),
  ];
}
