import Handlebars from 'handlebars';
import { bySeverity } from '../model/level.ts';
import type { Finding } from '../model/result.ts';
import { escapeMarkdown } from './escape.ts';
import { closingOf } from './unseen.ts';
import { count, detailsOf, type Format, headlineOf, hiddenOf, withoutSchemaOf } from './words.ts';

/** A GitHub job summary holds 1 MiB. Findings get most of it, and gaps the rest. */
const BUDGET = { findings: 800_000, gaps: 200_000 };

const page = Handlebars.compile(
  `## synclint

{{headline}}.{{#if hidden}} {{hidden}}.{{/if}}{{#if withoutSchema}} {{withoutSchema}}.{{/if}}
{{#each errors}}

**Internal error:** {{this}}
{{/each}}
{{#if findings.rows}}

| level | rule | where | what |
| --- | --- | --- | --- |
{{#each findings.rows}}
{{this}}
{{/each}}
{{/if}}
{{#if findings.rest}}

{{findings.rest}} did not fit.
{{/if}}
{{#if gaps.rows}}

<details><summary>{{gapCount}}: what could not be seen</summary>

| where | gap | to close it |
| --- | --- | --- |
{{#each gaps.rows}}
{{this}}
{{/each}}
{{#if gaps.rest}}

{{gaps.rest}} did not fit.
{{/if}}

</details>
{{/if}}
{{#each closing}}

{{this}}
{{/each}}
`,
  { strict: true, noEscape: true },
);

export const markdown: Format = (result) => {
  const gapRows = result.gaps.map(({ file, line, reason, remedy }) =>
    row([line ? `${file}:${line}` : file, reason, remedy].map(escapeMarkdown)),
  );
  return page({
    headline: headlineOf(result),
    hidden: hiddenOf(result).join(', '),
    withoutSchema: withoutSchemaOf(result),
    errors: result.internalErrors.map(escapeMarkdown),
    findings: fit(result.findings.toSorted(bySeverity).map(findingRow), BUDGET.findings, 'more finding'),
    gaps: fit(gapRows, BUDGET.gaps, 'more gap'),
    closing: closingOf(result).map(escapeMarkdown),
    gapCount: count(result.gaps.length, 'gap'),
  });
};

function findingRow(finding: Finding): string {
  const { level, rule, location, message } = finding;
  const what = [`**${escapeMarkdown(message)}**`, ...detailsOf(finding).map(escapeMarkdown)].join('<br>');
  return row([level, escapeMarkdown(rule), escapeMarkdown(`${location.file}:${location.line}`), what]);
}

const row = (cells: readonly string[]): string => `| ${cells.join(' | ')} |`;

function fit(all: readonly string[], budget: number, noun: string): { rows: string[]; rest: string } {
  let used = 0;
  const rows = all.filter((line) => {
    used += Buffer.byteLength(line) + 1;
    return used <= budget;
  });
  return { rows, rest: rows.length < all.length ? count(all.length - rows.length, noun) : '' };
}
