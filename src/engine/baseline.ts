import { ancestors, dirname } from '../base/path.ts';
import { fileOf } from '../model/origin.ts';
import { isInFullView } from '../model/rendered.ts';
import type { BaselineEntry } from '../model/result.ts';
import { readBaseline, writeBaseline } from './baseline-file.ts';
import type { LintOptions } from './options.ts';
import type { Project } from './project.ts';
import type { Review } from './review.ts';
import type { RuleSet } from './rule-set.ts';

const DEFAULT_FILE = '.synclint-baseline.json';

/** The findings that a team has accepted for now. Without `--baseline` there are none. */
export class Baseline {
  readonly #project: Project;
  readonly #entries: readonly BaselineEntry[];
  readonly #fingerprints: Set<string>;
  /** The file to update. */
  readonly #target: string | undefined;

  constructor(project: Project, { baseline, updateBaseline = false }: LintOptions) {
    this.#project = project;
    this.#target = updateBaseline ? (baseline ?? DEFAULT_FILE) : undefined;
    const file = this.#target ?? baseline;
    this.#entries = file === undefined ? [] : readBaseline(project.cwd, file, updateBaseline);
    this.#fingerprints = new Set(this.#entries.map(({ fingerprint }) => fingerprint));
  }

  has(fingerprint: string): boolean {
    return this.#fingerprints.has(fingerprint);
  }

  /** Updates the file if that was asked for. Gives the stale entries that are left. */
  reconcile(review: Review, rules: RuleSet): BaselineEntry[] {
    if (review.internalErrors.length) return [];
    const stale = this.#entries.length ? staleEntries(this.#entries, this.#project, review, rules) : [];
    if (this.#target === undefined) return stale;
    const current = entriesOf(review);
    writeBaseline(this.#project.cwd, this.#target, [
      ...current,
      ...this.#entries.filter((entry) => !stale.includes(entry)),
    ]);
    for (const { fingerprint } of current) this.#fingerprints.add(fingerprint);
    return [];
  }
}

const entriesOf = ({ records }: Review): BaselineEntry[] =>
  records
    .filter(({ needsBase }) => !needsBase)
    .map(({ finding, writtenObject: object }) => {
      return { fingerprint: finding.fingerprint, rule: finding.rule, file: finding.location.file, object };
    });

/** The entries that match no finding, although this run would have shown one. */
function staleEntries(entries: readonly BaselineEntry[], project: Project, review: Review, rules: RuleSet) {
  const { world, repository } = review.revision;
  const found = new Set(review.records.map(({ finding }) => finding.fingerprint));
  const isOff = (id: string) => rules.known.includes(id) && !rules.active.some(({ rule }) => rule.id === id);
  const partlySeen = world.units().filter((unit) => !isInFullView(unit));
  const partlySeenFiles = new Set(partlySeen.flatMap((unit) => unit.inputs));
  const partlySeenCharts = new Set([...partlySeenFiles].filter((file) => file.endsWith('Chart.yaml')).map(dirname));
  const readFiles = new Set(world.units().flatMap((unit) => [...unit.inputs, fileOf(unit.declaredAt)]));
  const hasFailure = partlySeen.some((unit) => unit.failures.length);
  // A failed build stops before it has read all its files, so any file that nothing read may be one of them.
  const isHidden = (file: string) =>
    repository.kind(file) !== undefined &&
    (partlySeenFiles.has(file) ||
      [...ancestors(file)].some((path) => partlySeenCharts.has(path)) ||
      (hasFailure && !readFiles.has(file)));

  return entries.filter(({ fingerprint, rule, file }) => {
    const path = project.treePath(file);
    if (found.has(fingerprint) || isOff(rule)) return false;
    return path !== undefined && project.isWanted(path) && !isHidden(path);
  });
}
