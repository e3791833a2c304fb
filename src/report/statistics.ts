/** Counts by rule, in place of the findings. */
import { compareText, groupBy } from '../base/collections.ts';
import { bySeverity } from '../model/level.ts';
import type { Result } from '../model/result.ts';
import { inert, toJson } from './escape.ts';
import { painter, wrap } from './terminal.ts';
import { closingOf, failingGaps } from './unseen.ts';
import { count, type Format, headlineOf, hiddenOf } from './words.ts';

/** The commonest first. A rule has a row for each level that its findings have. */
const rowsOf = ({ findings }: Result) =>
  [...groupBy(findings, ({ level, rule }) => `${level} ${rule}`).values()]
    .map((group) => {
      const [{ rule, level }] = group;
      return { rule, level, count: group.length, fixable: group.filter(({ fix }) => fix?.safe).length };
    })
    .sort((a, b) => b.count - a.count || bySeverity(a, b) || compareText(a.rule, b.rule));

export const statisticsJson: Format = (result) => toJson(rowsOf(result));

export const statistics: Format = (result, { color, columns = Number.POSITIVE_INFINITY, quiet, strict, newOnly }) => {
  const paint = painter(color);
  const rows = rowsOf(result);
  const width = String(rows[0]?.count).length;
  const table = rows.map(({ rule, level, count: amount, fixable }) => {
    const remark = fixable ? ` (${fixable} with --fix)` : '';
    return `${String(amount).padStart(width)}  ${paint(level, level.padEnd(7))}  ${inert(rule)}${remark}`;
  });
  const gaps = strict ? failingGaps(result, newOnly).length : 0;
  const hidden = hiddenOf(result);
  const sentences = [
    ...(gaps ? [`--strict fails on ${count(gaps, 'gap')}.`] : []),
    ...(quiet ? [] : [`${headlineOf(result)}.`, ...(hidden ? [`${hidden}.`] : []), ...closingOf(result)]),
  ];
  return [table, sentences.flatMap((sentence) => wrap(sentence, columns))]
    .filter((lines) => lines.length)
    .map((lines) => `${lines.join('\n')}\n`)
    .join('\n');
};
