import { appliedIn } from '../analysis/schema/applied.ts';
import { lacksOwnSchema } from '../analysis/schema/definitions.ts';
import { ancestors, dirname } from '../base/path.ts';
import { UsageError } from '../host/errors.ts';
import { fileOf, type Origin } from '../model/origin.ts';
import { isInFullView } from '../model/rendered.ts';
import type { BaselineEntry } from '../model/result.ts';
import type { Unit, World } from '../model/world.ts';
import { STANDARD_INPUT } from '../world/open/manifests.ts';
import { readBaseline, writeBaseline } from './baseline-file.ts';
import type { BaselinePlace } from './baseline-place.ts';
import { ownLineOf } from './findings/downloaded.ts';
import type { LintOptions } from './options.ts';
import type { Project } from './project.ts';
import type { Review } from './review.ts';
import type { RuleSet } from './rule-set.ts';

/** The findings that a team has accepted for now. */
export class Baseline {
  readonly #project: Project;
  readonly #entries: readonly BaselineEntry[];
  readonly #fingerprints: Set<string>;
  /** The file to update. */
  readonly #target: BaselinePlace | undefined;

  constructor(project: Project, { updateBaseline = false }: LintOptions) {
    const place = project.baseline;
    if (updateBaseline && !place)
      throw new UsageError('--update-baseline needs a baseline, and it is switched off; name one with --baseline');
    this.#project = project;
    this.#target = updateBaseline ? place : undefined;
    this.#entries = place ? readBaseline(place, updateBaseline || !place.isNamed) : [];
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
    writeBaseline(this.#target, [...current, ...this.#entries.filter((entry) => !stale.includes(entry))]);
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
    repository.kind(file) === undefined
      ? repository.emptySubmoduleOf(file) !== undefined
      : partlySeenFiles.has(file) ||
        [...ancestors(file)].some((path) => partlySeenCharts.has(path)) ||
        (hasFailure && !readFiles.has(file));
  // Runs share a baseline, and not each of them has the standard input or the `--source` that an entry came from.
  const broughtIn = new Set([...readFiles].filter((file) => !project.isOwn(file)).map(project.shownPath));
  const isLeftOut = (file: string) =>
    !broughtIn.has(file) && (file === STANDARD_INPUT || (file.startsWith('../') && partlySeen.length > 0));

  const mayNeedDownload = downloadTest(world, readFiles);

  return entries.filter(({ fingerprint, rule, file }) => {
    const path = project.treePath(file);
    if (found.has(fingerprint) || isOff(rule) || isLeftOut(file)) return false;
    return path !== undefined && project.isWanted(path) && !isHidden(path) && !mayNeedDownload(rule, path);
  });
}

/** Tests whether a finding may have come from something that an earlier run had downloaded, and this one has not. */
function downloadTest(world: World, readFiles: ReadonlySet<string>): (rule: string, file: string) => boolean {
  const waiting = world.units().filter(({ gaps }) => gaps.some(({ download }) => download));
  if (!waiting.length && !world.gaps.some(({ download }) => download)) return () => false;
  const leading = new Set(waiting.flatMap(linesOf).map((at) => fileOf(ownLineOf(world, at))));
  // A parent's patches and ConfigMaps give values to a chart.
  const feeding = new Set(waiting.flatMap(({ parent }) => parent?.inputs ?? []));
  const unchecked = new Set(
    appliedIn(world)
      .filter(lacksOwnSchema)
      .map(({ object }) => fileOf(object.origin)),
  );
  return (rule, file) =>
    world.repository.kind(file) !== undefined &&
    (leading.has(file) ||
      // A download may declare the unit that reads it.
      !readFiles.has(file) ||
      (rule.startsWith('helm/') && feeding.has(file)) ||
      (rule.startsWith('k8s/') && unchecked.has(file)));
}

/** The lines that say what a unit downloads. */
const linesOf = (unit: Unit): Origin[] => [
  unit.declaredAt,
  ...unit.gaps.map(({ at }) => at),
  ...('source' in unit && unit.source?.object ? [unit.source.object.origin] : []),
];
