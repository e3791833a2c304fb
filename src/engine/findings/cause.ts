/** Works out what a finding shares with others of the same cause. `fold.ts` uses it once the filters have run. */

import { uniqueBy } from '../../base/collections.ts';
import type { Finding, RelatedLocation } from '../../model/result.ts';
import type { Context } from './context.ts';
import { type LocatedReport, locationOf } from './locate.ts';
import { fillTemplate, printable, sourceLineOf } from './text.ts';

export interface SharedCause {
  /** Findings with the same key are folded into one. */
  readonly key: string;
  /** What the folded finding has in place of its first member's words and line. */
  readonly own: Partial<Pick<Finding, 'message' | 'effect' | 'advice' | 'location' | 'sourceLine' | 'object'>>;
  /** The other lines to edit, if the units that have this fault each have a cause of their own. */
  readonly alsoAt: readonly RelatedLocation[];
  /** How the folded finding lists this member. */
  readonly label: string | undefined;
}

export function causeOf(
  context: Context,
  reports: readonly [LocatedReport, ...LocatedReport[]],
  finding: Finding,
): SharedCause {
  const [first] = reports;
  const { cause, rule, causePlace } = first;
  // Notes are listed only on request, so they never add to the count of an error or a warning.
  const kind = [rule.id, finding.level === 'note'];
  if (!cause || reports.some((report) => !report.cause))
    return {
      key: JSON.stringify([...kind, ...lineAndWordsOf(first, finding)]),
      own: {},
      alsoAt: [],
      label: finding.object,
    };

  const print = (text?: string) => text && printable(context, first, text);
  const message = cause.message === undefined ? undefined : rule.messages[cause.message];
  const fill = (template?: string) => fillTemplate(context, first, template) || undefined;
  const places = uniqueBy(
    reports.flatMap((report) => report.causePlace ?? []),
    ({ file, start }) => `${file}\0${start}`,
  );
  return {
    key: JSON.stringify([...kind, ...[...new Set(reports.map((report) => report.cause?.key))].sort()]),
    own: {
      ...(message && {
        message: fill(message.problem) ?? finding.message,
        effect: fill(message.effect),
        advice: fill(message.fix),
      }),
      ...(causePlace && {
        location: locationOf(context, causePlace),
        sourceLine: sourceLineOf(context, { ...first, shownPlace: causePlace }),
        object: print(cause.object?.title),
      }),
    },
    alsoAt: places.slice(1).map((place) => ({ ...locationOf(context, place), label: 'it needs the same edit' })),
    label: print(cause.label) ?? finding.object,
  };
}

/** Any rule can say the same of each object that one line writes, as in a template's loop or helper, or a patch. */
const lineAndWordsOf = ({ place, object }: LocatedReport, { message }: Finding) => [
  place.file,
  place.start,
  object?.name ? message.replace(`${object.kind} ${object.name}`, '') : message,
];
