import { kindsWithoutSchema } from '../analysis/schema/coverage.ts';
import type { Finding, Result } from '../model/result.ts';
import type { Rule } from '../model/rule.ts';
import { Baseline } from './baseline.ts';
import { coverageOf, passedOverIn } from './coverage.ts';
import { fold } from './findings/fold.ts';
import type { FindingRecord } from './findings/record.ts';
import { isWantedUnit, reportGaps, reportUnseenChanges } from './gaps.ts';
import { warnOfIdleOptions } from './idle-options.ts';
import { type Review, review } from './review.ts';
import { loadRules } from './rule-set.ts';
import type { Session } from './session.ts';

type Edits = ReadonlyMap<string, Buffer>;

export async function lintSession(builtIn: readonly Rule[], session: Session): Promise<Result> {
  const { project, options, pause } = session;
  const rules = await loadRules(session, builtIn);
  const baseline = new Baseline(project, options);
  const base = await session.buildBase?.();
  const old = fingerprintsOf(base && options.newOnly ? (await review(project, base, rules, pause)).records : []);
  const reviewOf = async (edits?: Edits) => {
    const { repository, world } = await session.build(edits);
    return review(project, { repository, world: { ...world, base: base?.world } }, rules, pause);
  };
  const isNew = ({ fingerprint }: Finding) => !baseline.has(fingerprint) && !old.has(fingerprint);
  const { current, changes, edits, fixed, unfixable } = await fix(session, await reviewOf(), isNew, reviewOf);

  const stale = baseline.reconcile(current, rules);
  const all = current.records.map(({ finding }) => finding);
  const shown = current.records.filter(({ finding }) => isNew(finding));
  const baselined = all.filter(({ fingerprint }) => baseline.has(fingerprint)).length;
  const units = current.revision.world.units().filter((unit) => isWantedUnit(project, unit));
  warnOfIdleOptions(options, units);
  return {
    findings: fold(shown),
    gaps: await reportGaps(project, current.revision, { base, withLines: options.verbose ?? false }),
    unseenChanges: reportUnseenChanges(project, current.revision),
    passedOver: passedOverIn(project, current.revision.world),
    withoutSchema: kindsWithoutSchema(current.revision.world, units),
    stale,
    changes,
    edits,
    unfixable,
    internalErrors: current.internalErrors,
    summary: {
      units: units.length,
      ...coverageOf(project, units),
      objects: units.reduce((sum, unit) => sum + unit.objects.length, 0),
      ignored: current.ignored,
      baselined,
      old: all.length - baselined - shown.length,
      fixed,
    },
    customRules: rules.customPages,
    failOn: options.failOn ?? project.config.failOn ?? 'warning',
    baseline: baselined || stale.length || options.updateBaseline ? project.baseline?.name : undefined,
  };
}

/** Applies the fixes, if that was asked for. `current` is the review of the files as they are on disk afterwards. */
async function fix(
  { project, options, repository }: Session,
  start: Review,
  isNew: (finding: Finding) => boolean,
  reviewOf: (edits: Edits) => Promise<Review>,
): Promise<{ current: Review; fixed: number } & Pick<Result, 'changes' | 'edits' | 'unfixable'>> {
  if (!options.fix) return { current: start, changes: [], edits: [], fixed: 0, unfixable: [] };
  const { applyFixes, changesOf, editsOf, writeFixes } = await import('./fix/apply.ts');
  const isWanted = ({ finding }: FindingRecord) =>
    isNew(finding) && (options.fix === 'unsafe' || finding.fix?.safe === true);
  const result = await applyFixes(start, isWanted, reviewOf, options.fix === 'unsafe');
  const changes = changesOf(project, repository, result);
  const unfixable = [...result.unfixable].sort().map(([file, reason]) => ({ file: project.shownPath(file), reason }));
  if (options.diff) return { current: start, changes, edits: [], fixed: 0, unfixable };
  writeFixes(project, repository, result);
  return { current: result.review, changes, edits: editsOf(project, result), fixed: result.count, unfixable };
}

const fingerprintsOf = (records: readonly FindingRecord[]) =>
  new Set(records.map(({ finding }) => finding.fingerprint));
