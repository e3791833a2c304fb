/** The text of a finding. Whatever comes from the repository is masked, so that a Secret's value is never printed. */

import { showStandIns } from '../../model/chart.ts';
import type { MessageData } from '../../model/rule.ts';
import { showUnknowns } from '../../model/unknown.ts';
import { lineAround } from '../../yaml/lines.ts';
import { fillMessage } from '../messages.ts';
import type { Context } from './context.ts';
import type { LocatedReport } from './locate.ts';

/** A minified file is one line, and a name can be as long. */
const MAX_QUOTED = 2000;

/** Makes a name or a value fit to print. */
export const printable = ({ maskValues, project }: Context, { unit }: LocatedReport, text: string): string =>
  maskValues(showStandIns(showUnknowns(project.shownText(text)), unit?.charts)).slice(0, MAX_QUOTED);

/** Only the data is masked. A rule's own words are no secret, even if a Secret holds one of them. */
export function fillTemplate(
  context: Context,
  report: LocatedReport,
  template: string | undefined,
): string | undefined {
  const masked = (value: MessageData[string]) => {
    if (typeof value === 'string') return printable(context, report, value);
    return Array.isArray(value) ? value.map((item) => printable(context, report, item)) : value;
  };
  const data = Object.entries(report.data ?? {}).map(([name, value]) => [name, masked(value)]);
  try {
    return template && fillMessage(template, Object.fromEntries(data));
  } catch (error) {
    context.recordError(error, report, 'write its message');
    return undefined;
  }
}

export function sourceLineOf(
  { locator, lineMask, maskValues }: Context,
  { shownPlace: place, rule }: LocatedReport,
): string {
  // A packaged chart has no line to quote.
  if (place.file.endsWith('.tgz')) return '';
  const yaml = locator.yaml(place.file);
  const line = lineAround(yaml.text, place.start);
  // More is masked than is printed, because a value that was cut in two first would not be recognised.
  const masked = { start: line.start, end: Math.min(line.end, line.start + 4 * MAX_QUOTED) };
  return maskValues(lineMask.line(place, yaml, masked, rule.id)).slice(0, MAX_QUOTED);
}
