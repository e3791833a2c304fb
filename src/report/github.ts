import { levels } from '../model/level.ts';
import type { Finding } from '../model/result.ts';
import { inert } from './escape.ts';
import { alertsOf, coverageOf } from './unseen.ts';
import { count, detailsOf, type Format, headlineOf, placeOf } from './words.ts';

/** A step shows this many annotations of each level, and drops the others without a word. */
const MAX_ANNOTATIONS = 10;
const MAX_MESSAGE = 4096;
const COMMANDS = { error: 'error', warning: 'warning', note: 'notice' };

export const github: Format = (result) => {
  const byLevel = levels.map((level) => result.findings.filter((finding) => finding.level === level));
  const rest = byLevel.flatMap((findings) => findings.slice(MAX_ANNOTATIONS));
  const lines = [
    ...byLevel.flatMap((findings) => findings.slice(0, MAX_ANNOTATIONS)).map(annotation),
    ...(rest.length ? [`${count(rest.length, 'more finding')}, past what GitHub annotates:`] : []),
    ...rest.map(({ level, rule, location, message }) => inert(`${level}[${rule}] ${placeOf(location)}: ${message}`)),
    `${headlineOf(result)}${result.gaps.length ? `; ${count(result.gaps.length, 'gap')}` : ''}.`,
    // As plain lines, these would go unread in the log of a step that passes.
    ...alertsOf(result).map((text) => `::warning title=Not seen::${escapeData(inert(text))}`),
    coverageOf(result),
  ];
  return `${lines.join('\n')}\n`;
};

function annotation(finding: Finding): string {
  const { file, line, column: col, endColumn } = finding.location;
  const properties = Object.entries({ file, line, col, endColumn, title: finding.rule })
    .map(([key, value]) => `${key}=${escapeProperty(String(value))}`)
    .join(',');
  const message = [finding.message, ...detailsOf(finding)].map(inert).join('\n').slice(0, MAX_MESSAGE);
  return `::${COMMANDS[finding.level]} ${properties}::${escapeData(message)}`;
}

const escapeData = (text: string): string => text.replace(/[%\r\n]/g, encodeURIComponent);

const escapeProperty = (text: string): string => inert(escapeData(text).replace(/[:,]/g, encodeURIComponent));
