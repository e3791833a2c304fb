/** Says what happens in many units in a few lines. */
import { groupBy, memoize, uniqueBy } from '../../base/collections.ts';
import { type Origin, originId } from '../../model/origin.ts';
import { showUnknowns } from '../../model/unknown.ts';
import type { Unit, World } from '../../model/world.ts';
import { isDeclared } from '../../tools/flux/kinds.ts';
import type { Paragraph, Phrase, View } from '../assistant.ts';
import { spansOf } from '../places.ts';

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
  /** Shown only if the objects of one unit fare differently. */
  readonly subject?: string;
}

const MAX_OUTCOMES = 8;
const MAX_NAMED = 3;

export function someOf(names: readonly string[]): string {
  const shown =
    names.length > MAX_NAMED + 1 ? [...names.slice(0, MAX_NAMED), `${names.length - MAX_NAMED} more`] : names;
  return shown.length > 1 ? `${shown.slice(0, -1).join(', ')} and ${shown.at(-1)}` : shown.join('');
}

const keyOf = ({ what, because, places = [], poolsPlaces }: Outcome) =>
  JSON.stringify([what, because, poolsPlaces || places.map(originId)]);

const unitsByLabel = memoize((world: World) => groupBy(world.units(), ({ label }) => label));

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
    paragraphs.push([what, ` in ${view.project.shownText(showUnknowns(namesOf(view.world, group, mixed)))}`, ...cause]);
  }
  const rest = groups.length - MAX_OUTCOMES;
  return rest > 0 ? [...paragraphs, [`and ${rest} more ${rest > 1 ? 'outcomes' : 'outcome'}`]] : paragraphs;
}

async function linksTo(view: View, places: readonly Origin[]): Promise<Phrase[]> {
  const spans = await spansOf(view, places.slice(0, MAX_NAMED));
  const more = spans.length && places.length > MAX_NAMED ? [` and ${places.length - MAX_NAMED} more`] : [];
  return [...spans.flatMap((span, index) => [index ? ', ' : ' ', span]), ...more];
}

function namesOf(world: World, outcomes: readonly UnitOutcome[], mixed: ReadonlySet<Unit>): string {
  const labelOf = ({ unit, subject }: UnitOutcome) => (mixed.has(unit) ? `${subject} of ${unit.label}` : unit.label);
  const names = [...groupBy(outcomes, labelOf)].map(([label, alike]) => {
    const [{ unit }] = alike;
    const needsCluster = isDeclared(unit) || (unitsByLabel(world).get(unit.label)?.length ?? 0) > 1;
    return needsCluster ? `${label} (${someOf([...new Set(alike.map((each) => each.unit.cluster.name))])})` : label;
  });
  return someOf(names);
}
