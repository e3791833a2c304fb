/**
 * Shows the findings of one cause as one. It comes last, so that ignores, paths, baselines, `--new-only` and `--fix`
 * each work on the members, whose lines and fingerprints do not depend on what they are folded with.
 */

import { compareText, groupBy, uniqueBy } from '../../base/collections.ts';
import { bySeverity } from '../../model/level.ts';
import type { Finding, Location } from '../../model/result.ts';
import type { FindingRecord } from './record.ts';

/** The findings to show, by file, line and column. */
export function fold(records: readonly FindingRecord[]): Finding[] {
  const sorted = records.toSorted((a, b) => byLocation(a.finding, b.finding));
  return [...groupBy(sorted, ({ cause }) => cause.key).values()]
    .map((group) => (group.length > 1 ? foldGroup(group) : group[0].finding))
    .sort(byLocation);
}

function foldGroup(group: readonly [FindingRecord, ...FindingRecord[]]): Finding {
  const [{ finding, cause } = group[0]] = group.toSorted((a, b) => bySeverity(a.finding, b.finding));
  const members = group.map((record) => record.finding);
  const lead = { ...finding, ...cause.own };
  const places = group.map(({ finding: member, cause: { label } }) => ({
    ...member.location,
    label: label ?? 'here too',
  }));
  const isListed = (place: Location) => cause.own.message !== undefined || lineOf(place) !== lineOf(lead.location);
  const context = members.flatMap(({ related }) => related).filter((other) => lineOf(other) !== lineOf(lead.location));
  const noun = new Set(places.map(lineOf)).size === members.length ? 'places' : 'times';
  const all = (key: 'units' | 'clusters' | 'blocks') => [...new Set(members.flatMap((member) => member[key]))];
  return {
    ...lead,
    message: `${lead.message} (${members.length} ${noun})`,
    related: uniqueBy([...cause.alsoAt, ...places.filter(isListed), ...context], lineOf),
    units: all('units'),
    clusters: all('clusters'),
    blocks: all('blocks'),
    fix: fixOf(members),
    count: members.length,
    members,
  };
}

function fixOf(members: readonly Finding[]): Finding['fix'] {
  const fixes = members.flatMap(({ fix }) => fix ?? []);
  if (fixes.length < members.length) return undefined;
  const all = fixes.flatMap(({ replacements }) => replacements);
  return {
    safe: fixes.every(({ safe }) => safe),
    replacements: uniqueBy(all, (each) => `${lineOf(each)}:${each.column}`),
  };
}

export const lineOf = ({ file, line }: Location) => `${file}:${line}`;

const byLocation = ({ location: a }: Finding, { location: b }: Finding): number =>
  compareText(a.file, b.file) || a.line - b.line || a.column - b.column;
