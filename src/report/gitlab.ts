import { bySeverity } from '../model/level.ts';
import type { Finding } from '../model/result.ts';
import { inert, toJson } from './escape.ts';
import { wayToPage } from './links.ts';
import { type Format, paragraphOf, someOf } from './words.ts';

const SEVERITIES = { error: 'critical', warning: 'major', note: 'info' };

/** GitLab's Code Quality report. */
export const gitlab: Format = (result, { docs }) =>
  toJson(
    result.findings.toSorted(bySeverity).map((finding) => ({
      description: inert(`${paragraphOf(finding)}${placesOf(finding)} See: ${wayToPage(finding.rule, result, docs)}`),
      check_name: finding.rule,
      fingerprint: finding.fingerprint,
      severity: SEVERITIES[finding.level],
      location: { path: finding.location.file, lines: { begin: finding.location.line } },
    })),
  );

/** An issue has one location, so the members of a finding are named in its text. */
function placesOf({ members }: Finding): string {
  const places = new Set(members?.map(({ location }) => `${location.file}:${location.line}`));
  return places.size > 1 ? ` At ${someOf([...places])}.` : '';
}
