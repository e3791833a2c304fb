/** Applies fixes to a tree in memory, keeps those that work, and writes each file once. */

import { join } from 'node:path';
import { compareText, groupBy } from '../../base/collections.ts';
import { splice } from '../../base/span.ts';
import { writeAtomically } from '../../host/atomic-write.ts';
import { decode, encodeLike } from '../../host/encoding.ts';
import { UsageError } from '../../host/errors.ts';
import { onUserFile } from '../../host/user-files.ts';
import type { AppliedEdit, FileChange } from '../../model/result.ts';
import type { Repository } from '../../snapshot/repository.ts';
import { positionAt } from '../../yaml/lines.ts';
import type { FindingRecord } from '../findings/record.ts';
import type { Project } from '../project.ts';
import type { Review } from '../review.ts';
import { type JournalEntry, withBatch } from './journal.ts';
import { lostObject } from './losses.ts';
import { overlap } from './splices.ts';

/** Fixing goes on while one fix uncovers another, so two fixes that undo each other need a limit. */
const MAX_ROUNDS_FOR_ONE_FAULT = 10;

const DAMAGED = 'it holds bytes that are not valid in its encoding, which a fix would lose; save it as UTF-8';

export interface Fixed {
  /** Of the fixed tree. */
  readonly review: Review;
  readonly count: number;
  readonly files: ReadonlyMap<string, Buffer>;
  readonly journal: readonly JournalEntry[];
  /** The files in which a fix was not made for a reason that the user should know. */
  readonly unfixable: ReadonlyMap<string, string>;
}

/** Unless `mayRemove`, a fix is dropped if a unit would no longer have one of its objects. */
export async function applyFixes(
  start: Review,
  isWanted: (record: FindingRecord) => boolean,
  reviewOf: (files: ReadonlyMap<string, Buffer>) => Promise<Review>,
  mayRemove: boolean,
): Promise<Fixed> {
  const unfixable = new Map<string, string>();
  const isIntact = ({ file }: { file: string }) => {
    const isWellEncoded = start.revision.repository.isWellEncoded(file);
    if (!isWellEncoded) unfixable.set(file, DAMAGED);
    return isWellEncoded;
  };
  let fixed: Fixed = { review: start, count: 0, files: new Map(), journal: [], unfixable };
  const refused = new Set<string>();
  const rounds = new Map<string, number>();
  const isOpen = ({ identity, finding }: FindingRecord) =>
    !refused.has(finding.fingerprint) && (rounds.get(identity) ?? 0) < MAX_ROUNDS_FOR_ONE_FAULT;
  const countRound = (batch: readonly FindingRecord[]) => {
    for (const identity of new Set(batch.map((each) => each.identity)))
      rounds.set(identity, (rounds.get(identity) ?? 0) + 1);
  };

  for (let size = Number.POSITIVE_INFINITY; ; ) {
    const before = fixed.review;
    const batch = compatible(
      before.records.filter(
        (each) => each.splices.length && isWanted(each) && isOpen(each) && each.splices.every(isIntact),
      ),
    ).slice(0, size);
    if (!batch.length) return fixed;
    const files = new Map([...fixed.files, ...edit(before.revision.repository, batch)]);
    const after = await reviewOf(files);

    const lost = mayRemove ? undefined : lostObject(before.revision.world, after.revision.world);
    if (!lost && isImprovement(before, withoutUncovered(before, after), batch)) {
      countRound(batch);
      const journal = withBatch(fixed.journal, batch, before.revision, after.revision);
      fixed = { review: after, count: fixed.count + batch.length, files, journal, unfixable };
      continue;
    }
    const [edited] = batch.flatMap(({ splices }) => splices);
    if (lost && edited && batch.length === 1)
      unfixable.set(edited.file, `one of its fixes would remove ${lost}, so it takes --fix-unsafe`);
    // If none is to blame, halve the batch until one is left.
    const culprits = culpritsIn(batch, before, withoutUncovered(before, after));
    for (const { finding } of culprits) refused.add(finding.fingerprint);
    size = culprits.length ? Number.POSITIVE_INFINITY : Math.ceil(batch.length / 2);
  }
}

export function changesOf(project: Project, original: Repository, { files }: Fixed): FileChange[] {
  return [...files]
    .map(([file, bytes]) => ({ file: project.shownPath(file), before: original.text(file), after: decode(bytes) }))
    .sort((a, b) => compareText(a.file, b.file));
}

export const editsOf = (project: Project, { journal, review }: Fixed): AppliedEdit[] =>
  journal
    .toSorted((a, b) => compareText(a.file, b.file) || a.offset - b.offset)
    .map(({ rule, file, offset, ...rest }) => {
      const { line } = positionAt(review.revision.repository.text(file), offset);
      return { rule, file: project.shownPath(file), line, ...rest };
    });

export function writeFixes(project: Project, original: Repository, { files }: Fixed): void {
  const moved = [...files.keys()].find((file) => !project.checkout.tree.bytes(file).equals(original.tree.bytes(file)));
  if (moved) throw new UsageError(`${project.shownPath(moved)} changed during the run, so no fix was written`);
  for (const [file, bytes] of files)
    onUserFile(project.shownPath(file), () => writeAtomically(join(project.root, file), bytes));
}

/** Fixes that touch or overlap an earlier one wait for the next round. */
function compatible(candidates: readonly FindingRecord[]): FindingRecord[] {
  const chosen: FindingRecord[] = [];
  const taken = new Map<string, FindingRecord['splices']>();
  for (const candidate of candidates) {
    const widened = candidate.splices.map((splice) => ({ ...splice, start: splice.start - 1, end: splice.end + 1 }));
    if (widened.some((splice) => taken.get(splice.file)?.some((other) => overlap(splice, other)))) continue;
    chosen.push(candidate);
    for (const splice of widened) taken.set(splice.file, [...(taken.get(splice.file) ?? []), splice]);
  }
  return chosen;
}

/** The new bytes of each file. */
function edit(repository: Repository, batch: readonly FindingRecord[]): Map<string, Buffer> {
  const files = new Map<string, Buffer>();
  for (const [file, splices] of groupBy(
    batch.flatMap((each) => each.splices),
    ({ file }) => file,
  )) {
    const text = splice(repository.text(file), splices);
    files.set(file, encodeLike(text, repository.tree.bytes(file)));
  }
  return files;
}

/** A build stops at its first typo, so mending that uncovers the next. That is progress, and no fault that has moved. */
function withoutUncovered(before: Review, after: Review): Review {
  const stopped = new Set(
    before.revision.world.units().flatMap(({ failures, label }) => (failures.length ? label : [])),
  );
  const known = new Set(before.records.map(({ finding }) => finding.message));
  const isUncovered = ({ finding: { fix, message, units } }: FindingRecord) =>
    fix !== undefined && !known.has(message) && units.some((label) => stopped.has(label));
  return { ...after, records: after.records.filter((record) => !isUncovered(record)) };
}

/** Each finding is gone, none has moved to another unit that shares the line, and every build still works. */
function isImprovement(before: Review, after: Review, batch: readonly FindingRecord[]): boolean {
  const ofRule = ({ records }: Review, id: string) => records.filter(({ finding }) => finding.rule === id).length;
  const failures = ({ revision }: Review) => revision.world.units().filter((unit) => unit.failures.length).length;
  const isGone = ([first, ...rest]: [FindingRecord, ...FindingRecord[]]) =>
    countLike(after, first) < countLike(before, first) - rest.length;
  return (
    [...groupBy(batch, (each) => each.identity).values()].every(isGone) &&
    batch.every(({ finding }) => ofRule(after, finding.rule) < ofRule(before, finding.rule)) &&
    failures(after) <= failures(before) &&
    after.internalErrors.length <= before.internalErrors.length
  );
}

/** Of a batch that did not help, the only fix, or those whose findings are all still there. */
const culpritsIn = (batch: readonly FindingRecord[], before: Review, after: Review) =>
  batch.length === 1 ? batch : batch.filter((each) => countLike(after, each) >= countLike(before, each));

const countLike = ({ records }: Review, { identity }: FindingRecord): number =>
  records.filter((each) => each.identity === identity).length;
