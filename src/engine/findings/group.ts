/** Decides which reports are about one fault, as when many units share the base that holds it. */

import { compareText, getOrMake, groupBy } from '../../base/collections.ts';
import { fileOf, originId } from '../../model/origin.ts';
import type { Unit } from '../../model/world.ts';
import type { LocatedReport } from './locate.ts';

/**
 * Reports with the same rule, place and subject are one fault, even if units word it differently. Two messages about
 * one object of one unit are two faults. The groups are sorted by file, position and rule.
 */
export function groupByFault(reports: readonly LocatedReport[]): [LocatedReport, ...LocatedReport[]][] {
  const messagesByUnit = new Map<Unit, Map<string, string[]>>();
  const faultOf = (report: LocatedReport) => {
    const { unit, object, message } = report;
    const id = placeAndSubjectOf(report);
    if (!unit) return `${id} 0`;
    const ofUnit = getOrMake(messagesByUnit, unit, () => new Map<string, string[]>());
    const messages = getOrMake(ofUnit, id + object?.title, (): string[] => []);
    if (!messages.includes(message)) messages.push(message);
    return `${id} ${messages.indexOf(message)}`;
  };
  return [...groupBy(reports, faultOf).values()].sort(([a], [b]) => byPlace(a, b));
}

function placeAndSubjectOf({ rule, place, subject }: LocatedReport): string {
  const origin = subject?.origin;
  // Each render of a template gives a field another origin, but its file and path stay the same.
  const subjectId = origin?.kind === 'template' ? [fileOf(origin), ...origin.path] : origin && originId(origin);
  return [rule.id, place.file, place.start, subjectId].join('\0');
}

const byPlace = (a: LocatedReport, b: LocatedReport): number =>
  compareText(a.place.file, b.place.file) || a.place.start - b.place.start || compareText(a.rule.id, b.rule.id);
