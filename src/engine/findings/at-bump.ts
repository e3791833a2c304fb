/** Shows a finding that a chart bump causes at the edited version. Its fingerprint stays that of the fault's own place. */

import { groupBy, uniqueBy } from '../../base/collections.ts';
import type { Finding } from '../../model/result.ts';
import type { SharedCause } from './cause.ts';
import type { Context } from './context.ts';
import { lineOf } from './fold.ts';
import { type LocatedReport, locationOf } from './locate.ts';
import { printable, sourceLineOf } from './text.ts';

interface Shown {
  readonly finding: Finding;
  readonly cause: SharedCause;
}

type Group = [LocatedReport, ...LocatedReport[]];

/**
 * The same fault in two objects of a packaged chart is one finding, since both lie on the line that names the chart.
 * If a bump brings it to a further object, that is set `apart`, or a baseline or `--new-only` would hide it as old.
 */
export function apartFromOld(group: Group): { group: Group; apart: string }[] {
  const old = new Set(group.flatMap(({ bump, object }) => (bump ? [] : [object?.shortTitle])));
  const parts = groupBy(group, ({ object }) => (old.size && !old.has(object?.shortTitle) ? 'bumped' : ''));
  return [...parts].map(([apart, part]) => ({ group: part, apart }));
}

/** A fault that one unit had already, or has for another reason, stays where it is. */
export function atBump(context: Context, reports: readonly [LocatedReport, ...LocatedReport[]], shown: Shown): Shown {
  const [first] = reports;
  const { bump, bumpPlace } = first;
  if (!bump || !bumpPlace || reports.some((report) => !report.bump)) return shown;
  const { finding, cause } = shown;
  const location = locationOf(context, bumpPlace);
  const sourceLine = sourceLineOf(context, { ...first, shownPlace: bumpPlace });
  const versions = printable(context, first, ` (chart ${bump.name} goes from ${bump.from} to ${bump.to})`);
  // A rule on changes points at its own guess of the cause, unless it has a subject.
  const isGuess = first.rule.needsBase && !first.subject;
  const related = [
    ...(isGuess ? [] : [{ ...finding.location, label: 'the fault shows here' }]),
    ...(cause.own.location ? [{ ...cause.own.location, label: 'it can be mended here' }] : []),
    ...reports.flatMap((other) =>
      other.bumpPlace ? { ...locationOf(context, other.bumpPlace), label: 'it is bumped here too' } : [],
    ),
    ...finding.related,
  ].filter((other) => lineOf(other) !== lineOf(location));
  const message = cause.own.message && cause.own.message + versions;
  return {
    finding: {
      ...finding,
      message: finding.message + versions,
      location,
      sourceLine,
      related: uniqueBy(related, lineOf),
    },
    cause: {
      ...cause,
      key: cause.key + lineOf(location),
      own: { ...cause.own, location, sourceLine, ...(message && { message }) },
    },
  };
}
