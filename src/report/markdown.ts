import Handlebars from 'handlebars';
import { bySeverity } from '../model/level.ts';
import type { Finding } from '../model/result.ts';
import { escapeMarkdown } from './escape.ts';
import { pageUrlOf } from './links.ts';
import { closingOf } from './unseen.ts';
import { changeOf, count, detailsOf, type Format, gapCountOf, headlineOf, hiddenOf, withoutSchemaOf } from './words.ts';

/** A GitHub job summary holds 1 MiB. Findings get most of it, and fixes and gaps the rest. */
const BUDGET = { findings: 700_000, edits: 100_000, gaps: 200_000 };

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
{{#if edits.rows}}

| fixed | where | change |
| --- | --- | --- |
{{#each edits.rows}}
{{this}}
{{/each}}
{{#if edits.rest}}

{{edits.rest}} did not fit.
{{/if}}
{{/if}}
{{#if gaps.rows}}

<details><summary>{{gapCount}}</summary>

| where | what | to see it |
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

export const markdown: Format = (result, { docs }) => {
  const findingRows = result.findings
    .toSorted(bySeverity)
    .map((finding) => findingRow(finding, pageUrlOf(finding.rule, result, docs?.published)));
  const editRows = result.edits.map((edit) =>
    row([edit.rule, `${edit.file}:${edit.line}`, changeOf(edit)].map(escapeMarkdown)),
  );
  const gapRows = result.gaps.map(({ file, line, reason, remedy }) =>
    row([line ? `${file}:${line}` : file, reason, remedy].map(escapeMarkdown)),
  );
  return page({
    headline: headlineOf(result),
    hidden: escapeMarkdown(hiddenOf(result)),
    withoutSchema: withoutSchemaOf(result),
    errors: result.internalErrors.map(escapeMarkdown),
    findings: fit(findingRows, BUDGET.findings, 'more finding'),
    edits: fit(editRows, BUDGET.edits, 'more edit'),
    gaps: fit(gapRows, BUDGET.gaps, 'more gap'),
    closing: closingOf(result, true).map(escapeMarkdown),
    gapCount: gapCountOf(result),
  });
};

function findingRow(finding: Finding, url: string | undefined): string {
  const { level, rule, location, message } = finding;
  const details = [...detailsOf(finding), ...(url ? [] : [`see: synclint explain ${rule}`])];
  const name = url ? `[${escapeMarkdown(rule)}](${url})` : escapeMarkdown(rule);
  const what = [`**${escapeMarkdown(message)}**`, ...details.map(escapeMarkdown)].join('<br>');
  return row([level, name, escapeMarkdown(`${location.file}:${location.line}`), what]);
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
