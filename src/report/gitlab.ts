import { inert, toJson } from './escape.ts';
import { type Format, paragraphOf } from './words.ts';

const SEVERITIES = { error: 'critical', warning: 'major', note: 'info' };

/** GitLab's Code Quality report. */
export const gitlab: Format = ({ findings }) =>
  toJson(
    findings.map((finding) => ({
      description: inert(paragraphOf(finding)),
      check_name: finding.rule,
      fingerprint: finding.fingerprint,
      severity: SEVERITIES[finding.level],
      location: { path: finding.location.file, lines: { begin: finding.location.line } },
    })),
  );
