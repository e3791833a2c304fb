import { reaches } from '../model/level.ts';
import type { Finding } from '../model/result.ts';
import { escapeXml } from './escape.ts';
import { detailsOf, type Format, placeOf } from './words.ts';

export const junit: Format = ({ findings }, { failOn }) => {
  const fails = ({ level }: Finding) => failOn !== 'never' && reaches(level, failOn);
  const failures = findings.filter(fails).length;
  const counts = attributes({ tests: findings.length || 1, failures, errors: 0, skipped: findings.length - failures });
  const cases = findings.length
    ? findings.flatMap((finding) => testCase(finding, fails(finding) ? 'failure' : 'skipped'))
    : ['<testcase classname="synclint" name="no findings"/>'];
  return [
    '<?xml version="1.0" encoding="UTF-8"?>',
    `<testsuites name="synclint" ${counts}>`,
    `  <testsuite name="synclint" ${counts}>`,
    ...cases.map((line) => `    ${line}`),
    '  </testsuite>',
    '</testsuites>\n',
  ].join('\n');
};

function testCase(finding: Finding, outcome: 'failure' | 'skipped'): string[] {
  const { rule, level, message, location, object, fingerprint } = finding;
  // GitLab drops cases whose names repeat, and shows only the content of a failure.
  const name = [location.file, object, fingerprint.slice(0, 8)].filter(Boolean).join(' ');
  const content = [`${placeOf(location)}: ${message}`, ...detailsOf(finding)].map(escapeXml).join('\n');
  return [
    `<testcase ${attributes({ classname: rule, name, file: location.file, line: location.line })}>`,
    `  <${outcome} ${attributes(outcome === 'failure' ? { type: level, message } : { message })}>${content}</${outcome}>`,
    '</testcase>',
  ];
}

const attributes = (values: Record<string, string | number>): string =>
  Object.entries(values)
    .map(([name, value]) => `${name}="${escapeXml(String(value))}"`)
    .join(' ');
