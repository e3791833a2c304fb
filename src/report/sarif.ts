import { groupBy } from '../base/collections.ts';
import { bySeverity } from '../model/level.ts';
import type { Finding, Location, Replacement, ReportedGap, RulePage } from '../model/result.ts';
import { inert, toJson } from './escape.ts';
import { pageUrlOf } from './links.ts';
import { alertsOf, coverageOf } from './unseen.ts';
import { count, type Format, paragraphOf, relatedOf } from './words.ts';

/** GitHub code scanning refuses an upload past these. */
const MAX_RESULTS = 25_000;
const MAX_RELATED = 999;
const MAX_DESCRIPTION = 1024;

export const sarif: Format = (result, { version, pages, docs }) => {
  const { findings } = result;
  const rules = [...pages(), ...result.customRules];
  const indexes = new Map(rules.map(({ id }, index) => [id, index]));
  const kept = findings.length > MAX_RESULTS ? findings.toSorted(bySeverity).slice(0, MAX_RESULTS) : findings;
  const dropped = findings.length - kept.length;
  const descriptors = rules.map((rule) => descriptor(rule, pageUrlOf(rule.id, result, docs?.published)));
  const notice = (level: string, text: string) => ({ level, message: { text: plain(text) } });
  return toJson({
    $schema: 'https://json.schemastore.org/sarif-2.1.0.json',
    version: '2.1.0',
    runs: [
      {
        tool: { driver: { name: 'synclint', version, semanticVersion: version, rules: descriptors } },
        columnKind: 'utf16CodeUnits',
        results: kept.map((finding) => resultOf(finding, indexes.get(finding.rule))),
        invocations: [
          {
            executionSuccessful: result.internalErrors.length === 0,
            toolExecutionNotifications: [
              ...result.internalErrors.map((error) => notice('error', error)),
              ...(dropped
                ? [notice('warning', `The limit of 25,000 results left out ${count(dropped, 'finding')}.`)]
                : []),
              ...result.gaps.map(notification),
              ...alertsOf(result).map((text) => notice('warning', text)),
              notice('note', coverageOf(result)),
            ],
          },
        ],
      },
    ],
  });
};

function descriptor({ id, level, summary, description, markdown }: RulePage, helpUri: string | undefined) {
  return {
    id,
    shortDescription: { text: summary.slice(0, MAX_DESCRIPTION) },
    fullDescription: { text: description.slice(0, MAX_DESCRIPTION) },
    helpUri,
    help: { text: `${summary}\n\n${description}`, markdown },
    defaultConfiguration: { level },
    properties: {
      // The tag `security` would turn results into security alerts.
      tags: [...new Set(['reliability', id.replace(/\/.*/, '')])].filter((tag) => tag !== 'security'),
      precision: level === 'error' ? 'very-high' : 'high',
      'problem.severity': level === 'note' ? 'recommendation' : level,
    },
  };
}

function resultOf(finding: Finding, ruleIndex: number | undefined) {
  const { rule, level, location, fingerprint, fix } = finding;
  const related = finding.related.slice(0, MAX_RELATED);
  // GitHub shows a related location only where the message links to it.
  const links = relatedOf(finding).related.map(({ label }, index) => `[${plain(label)}](${index + 1})`);
  return {
    ruleId: rule,
    ruleIndex,
    level,
    message: { text: plain(paragraphOf(finding)) + (links.length ? ` See ${links.join(', ')}.` : '') },
    locations: [{ physicalLocation: physical(location) }],
    relatedLocations: related.length
      ? related.map((other, index) => ({
          id: index + 1,
          physicalLocation: physical(other),
          message: { text: plain(other.label) },
        }))
      : undefined,
    occurrenceCount: finding.count > 1 ? finding.count : undefined,
    partialFingerprints: { 'synclint/v1': fingerprint },
    fixes: fix && [
      {
        description: { text: plain(finding.advice ?? finding.message) },
        artifactChanges: [...groupBy(fix.replacements, ({ file }) => file)].map(([file, replacements]) => ({
          artifactLocation: artifact(file),
          replacements: replacements.map(replacementOf),
        })),
        properties: { safe: fix.safe },
      },
    ],
  };
}

const replacementOf = (replacement: Replacement) => ({
  deletedRegion: region(replacement, replacement.endLine),
  insertedContent: { text: replacement.text },
});

const notification = ({ reason, remedy, file, line }: ReportedGap) => ({
  level: 'note',
  message: { text: plain(`Not seen: ${reason}. To see it: ${remedy}.`) },
  locations: [{ physicalLocation: { artifactLocation: artifact(file), region: line && { startLine: line } } }],
});

const physical = (location: Location) => ({ artifactLocation: artifact(location.file), region: region(location) });

const region = ({ line, column, endColumn }: Location, endLine = line) => ({
  startLine: line,
  startColumn: column,
  endLine,
  endColumn,
});

const artifact = (file: string) => ({ uri: file.split('/').map(encodeURIComponent).join('/'), uriBaseId: '%SRCROOT%' });

/** In a SARIF message, brackets start a link and braces a placeholder. */
const plain = (text: string): string =>
  inert(text)
    .replace(/[\\[\]]/g, '\\$&')
    .replace(/[{}]/g, '$&$&');
