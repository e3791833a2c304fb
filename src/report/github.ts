import { levels } from '../model/level.ts';
import type { Finding } from '../model/result.ts';
import { inert } from './escape.ts';
import { wayToPage } from './links.ts';
import { alertsOf, coverageOf, UNIT } from './unseen.ts';
import { count, detailsOf, editLineOf, type Format, gapCountOf, headlineOf, placeOf } from './words.ts';

/** A step shows this many annotations of each level, and drops the others without a word. */
const MAX_ANNOTATIONS = 10;
const MAX_MESSAGE = 4096;
const COMMANDS = { error: 'error', warning: 'warning', note: 'notice' };

export const github: Format = (result, { docs }) => {
  const byLevel = levels.map((level) => result.findings.filter((finding) => finding.level === level));
  const annotated = byLevel.flatMap((findings) => findings.slice(0, MAX_ANNOTATIONS));
  const rest = byLevel.flatMap((findings) => findings.slice(MAX_ANNOTATIONS));
  const lines = [
    ...annotated.map((finding) => annotation(finding, wayToPage(finding.rule, result, docs))),
    ...(rest.length ? [`${count(rest.length, 'more finding')}, past what GitHub annotates:`] : []),
    ...rest.map(({ level, rule, location, message }) => inert(`${level}[${rule}] ${placeOf(location)}: ${message}`)),
    ...result.edits.map((edit) => inert(editLineOf(edit))),
    `${headlineOf(result)}${result.gaps.length ? `; ${gapCountOf(result)}` : ''}.`,
    // As plain lines, these would go unread in the log of a step that passes.
    ...alertsOf(result).map((text) => `::warning title=Not seen::${escapeData(inert(text))}`),
    UNIT,
    coverageOf(result),
  ];
  return `${lines.join('\n')}\n`;
};

function annotation(finding: Finding, page: string): string {
  const { file, line, column: col, endColumn } = finding.location;
  const properties = Object.entries({ file, line, col, endColumn, title: finding.rule })
    .map(([key, value]) => `${key}=${escapeProperty(String(value))}`)
    .join(',');
  const see = `\nsee: ${inert(page)}`;
  const message =
    [finding.message, ...detailsOf(finding)]
      .map(inert)
      .join('\n')
      .slice(0, MAX_MESSAGE - see.length) + see;
  return `::${COMMANDS[finding.level]} ${properties}::${escapeData(message)}`;
}

const escapeData = (text: string): string => text.replace(/[%\r\n]/g, encodeURIComponent);

const escapeProperty = (text: string): string => inert(escapeData(text).replace(/[:,]/g, encodeURIComponent));
