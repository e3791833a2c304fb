import type { Level } from './level.ts';

/** Part of one line. Lines and columns count from 1, in UTF-16 code units, and `endColumn` is one past the end. */
export interface Location {
  /** From the repository's root, with forward slashes; `-` for standard input. */
  readonly file: string;
  readonly line: number;
  readonly column: number;
  readonly endColumn: number;
}

export interface RelatedLocation extends Location {
  readonly label: string;
}

export interface Replacement extends Location {
  readonly endLine: number;
  readonly text: string;
}

export interface Finding {
  readonly rule: string;
  readonly level: Level;
  /** What is wrong. */
  readonly message: string;
  /** What will happen. */
  readonly effect?: string | undefined;
  /** What to write instead. */
  readonly advice?: string | undefined;
  readonly location: Location;
  /** The line of `location`, with the values of Secrets masked. */
  readonly sourceLine: string;
  readonly related: readonly RelatedLocation[];
  /** `Job shop/migrate`. */
  readonly object?: string | undefined;
  /** The units that have this fault. */
  readonly units: readonly string[];
  /** The clusters of those units, where another cluster has a unit of the same name. Each is named after its roots. */
  readonly clusters: readonly string[];
  /** Other units that cannot go on because of it. */
  readonly blocks: readonly string[];
  /** It survives moved lines, and no two findings of a run share one. */
  readonly fingerprint: string;
  /** `--fix` applies it if it is safe, and `--fix-unsafe` in any case. */
  readonly fix?: { readonly safe: boolean; readonly replacements: readonly Replacement[] } | undefined;
  /** How many faults it stands for. Those with one cause are shown as one finding, which has the worst one's fingerprint. */
  readonly count: number;
  /** Each of those faults as a finding of its own, if there are several. Ignores and baselines know these. */
  readonly members?: readonly Finding[] | undefined;
}

/** Something that could not be seen. */
export interface ReportedGap {
  readonly reason: string;
  readonly remedy: string;
  readonly file: string;
  /** Only with `verbose`, since finding the line of every gap takes time. */
  readonly line?: number | undefined;
  /** `needed` if `--fetch` would try to close it, and `failed` if it tried and met a refusal or an outage. */
  readonly download?: 'needed' | 'failed' | undefined;
  /** How many units have it. None does if it hides the units themselves, as a generator that asks a server does. */
  readonly units: number;
  /** Only with `base`: that revision lacks the gap, or the change lies in what the gap hides. */
  readonly new?: boolean | undefined;
}

/** A unit whose change from the base revision could not be judged. */
export interface UnseenChange extends Pick<ReportedGap, 'reason' | 'download'> {
  readonly unit: string;
  readonly change: 'added' | 'changed' | 'removed';
  /** Where the unit is declared. */
  readonly file: string;
}

/** A kind whose fields could not be checked. */
export interface KindWithoutSchema {
  readonly apiVersion: string;
  readonly kind: string;
  readonly objects: number;
}

export interface BaselineEntry {
  readonly fingerprint: string;
  readonly rule: string;
  readonly file: string;
  readonly object: string;
}

/** A file that fixes changed, or would change. */
export interface FileChange {
  readonly file: string;
  readonly before: string;
  readonly after: string;
}

/** One edit that a fix made. Some fixes make several. */
export interface AppliedEdit {
  readonly rule: string;
  readonly file: string;
  /** In the file as it is after all the fixes. */
  readonly line: number;
  readonly safe: boolean;
  /** The old and the new text, with the values of Secrets masked. Either may be empty. */
  readonly removed: string;
  readonly added: string;
}

/** How much of each unit was seen. Every unit is counted once, so these add up to `units`. */
export interface Coverage {
  /** Units with no gap. */
  readonly checked: number;
  /** Units all of whose gaps `--fetch` would try to close. */
  readonly needFetch: number;
  /** Units whose only gaps are downloads, of which one failed. */
  readonly fetchFailed: number;
  /** Units with a gap that `--fetch` would not try to close, whose objects in view were judged. */
  readonly partlyChecked: number;
  /** Units with such a gap, and no object in view. */
  readonly notChecked: number;
}

export interface Summary extends Coverage {
  readonly units: number;
  readonly objects: number;
  /** Findings hidden by an ignore. */
  readonly ignored: number;
  /** Findings hidden by the baseline. */
  readonly baselined: number;
  /** Findings left out because the base revision has them too. */
  readonly old: number;
  readonly fixed: number;
}

export interface Result {
  /** By file, line and column. */
  readonly findings: readonly Finding[];
  readonly gaps: readonly ReportedGap[];
  /** Empty without `base`. */
  readonly unseenChanges: readonly UnseenChange[];
  /** The outermost kustomizations that no unit reaches and that were not judged. They are no gaps. */
  readonly passedOver: readonly string[];
  /** The commonest first. They are no gaps, so `--strict` does not fail on them. */
  readonly withoutSchema: readonly KindWithoutSchema[];
  /** Baseline entries that match no finding. */
  readonly stale: readonly BaselineEntry[];
  readonly changes: readonly FileChange[];
  /** What was written, by file and line. Empty with `diff`. */
  readonly edits: readonly AppliedEdit[];
  /** The files that had a fix and were left alone. */
  readonly unfixable: readonly { readonly file: string; readonly reason: string }[];
  /** Rules that threw. The findings of the others are complete. */
  readonly internalErrors: readonly string[];
  readonly summary: Summary;
  /** The custom rules that were loaded. */
  readonly customRules: readonly RulePage[];
  /** The lowest level that fails the command: the option, else the configuration's, else `warning`. */
  readonly failOn: Level | 'never';
  /** The baseline file, from `cwd`, if it hid a finding, has a stale entry or was updated. */
  readonly baseline?: string | undefined;
}

/** A rule as `explain`, `rules` and SARIF show it. */
export interface RulePage {
  readonly id: string;
  readonly level: Level;
  readonly summary: string;
  readonly description: string;
  readonly markdown: string;
}
