/** Makes one finding of all the reports about one fault. */

import { uniqueBy } from '../../base/collections.ts';
import type { Finding } from '../../model/result.ts';
import { type Unit, unitsByLabel } from '../../model/world.ts';
import type { Splice } from '../fix/splices.ts';
import { SET_OPTION } from '../project.ts';
import type { Context } from './context.ts';
import { replacementOf } from './fix.ts';
import { lineOf } from './fold.ts';
import { type LocatedReport, locationOf } from './locate.ts';
import { fillTemplate, printable, sourceLineOf } from './text.ts';

const MAX_RELATED = 12;

/** The first report gives the level and the words. The others add their units and related places. */
export function merge(
  context: Context,
  reports: readonly [LocatedReport, ...LocatedReport[]],
  fingerprint: string,
  splices: readonly Splice[],
): Finding {
  const [first] = reports;
  const { rule, level, place, shownPlace, object } = first;
  const print = (text: string) => printable(context, first, text);
  const fill = (template?: string) => fillTemplate(context, first, template);
  const names = (texts: readonly string[]) => [...new Set(texts.map(print))];
  const message = rule.messages[first.message];
  const location = locationOf(context, shownPlace);
  const written = place === shownPlace ? '' : ` (in ${print(lineOf(locationOf(context, place)))})`;
  const related = reports
    .flatMap(({ relatedPlaces }) => relatedPlaces)
    .map(({ at, label }) => ({ ...locationOf(context, at), label: print(label) }))
    .filter((other) => other.file !== SET_OPTION && lineOf(other) !== lineOf(location));
  const sourceLine = sourceLineOf(context, first);
  const replacements = splices.map((splice) => replacementOf(context, splice, sourceLine));
  const units = reports.flatMap(({ unit }) => unit ?? []);

  return {
    rule: rule.id,
    level,
    message: (fill(message?.problem) ?? first.message) + written,
    effect: fill(message?.effect) || undefined,
    advice: fill(message?.fix) || undefined,
    location,
    sourceLine,
    related: uniqueBy(related, lineOf).slice(0, MAX_RELATED),
    object: object && print(object.title),
    units: names(units.map(({ label }) => label)),
    clusters: names(clustersToName(units)),
    blocks: names(reports.flatMap(({ blocks = [] }) => blocks.map((unit) => unit.name))),
    fingerprint,
    fix: splices.length ? { safe: reports.every(({ fix }) => fix?.safe), replacements } : undefined,
    count: 1,
  };
}

/** Clusters are named only if another cluster has a unit with the same label and without this fault. */
function clustersToName(units: readonly Unit[]): string[] {
  const clusters = new Set(units.map(({ cluster }) => cluster));
  const isAmbiguous = ({ cluster, label }: Unit) =>
    unitsByLabel(cluster.world)
      .get(label)
      ?.some((namesake) => !clusters.has(namesake.cluster));
  return units.some(isAmbiguous) ? [...clusters].map(({ name }) => name) : [];
}
