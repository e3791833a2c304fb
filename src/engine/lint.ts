import { kindsWithoutSchema } from '../analysis/schema/coverage.ts';
import { compareText } from '../base/collections.ts';
import { UsageError } from '../host/errors.ts';
import type { FileChange, Finding, Result } from '../model/result.ts';
import type { Rule } from '../model/rule.ts';
import { withDownloadedCharts } from '../snapshot/downloaded-charts.ts';
import { Repository } from '../snapshot/repository.ts';
import { Baseline } from './baseline.ts';
import type { Settled } from './findings.ts';
import { isWantedUnit, reportGaps } from './gaps.ts';
import type { LintOptions } from './options.ts';
import { type Review, review } from './review.ts';
import { loadRules } from './rule-set.ts';
import { type Revision, type Session, withSession } from './session.ts';

export async function lintWith(builtIn: readonly Rule[], options: LintOptions): Promise<Result> {
  if (options.newOnly && options.base === undefined) throw new UsageError('--new-only needs --base');
  if (options.diff && options.updateBaseline)
    throw new UsageError('--diff writes nothing, so it cannot go with --update-baseline');
  return withSession(options, (session) => lintSession(session, builtIn));
}

async function lintSession(session: Session, builtIn: readonly Rule[]): Promise<Result> {
  const { project, options } = session;
  const rules = await loadRules(session, builtIn);
  const baseline = new Baseline(project, options);
  const base = options.base === undefined ? undefined : await buildBase(session, options.base);
  const old = fingerprintsOf(base && options.newOnly ? (await review(project, base, rules)).settled : []);
  const reviewOf = async (repository: Repository) => {
    const { world } = await session.build(repository);
    return review(project, { repository, world: { ...world, base: base?.world } }, rules);
  };
  const isNew = ({ fingerprint }: Finding) => !baseline.has(fingerprint) && !old.has(fingerprint);
  const { current, changes, fixed } = await fix(session, await reviewOf(session.repository), isNew, reviewOf);

  const stale = baseline.reconcile(current, rules);
  const all = current.settled.map(({ finding }) => finding);
  const findings = all.filter(isNew).sort(compareFindings);
  const baselined = all.filter(({ fingerprint }) => baseline.has(fingerprint)).length;
  const units = current.revision.world.units().filter((unit) => isWantedUnit(project, unit));
  return {
    findings,
    gaps: await reportGaps(project, current.revision, options.verbose ?? false),
    withoutSchema: kindsWithoutSchema(current.revision.world, units),
    stale,
    changes,
    internalErrors: current.internalErrors,
    summary: {
      units: units.length,
      objects: units.reduce((sum, unit) => sum + unit.objects.length, 0),
      ignored: current.ignored,
      baselined,
      old: all.length - baselined - findings.length,
      fixed,
    },
    customRules: rules.customPages,
  };
}

/** Gives the review of the files as they are on disk afterwards. */
async function fix(
  { project, options, repository }: Session,
  start: Review,
  isNew: (finding: Finding) => boolean,
  reviewOf: (repository: Repository) => Promise<Review>,
): Promise<{ current: Review; changes: FileChange[]; fixed: number }> {
  if (!options.fix) return { current: start, changes: [], fixed: 0 };
  const { applyFixes, changesOf, writeFixes } = await import('./fix/apply.ts');
  const isWanted = ({ finding }: Settled) => isNew(finding) && (options.fix === 'unsafe' || finding.fix?.safe === true);
  const result = await applyFixes(project, start, isWanted, reviewOf);
  const changes = changesOf(project, repository, result);
  if (options.diff) return { current: start, changes, fixed: 0 };
  writeFixes(project, repository, result);
  return { current: result.review, changes, fixed: result.count };
}

async function buildBase({ project, repository, build }: Session, revision: string): Promise<Revision> {
  const { openRevision } = await import('../host/git-revision.ts');
  const { tree, files } = openRevision(project.root, revision, repository.tree);
  const searched = files.filter((file) => !project.isExcluded(file));
  const whole = project.withMounts(withDownloadedCharts(tree, repository));
  // A file that has since been deleted was tracked then.
  const git = repository.git && { ...repository.git, tracked: new Set([...repository.git.tracked, ...files]) };
  return build(new Repository({ tree: whole, files: searched, git }, repository));
}

const fingerprintsOf = (settled: readonly Settled[]) => new Set(settled.map(({ finding }) => finding.fingerprint));

const compareFindings = ({ location: a }: Finding, { location: b }: Finding): number =>
  compareText(a.file, b.file) || a.line - b.line || a.column - b.column;
