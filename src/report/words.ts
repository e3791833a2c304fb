/** Wording that the formats share. None of it is escaped. */
import { cutAt } from '../base/text.ts';
import type { Level } from '../model/level.ts';
import type { AppliedEdit, Finding, Location, RelatedLocation, Result, RulePage } from '../model/result.ts';
import type { Docs } from './links.ts';

const MAX_EDIT = 200;
const MAX_NAMES = 4;
const MAX_PLACES = 12;

export interface ReportOptions {
  readonly version: string;
  /** The built-in rules. */
  readonly pages: () => readonly RulePage[];
  readonly docs?: Docs | undefined;
  readonly failOn: Level | 'never';
  readonly verbose: boolean;
  /** List the findings and the gaps that fail, and nothing else. */
  readonly quiet?: boolean | undefined;
  readonly strict: boolean;
  readonly newOnly?: boolean | undefined;
  readonly color: boolean;
  /** Where prose wraps. It does not wrap without one. */
  readonly columns?: number | undefined;
}

export type Format = (result: Result, options: ReportOptions) => string;

export const numeral = (amount: number): string => String(amount).replace(/\B(?=(\d{3})+$)/g, ',');

export const count = (amount: number, noun: string, plural = `${noun}s`): string =>
  `${numeral(amount)} ${amount === 1 ? noun : plural}`;

/** The first few names, and a count of the rest. */
export const someOf = (names: readonly string[]): string =>
  names.length <= MAX_NAMES + 1
    ? names.join(', ')
    : `${names.slice(0, MAX_NAMES).join(', ')} and ${names.length - MAX_NAMES} more`;

export const placeOf = ({ file, line, column }: Location): string => `${file}:${line}:${column}`;

/** The lines under a finding: what happens, to whom, and what to write instead. */
export function notesOf({ effect, units, clusters, blocks, advice }: Finding, allNames = false): string[] {
  const list = (names: readonly string[]) => (allNames ? names.join(', ') : someOf(names));
  return [
    effect,
    units.length && `in ${list(units)}`,
    clusters.length && `deployed from ${list(clusters)}`,
    blocks.length && `blocks ${count(blocks.length, 'other')}: ${list(blocks)}`,
    advice && `fix: ${advice}`,
  ].filter((note) => typeof note === 'string');
}

/** The related locations to list, and words for the rest. One cause may have hundreds. */
export function relatedOf({ related }: Finding, all = false): { related: readonly RelatedLocation[]; rest?: string } {
  if (all || related.length <= MAX_PLACES + 1) return { related };
  return { related: related.slice(0, MAX_PLACES), rest: `and ${count(related.length - MAX_PLACES, 'more place')}` };
}

/** The related locations and the notes, for formats that have no frame. */
export function detailsOf(finding: Finding): string[] {
  const { related, rest } = relatedOf(finding);
  return [...related.map((other) => `${placeOf(other)}: ${other.label}`), ...(rest ? [rest] : []), ...notesOf(finding)];
}

/** The whole finding as one paragraph, whose first sentence stands alone. */
export function paragraphOf(finding: Finding): string {
  const capitalised = (note: string) => note.replace(/^[a-z](?=[a-z]*:? )/, (letter) => letter.toUpperCase());
  return [finding.message, ...notesOf(finding).map(capitalised)]
    .map((text) => (/[.?]$/.test(text) ? text : `${text}.`))
    .join(' ');
}

export const countOf = ({ findings }: Result, level: Level): number =>
  findings.filter((finding) => finding.level === level).length;

/** `2 errors and 1 warning in 14 objects`. It says so if there may be more objects. */
export function headlineOf(result: Result): string {
  const { units, checked, objects } = result.summary;
  if (!units && !result.findings.length && !result.gaps.length)
    return 'Found nothing to lint: no Flux Kustomization, HelmRelease, Argo CD Application, chart or manifest';
  const amounts = (['error', 'warning'] as const).flatMap((level) => {
    const amount = countOf(result, level);
    return amount ? [count(amount, level)] : [];
  });
  const scope = units && checked === units ? count(objects, 'object') : `what was seen (${count(objects, 'object')})`;
  return `${amounts.join(' and ') || 'No errors or warnings'} in ${scope}`;
}

/** `6 gaps (things that could not be seen)`. */
export const gapCountOf = ({ gaps }: Pick<Result, 'gaps'>): string =>
  count(gaps.length, 'gap (something that could not be seen)', 'gaps (things that could not be seen)');

/** `dependOn → dependsOn`, on one line. */
export function changeOf({ removed, added }: AppliedEdit): string {
  const [old, fresh] = [removed, added].map((text) => cutAt(text.replace(/\s+/g, ' '), MAX_EDIT));
  return old && fresh ? `${old} → ${fresh}` : old ? `removed ${old}` : `added ${fresh}`;
}

/** `fixed[k8s/unknown-field] app.yaml:8: dependOn → dependsOn`. */
export const editLineOf = (edit: AppliedEdit): string =>
  `fixed[${edit.rule}] ${edit.file}:${edit.line}: ${changeOf(edit)}`;

/** `14 objects of 3 kinds have no schema`, or nothing if all have one. */
export function withoutSchemaOf({ withoutSchema: kinds }: Result): string {
  const objects = kinds.reduce((sum, kind) => sum + kind.objects, 0);
  if (!objects) return '';
  return objects === 1
    ? '1 object has no schema'
    : `${count(objects, 'object')} of ${count(kinds.length, 'kind')} have no schema`;
}

/** What was found but is not listed, such as `2 fixed, 1 ignored`. It is empty if there is nothing. */
export function hiddenOf({ summary, stale, baseline }: Result): string {
  return [
    summary.fixed && `${summary.fixed} fixed`,
    summary.ignored && `${summary.ignored} ignored`,
    summary.baselined &&
      `${summary.baselined} in the baseline${baseline ? ` ${baseline} (--no-baseline lists them)` : ''}`,
    summary.old && `${summary.old} already in the base revision`,
    stale.length && count(stale.length, 'stale baseline entry', 'stale baseline entries'),
  ]
    .filter(Boolean)
    .join(', ');
}
