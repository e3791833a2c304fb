import { groupBy } from '../base/collections.ts';
import { bySeverity } from '../model/level.ts';
import type { Finding, ReportedGap, Result } from '../model/result.ts';
import { inert } from './escape.ts';
import { frameOf, type Style } from './frame.ts';
import { pageUrlOf, wayToPage } from './links.ts';
import { hang, painter, wrap } from './terminal.ts';
import { closingOf, failingGaps } from './unseen.ts';
import { count, countOf, editLineOf, type Format, gapCountOf, headlineOf, hiddenOf, withoutSchemaOf } from './words.ts';

/** With more findings than this, the summary counts them by rule. */
const TALLY_FROM = 10;

const GAP = 'A gap is something that could not be seen, and so was not checked.';

const worstLast = (a: Finding, b: Finding): number => bySeverity(b, a);

export const text: Format = (result, options) => {
  const { color, columns = Number.POSITIVE_INFINITY, verbose, strict, newOnly, failOn, docs } = options;
  const style = { paint: painter(color), columns, verbose };
  // What fails the run is always listed.
  const findings = result.findings.filter(({ level }) => verbose || failOn === 'note' || level !== 'note');
  const gaps = verbose ? result.gaps : strict ? failingGaps(result, newOnly) : [];
  const alike = [...groupBy(gaps, ({ remedy }) => remedy).values()].sort((a, b) => b.length - a.length);
  const linked = color && options.columns ? (docs?.published ?? docs?.installed) : undefined;
  const pageOf = (rule: string) => ({ way: wayToPage(rule, result, docs), link: pageUrlOf(rule, result, linked) });
  // A terminal shows the end of the output, so what matters most comes last.
  const blocks = [
    gaps.length ? wrap(GAP, columns) : [],
    ...alike.map((group) => gapBlock(group, style)),
    (verbose ? result.withoutSchema : []).map(
      ({ apiVersion, kind, objects }) =>
        `${style.paint('note', 'no schema')}: ${inert(`${apiVersion} ${kind}`)} (${count(objects, 'object')})`,
    ),
    (verbose ? result.passedOver : []).map(
      (directory) => `${style.paint('note', 'skipped')}: ${inert(directory)} (nothing here deploys it)`,
    ),
    result.stale.map(
      ({ rule, file, object }) => `${style.paint('note', 'stale')}: ${inert(`${rule} at ${file} ${object}`.trim())}`,
    ),
    result.edits.map((edit) => inert(editLineOf(edit)).replace('fixed', (word) => style.paint('good', word))),
    ...findings.toSorted(worstLast).map((finding) => frameOf(finding, style, pageOf(finding.rule))),
    findings.length > TALLY_FROM && !options.quiet ? tally(findings, style) : [],
    options.quiet ? [] : summaryBlock(result, { findings, gaps }, style),
  ];
  return blocks
    .filter((lines) => lines.length)
    .map((lines) => `${lines.join('\n')}\n`)
    .join('\n');
};

/** Lists the gaps that share one remedy: each reason once with its places, and then the remedy. */
function gapBlock(gaps: readonly [ReportedGap, ...ReportedGap[]], { paint, columns }: Style): string[] {
  return [
    ...[...groupBy(gaps, ({ reason }) => reason)].flatMap(([reason, places]) => [
      ...hang(`${paint('note', 'gap')}: `, reason, columns),
      ...places.map((gap, index) => `  ${paint('frame', index < places.length - 1 ? '├─' : '└─')} ${whereOf(gap)}`),
    ]),
    ...hang(
      `  ${paint('frame', '=')} `,
      `to close ${gaps.length > 1 ? `these ${gaps.length}` : 'it'}: ${gaps[0].remedy}`,
      columns,
    ),
  ];
}

function whereOf({ file, line, units, new: isNew }: ReportedGap): string {
  const remarks = [units > 1 && count(units, 'unit'), isNew && 'new'].filter(Boolean).join(', ');
  return `${inert(line ? `${file}:${line}` : file)}${remarks && ` (${remarks})`}`;
}

function tally(findings: readonly Finding[], { paint }: Style): string[] {
  const groups = [...groupBy(findings, ({ level, rule }) => `${level} ${rule}`).values()].sort(
    (a, b) => worstLast(a[0], b[0]) || b.length - a.length,
  );
  return groups.map((group) => {
    const [{ level, rule }] = group;
    return `${String(group.length).padStart(4)}  ${paint(level, level.padEnd(7))}  ${inert(rule)}`;
  });
}

function summaryBlock(result: Result, listed: Pick<Result, 'findings' | 'gaps'>, { paint, columns }: Style): string[] {
  const worst = (['error', 'warning'] as const).find((level) => countOf(result, level));
  const notes = countOf(result, 'note');
  const extras = [
    notes && count(notes, 'note'),
    result.gaps.length && (listed.gaps.length ? count(result.gaps.length, 'gap') : gapCountOf(result)),
  ].filter(Boolean);
  const isAllListed = listed.gaps.length === result.gaps.length && listed.findings.length === result.findings.length;
  // Without Helm no chart is checked, so that gap is shown even without `--verbose`.
  const install = listed.gaps.length ? undefined : result.gaps.find(({ remedy }) => /^install helm/i.test(remedy));
  const hidden = hiddenOf(result);
  const lines = [
    extras.length ? `${extras.join(' and ')}${isAllListed ? '' : '; list with --verbose'}.` : '',
    install ? `Charts were not rendered: ${install.remedy}` : '',
    result.withoutSchema.length ? `${withoutSchemaOf(result)}; add CRDs with --schemas.` : '',
    hidden && `${hidden}.`,
    result.stale.length ? '--update-baseline drops the stale entries, which match no finding.' : '',
    fixHint(listed.findings),
  ];
  return [
    ...wrap(`${headlineOf(result)}.`, columns).map((line) =>
      paint(worst ?? (result.summary.units && !result.gaps.length ? 'good' : 'strong'), line),
    ),
    ...[...lines.filter(Boolean), ...closingOf(result, true)].flatMap((line) => wrap(line, columns)),
  ];
}

function fixHint(findings: readonly Finding[]): string {
  const faults = findings.flatMap((finding) => finding.members ?? finding);
  const [safe, unsafe] = [true, false].map((kind) => faults.filter(({ fix }) => fix?.safe === kind).length);
  const parts = [safe && `${safe} with --fix`, unsafe && `${unsafe}${safe ? ' more' : ''} with --fix-unsafe`].filter(
    Boolean,
  );
  return parts.length ? `Fixable: ${parts.join(', ')}.` : '';
}
