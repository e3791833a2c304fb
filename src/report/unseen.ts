/** How every format says what was not seen. None of it is escaped. */

import { groupBy } from '../base/collections.ts';
import { cutAt } from '../base/text.ts';
import type { Coverage, ReportedGap, Result, UnseenChange } from '../model/result.ts';
import { count, numeral, someOf } from './words.ts';

const MAX_CAUSES = 5;
const MAX_REASON = 300;

/** How much a lint or a diff has seen. */
interface Sight extends Pick<Result, 'gaps' | 'unseenChanges' | 'passedOver'> {
  readonly summary: Coverage & { readonly units: number };
}

/** The gaps on which `--strict` fails. */
export const failingGaps = ({ gaps }: Result, newOnly = false): readonly ReportedGap[] =>
  newOnly ? gaps.filter((gap) => gap.new) : gaps;

/** What a user who asked for a download, or for a change to be judged, must not overlook. */
export const alertsOf = (result: Sight): string[] => [...failedDownloadsOf(result), ...unseenChangesOf(result)];

/** The sentences that end a report. The last one counts the units that were checked, and `explains` says first what a unit is. */
export const closingOf = (result: Result, explains = false): string[] => [
  ...alertsOf(result),
  ...(result.summary.units || result.gaps.length ? [...(explains ? [UNIT] : []), coverageOf(result)] : []),
];

export const UNIT = 'A unit is one Kustomization, Application, release, chart or set of manifests.';

/** `Units: 79 of 148 checked; 69 need --fetch.` Programs read the sentence in JSON, so there its words never change. */
export function coverageOf({ summary, gaps, passedOver }: Sight, isForJson = false): string {
  const { units, checked, needFetch, fetchFailed, partlyChecked, notChecked } = summary;
  const outside = gaps.filter((gap) => !gap.units).length;
  const parts = [
    `${numeral(checked)} of ${numeral(units)} checked`,
    needFetch && count(needFetch, 'needs --fetch', 'need --fetch'),
    fetchFailed && `${numeral(fetchFailed)} could not be downloaded`,
    partlyChecked && `${numeral(partlyChecked)} partly checked`,
    notChecked && `${numeral(notChecked)} not checked`,
    outside && (isForJson ? `${count(outside, 'gap')} outside them` : `${count(outside, 'other thing')} not seen`),
  ];
  const left = count(passedOver.length, 'kustomization');
  const unreached = isForJson
    ? ` Passed over: ${left} that no unit reaches.`
    : ` Skipped: ${left} that nothing here deploys.`;
  return `Units: ${parts.filter(Boolean).join('; ')}.${passedOver.length ? unreached : ''}`;
}

/** One sentence for each cause, the commonest first. */
function failedDownloadsOf({ gaps }: Sight): string[] {
  // A reason names what was asked for, and then, after a colon, what the server or the network did.
  const causeOf = ({ reason }: ReportedGap) => reason.replace(/^.*?: /s, '');
  const failed = gaps.filter(({ download }) => download === 'failed');
  const groups = [...groupBy(failed, causeOf).values()].sort((a, b) => b.length - a.length);
  const rest = groups.slice(MAX_CAUSES).flat().length;
  return [
    ...groups.slice(0, MAX_CAUSES).map(([{ reason, file }, ...others]) => {
      const alike = others.length ? `, and ${numeral(others.length)} more with this cause` : '';
      return `Not seen: ${shortened(reason)} (${file}${alike}).`;
    }),
    ...(rest ? [`Not seen: ${count(rest, 'more failed download')}, with other causes; list with --verbose.`] : []),
  ];
}

/** One sentence for the units whose change `--fetch` would bring into view, and one for the others. */
function unseenChangesOf({ unseenChanges }: Sight): string[] {
  const nameOf = ({ unit, change }: UnseenChange) => (change === 'changed' ? unit : `${unit} (${change})`);
  return [...groupBy(unseenChanges, ({ download }) => download === 'needed')].map(([needsFetch, changes]) => {
    const [{ reason }] = changes;
    const why = changes.every((other) => other.reason === reason) ? `: ${shortened(reason)}` : '';
    const units = someOf([...new Set(changes.map(nameOf))]);
    return `The change to ${units} lies in what was not seen${why}.${needsFetch ? ' Run with --fetch to judge it.' : ''}`;
  });
}

const shortened = (reason: string): string => cutAt(reason, MAX_REASON);
