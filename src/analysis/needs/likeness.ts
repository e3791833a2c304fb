/** How an object that is there resembles one that is missing. */
import { mayShareNamespace } from '../../model/object.ts';
import { sameKind } from '../near-miss.ts';
import { isSlip } from '../spelling.ts';
import { fieldsAt } from './mention.ts';
import { differByWord, differInWords } from './name-words.ts';
import type { Supply, Use } from './supplies.ts';

/** The likeliest first. */
export const LIKENESSES = ['renamed', 'release', 'spelling', 'kind', 'writer', 'namespace', 'word'] as const;

export type Likeness = (typeof LIKENESSES)[number];

export function likenessOf(use: Use, supply: Supply): Likeness | undefined {
  const isBeside = mayShareNamespace(use.namespace, supply.namespace);
  if (use.name === supply.name) {
    if (sameKind(use, supply)) return isBeside ? undefined : 'namespace';
    return isBeside && (use.namespace || !supply.namespace || isLocal(use, supply)) ? 'kind' : undefined;
  }
  if (!isBeside || !sameKind(use, supply)) return undefined;
  const { object, writer } = supply;
  if (!writer && object.provenance.renames?.some(({ from }) => from === use.name)) return 'renamed';
  if (supply.unit === use.unit && differInRelease(use, supply)) return 'release';
  const name = unhashed(supply);
  if (use.name.toLowerCase() === name.toLowerCase() || isSlip(use.name, name)) return 'spelling';
  if (writer && otherNamesOf(supply).includes(use.name)) return 'writer';
  return differByWord(use.name, name) ? 'word' : undefined;
}

/** A reference to a cluster-scoped kind could as well name its namespaced twin, if that is beside its holder. */
const isLocal = ({ object, unit }: Use, supply: Supply): boolean =>
  object.namespace ? object.namespace === supply.namespace : unit === supply.unit;

const unhashed = ({ object, name, writer }: Supply): string =>
  (writer ? undefined : object.provenance.renames?.find(({ by }) => by === 'hash')?.from) ?? name;

/** The real name of a deployed release could make the two names equal. */
const differInRelease = ({ unit, name }: Use, supply: Supply): boolean =>
  unit?.charts.some(
    (chart) => (unit.open || !chart.standInRelease) && differInWords(name, supply.name, [chart.release, chart.name]),
  ) ?? false;

/** What people take for the name of a written Secret: that of its writer, or of its source in the store. */
function otherNamesOf({ object }: Supply): (string | undefined)[] {
  const sources = [
    ...fieldsAt(object, 'spec', 'data', '*', 'remoteRef'),
    ...fieldsAt(object, 'spec', 'dataFrom', '*', 'extract'),
  ];
  return [object.name, ...sources.flatMap((source) => [source.at('key').text(), source.at('property').text()])];
}
