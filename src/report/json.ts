import { toJson } from './escape.ts';
import { pageUrlOf } from './links.ts';
import { coverageOf } from './unseen.ts';
import { countOf, type Format } from './words.ts';

export const json: Format = (result, { version, docs }) =>
  toJson({
    version,
    findings: result.findings.map((finding) => ({ ...finding, url: pageUrlOf(finding.rule, result, docs?.published) })),
    edits: result.edits,
    gaps: result.gaps,
    unseenChanges: result.unseenChanges,
    passedOver: result.passedOver,
    withoutSchema: result.withoutSchema,
    stale: result.stale,
    internalErrors: result.internalErrors,
    summary: {
      errors: countOf(result, 'error'),
      warnings: countOf(result, 'warning'),
      notes: countOf(result, 'note'),
      gaps: result.gaps.length,
      ...result.summary,
    },
    coverage: coverageOf(result, true),
  });
