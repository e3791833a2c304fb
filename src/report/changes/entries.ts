/** What the text and the Markdown show of the objects. None of it is escaped. */
import { getOrMake, groupBy, uniqueBy } from '../../base/collections.ts';
import type { Consequence, Diff, EditedLine, FieldChange, ObjectChange } from '../../model/diff.ts';
import { isGrave } from '../../model/gravity.ts';
import { count, someOf } from '../words.ts';
import { linesOf, patchOf } from './lines.ts';
import { foldedIn, placeOfLine, titleOf, whereOf } from './words.ts';

/** One diff, with all the objects that it is the diff of. */
export interface Entry {
  readonly change: ObjectChange['change'];
  readonly title: string;
  /** The objects, if there are several. */
  readonly members: readonly string[];
  readonly where: string;
  /** Empty unless another entry has the same title. */
  readonly clusters: string;
  readonly causes: readonly EditedLine[];
  readonly lines: readonly string[];
  /** How many of them to show. */
  readonly limit: number;
  readonly consequences: readonly (Consequence & { readonly isGrave: boolean })[];
  readonly folded: string;
}

const MAX_LINES = { ofCrd: 20, ofNew: 60, ofOther: 120 };

const shownFields = ({ fields }: ObjectChange, verbose: boolean): FieldChange[] =>
  fields.filter(({ folded }) => verbose || !folded);

/** Only noise differs, and nothing follows from it. */
export const isFoldedAway = (object: ObjectChange): boolean =>
  object.change === 'changed' && !object.movedFrom && !object.consequences.length && !shownFields(object, false).length;

export function entriesOf({ objects }: Diff, verbose: boolean): Entry[] {
  const shown = objects
    .filter((object) => verbose || !isFoldedAway(object))
    .map((object) => {
      const lines = object.change === 'removed' && !verbose ? [] : linesOf(shownFields(object, verbose), verbose);
      const { change, consequences, destinations } = object;
      // The lines around an edit may hold a cluster's name, and are no part of the change.
      const edits = lines.filter((line, index) => !line.startsWith(' ') || lines[index - 1]?.startsWith('@'));
      // Objects that are removed show no lines, and have only their place in common.
      const key = JSON.stringify([change, consequences, lines.length ? edits : change === 'moved' || destinations]);
      return { object, lines, key };
    });
  const abridge = abridger();
  const entries = [...groupBy(shown, ({ key }) => key).values()].map((group) => {
    const [{ object, lines }] = group;
    const entry = entryOf(
      object,
      group.map((each) => each.object),
      lines,
      verbose,
    );
    return object.change === 'added' && !verbose ? { ...entry, lines: abridge(object, lines) } : entry;
  });
  const nameOf = ({ members, title }: Entry) => members[0] ?? title;
  const byName = groupBy(entries, nameOf);
  return entries.map((entry) => (byName.get(nameOf(entry))?.length === 1 ? { ...entry, clusters: '' } : entry));
}

/** An app that is added to many clusters differs between them in a few lines, so only the first is shown whole. */
function abridger() {
  const firsts = new Map<string, string[]>();
  return ({ kind, name }: ObjectChange, lines: readonly string[]): readonly string[] => {
    const text = lines.map((line) => line.slice(2));
    const first = getOrMake(firsts, `${kind} ${name}`, () => text);
    const patch = first === text ? lines : patchOf(first, text);
    return patch.length < lines.length * 0.75 ? [`@ like the first ${kind} ${name} above, except:`, ...patch] : lines;
  };
}

function entryOf(
  first: ObjectChange,
  objects: readonly ObjectChange[],
  lines: readonly string[],
  verbose: boolean,
): Entry {
  const { change, consequences } = first;
  const movedFrom = someOf([...new Set(objects.flatMap((object) => object.movedFrom ?? []))]);
  const titles = [...new Set(objects.map(titleOf))];
  const where = whereOf(
    objects.flatMap(({ destinations }) => destinations),
    verbose,
  );
  const written = new Set(lines.map((line) => line.slice(2).trim()));
  const causes = uniqueBy(
    objects.flatMap(({ causes }) => causes),
    placeOfLine,
  );
  return {
    change,
    title: titles.length > 1 ? count(titles.length, 'object') : titleOf(first),
    members: titles.length > 1 ? titles : [],
    clusters: someOf([
      ...new Set(objects.flatMap(({ destinations }) => destinations.flatMap(({ cluster }) => cluster ?? []))),
    ]),
    where: `in ${where}${movedFrom ? `; it was in ${movedFrom}` : ''}`,
    // A line that the title or the diff repeats is not quoted twice.
    causes: causes.map((cause) =>
      written.has(cause.text ?? '') || cause.text?.startsWith('kind:') ? { ...cause, text: undefined } : cause,
    ),
    lines,
    limit: verbose
      ? lines.length
      : MAX_LINES[first.kind === 'CustomResourceDefinition' ? 'ofCrd' : change === 'added' ? 'ofNew' : 'ofOther'],
    consequences: consequences.map((consequence) => ({
      kind: consequence.kind,
      text: consequence.only ? `In ${whereOf(consequence.only, verbose)}: ${consequence.text}` : consequence.text,
      isGrave: isGrave(consequence),
    })),
    folded: verbose ? '' : foldedIn(objects),
  };
}

/** Nothing that is removed goes unnamed in a report of a usual size. */
const MAX_MEMBERS = { added: 6, changed: 6, moved: 6, removed: 100 };

export function membersOf({ members, change }: Entry, verbose: boolean): string[] {
  const limit = verbose ? members.length : MAX_MEMBERS[change];
  return members.length > limit + 1 ? [...members.slice(0, limit), `and ${members.length - limit} more`] : [...members];
}
