/** Where a chart reads a value. */
import { compareText } from '../../base/collections.ts';
import type { Origin } from '../../model/origin.ts';
import type { Place } from '../../render/gotemplate/syntax/tree.ts';
import { type Mention, type Mentions, mentionsIn } from '../../render/helm/reads/mentions.ts';
import { closest, type Reach } from '../../render/helm/reads/reads.ts';
import type { Release } from '../../render/helm/release/release.ts';
import { originOfPlace } from '../../render/helm/trace/values.ts';
import type { ChartValue } from './releases.ts';

/** These match an action up to the last key of one of its operands. */
const TESTS = /^\{\{-?\s*(?:else\s+)?if\b/;
const LOOKS_INTO = /\b(?:index|get|hasKey|len|keys|empty|kindIs\s+"\w+")\s+[\w.$]*$/;

/** Those that spell out its key, and then those that take all of a mapping or list that holds it. */
export function readersOf({ release, keys }: ChartValue): Origin[] {
  const { chart, helm } = release;
  if (chart.files.every(({ isPacked }) => isPacked)) return [];
  const mentions = mentionsIn(chart, helm);
  const { reads } = mentions;
  const reach = reads.at(keys);
  const own = closest(reach);
  const spelled = spellingOut(mentions, own);
  const lookUp = reads.firstLookUp(own);
  const direct = spelled.length ? spelled : lookUp ? [lookUp] : [];
  const outer = reach.isCovered || (!direct.length && reach.paths.length) ? takersOf(mentions, reach) : [];
  const declared = reads.declarationOf(own);
  return [...originsOf(release, direct), ...(declared ? [declared] : []), ...originsOf(release, outer)];
}

/** A helper's `.config` may stand for a value too, but the place that hands it over tells more. */
function spellingOut(mentions: Mentions, reach: Reach): Mention[] {
  const words = [String(reach.keys.at(-1)), ...(mentions.reads.isScope(reach.keys) ? ['Values'] : [])];
  const spells = ({ is, source, start, end }: Mention) =>
    is === 'key' && words.includes(source.text.slice(start, end).replace(/^["`]|["`]$/g, ''));
  return closest(reach).paths.flatMap((path) => mentions.of(path).filter(spells));
}

/** Where the nearest value above this one is taken whole, or gone through. */
function takersOf(mentions: Mentions, { keys, isCovered }: Reach): Mention[] {
  const { reads } = mentions;
  const above = keys.map((_, length) => reads.at(keys.slice(0, length)));
  const taken = isCovered ? above.slice(0, above.findLastIndex((outer) => reads.isWhole(outer)) + 1) : above;
  const nearest = taken.findLast((outer) => spellingOut(mentions, outer).length);
  if (!nearest) return [];
  return spellingOut(mentions, nearest).filter(({ isLast, source, start }) => {
    const action = source.text.slice(source.text.lastIndexOf('{{', start), start);
    // A key that is worked out, as in `index .Values.sizes $name`, is the only way to a value that is not taken whole.
    if (!isLast || TESTS.test(action) || (isCovered && LOOKS_INTO.test(action))) return false;
    // All of `.Values` is often handed to a helper, which says nothing about one key.
    return !reads.isScope(nearest.keys) || /\b(?:toYaml|toJson|range)\b[^(|]*$/.test(action);
  });
}

function originsOf(release: Release, places: readonly Place[]): Origin[] {
  const { reads } = mentionsIn(release.chart, release.helm);
  return places
    .map((place) => ({ place, file: reads.fileOf(place.source) }))
    .filter(({ file }) => !file?.isPacked)
    .sort((a, b) => compareText(String(a.file?.place), String(b.file?.place)) || a.place.start - b.place.start)
    .flatMap(({ place, file }) => {
      if (file) return file.at(place);
      // A text that `tpl` runs may be written anywhere. If it is not found, this gives the line that names a chart.
      const origin = originOfPlace(release, place);
      const isFound = origin.kind === 'within' || (origin.kind === 'text' && origin.end === place.end);
      return isFound ? origin : [];
    });
}
