import { bySeverity, reaches } from '../model/level.ts';
import type { Finding, Result } from '../model/result.ts';
import { escapeXml } from './escape.ts';
import { wayToPage } from './links.ts';
import { closingOf, coverageOf, failingGaps } from './unseen.ts';
import { detailsOf, type Format, placeOf } from './words.ts';

type Outcome = 'failure' | 'skipped';

export const junit: Format = (result, { failOn, strict, newOnly, docs }) => {
  const { findings, gaps, unseenChanges } = result;
  const outcomeOf = ({ level }: Finding): Outcome =>
    failOn !== 'never' && reaches(level, failOn) ? 'failure' : 'skipped';
  const gapOutcome: Outcome = strict && failingGaps(result, newOnly).length ? 'failure' : 'skipped';
  const hasUnseen = gaps.length > 0 || unseenChanges.length > 0;
  const outcomes = [...findings.map(outcomeOf), ...(hasUnseen ? [gapOutcome] : [])];
  const failures = outcomes.filter((outcome) => outcome === 'failure').length;
  const tests = outcomes.length + (findings.length ? 0 : 1);
  const counts = attributes({ tests, failures, errors: 0, skipped: outcomes.length - failures });
  const cases = [
    ...findings
      .toSorted(bySeverity)
      .flatMap((finding) => testCase(finding, outcomeOf(finding), wayToPage(finding.rule, result, docs))),
    ...(findings.length ? [] : ['<testcase classname="synclint" name="no findings"/>']),
    ...(hasUnseen ? unseenCase(result, gapOutcome) : []),
    `<system-out>${escapeXml(coverageOf(result))}</system-out>`,
  ];
  return [
    '<?xml version="1.0" encoding="UTF-8"?>',
    `<testsuites name="synclint" ${counts}>`,
    `  <testsuite name="synclint" ${counts}>`,
    ...cases.map((line) => `    ${line}`),
    '  </testsuite>',
    '</testsuites>\n',
  ].join('\n');
};

function testCase(finding: Finding, outcome: Outcome, page: string): string[] {
  const { rule, level, message, location, object, fingerprint } = finding;
  // GitLab drops cases whose names repeat, and shows only the content of a failure.
  const name = [location.file, object, fingerprint.slice(0, 8)].filter(Boolean).join(' ');
  const content = [`${placeOf(location)}: ${message}`, ...detailsOf(finding), `see: ${page}`].map(escapeXml).join('\n');
  return [
    `<testcase ${attributes({ classname: rule, name, file: location.file, line: location.line })}>`,
    `  <${outcome} ${attributes(outcome === 'failure' ? { type: level, message } : { message })}>${content}</${outcome}>`,
    '</testcase>',
  ];
}

/** Few viewers show `system-out`, so what was not seen is a case too. */
function unseenCase(result: Result, outcome: Outcome): string[] {
  const content = closingOf(result, true).map(escapeXml).join('\n');
  return [
    '<testcase classname="synclint" name="everything is in view">',
    `  <${outcome} ${attributes({ message: coverageOf(result) })}>${content}</${outcome}>`,
    '</testcase>',
  ];
}

const attributes = (values: Record<string, string | number>): string =>
  Object.entries(values)
    .map(([name, value]) => `${name}="${escapeXml(String(value))}"`)
    .join(' ');
