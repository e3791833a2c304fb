/** Says what happens in many units in a few lines. */
import { groupBy, uniqueBy } from '../../base/collections.ts';
import { type Origin, originId } from '../../model/origin.ts';
import type { Unit } from '../../model/world.ts';
import type { Paragraph, Phrase, View } from '../assistant.ts';
import { spansOf } from '../places.ts';
import { unitNames } from '../unit-names.ts';

/** It reads "`what` in UNITS, `because` PLACES". */
export interface Outcome {
  readonly what: Phrase;
  readonly because?: string | undefined;
  readonly places?: readonly Origin[] | undefined;
  /** Outcomes that differ only in their places are told as one. */
  readonly poolsPlaces?: boolean;
  /** Nothing happens to the field, so it comes last. */
  readonly isPlain?: boolean;
}

export interface UnitOutcome extends Outcome {
  readonly unit: Unit;
  /** The object. It is shown under `namesSubject`, or if the objects of one unit fare differently. */
  readonly subject?: string;
  readonly namesSubject?: boolean;
}

const MAX_OUTCOMES = 8;
const MAX_LINKS = 3;

const keyOf = ({ what, because, places = [], poolsPlaces }: Outcome) =>
  JSON.stringify([what, because, poolsPlaces || places.map(originId)]);

export async function summaryOf(view: View, outcomes: readonly UnitOutcome[]): Promise<Paragraph[]> {
  const byUnit = groupBy(outcomes, ({ unit }) => unit);
  const isMixed = (unit: Unit) => uniqueBy(byUnit.get(unit) ?? [], keyOf).length > 1;
  const mixed = new Set([...byUnit.keys()].filter(isMixed));
  const groups = [...groupBy(outcomes, keyOf).values()].sort(([a], [b]) => Number(!!a.isPlain) - Number(!!b.isPlain));
  const paragraphs: Paragraph[] = [];
  for (const group of groups.slice(0, MAX_OUTCOMES)) {
    const [{ what, because }] = group;
    const places = uniqueBy(
      group.flatMap((outcome) => outcome.places ?? []),
      originId,
    );
    const links = await linksTo(view, places);
    const cause = because && (links.length || !places.length) ? [`, ${because}`, ...links] : [];
    const named = group.map((outcome) =>
      outcome.namesSubject || mixed.has(outcome.unit) ? outcome : { unit: outcome.unit },
    );
    paragraphs.push([what, ` in ${unitNames(view, named)}`, ...cause]);
  }
  const rest = groups.length - MAX_OUTCOMES;
  return rest > 0 ? [...paragraphs, [`and ${rest} more ${rest > 1 ? 'outcomes' : 'outcome'}`]] : paragraphs;
}

async function linksTo(view: View, places: readonly Origin[]): Promise<Phrase[]> {
  const spans = await spansOf(view, places.slice(0, MAX_LINKS));
  const more = spans.length && places.length > MAX_LINKS ? [` and ${places.length - MAX_LINKS} more`] : [];
  return [...spans.flatMap((span, index) => [index ? ', ' : ' ', span]), ...more];
}
