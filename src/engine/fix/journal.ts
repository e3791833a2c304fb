/** Keeps track of the edits of `--fix`, so that the report can say what changed. */

import { groupBy, memoize } from '../../base/collections.ts';
import { byPosition, type Span } from '../../base/span.ts';
import type { AppliedEdit } from '../../model/result.ts';
import type { FindingRecord } from '../findings/record.ts';
import { quoterOf } from '../secrets/quote.ts';
import { stars } from '../secrets/template-code.ts';
import { valueMaskOf } from '../secrets/values.ts';
import type { Revision } from '../session.ts';
import type { Splice } from './splices.ts';

/** An edit, at its offset in the file as it is now. */
export interface JournalEntry extends Omit<AppliedEdit, 'line'> {
  readonly offset: number;
}

const quoter = memoize(quoterOf);

/** The journal after one more batch of fixes has turned `before` into `after`. */
export function withBatch(
  journal: readonly JournalEntry[],
  batch: readonly FindingRecord[],
  before: Revision,
  after: Revision,
): JournalEntry[] {
  const byFile = groupBy(batch.flatMap(({ splices }) => splices).sort(byPosition), ({ file }) => file);
  const shifted = (file: string, offset: number) =>
    (byFile.get(file) ?? []).reduce(
      (sum, { start, end, text }) => (start < offset ? sum + text.length - (Math.min(end, offset) - start) : sum),
      offset,
    );
  const added = batch.flatMap(({ finding: { rule, fix }, splices }) =>
    splices.map((splice) => {
      const { file, start, text } = splice;
      const offset = shifted(file, start);
      const texts = textsOf(splice, { start: offset, end: offset + text.length }, before, after);
      // An entry that is added starts with the end of the line above it.
      return { rule, file, offset: offset + Math.max(text.search(/\S/), 0), safe: fix?.safe ?? false, ...texts };
    }),
  );
  return [...journal.map((entry) => ({ ...entry, offset: shifted(entry.file, entry.offset) })), ...added];
}

/** A fix may be what makes a value known as a secret, so if the new text is one, the old is masked too. */
function textsOf(splice: Splice, written: Span, before: Revision, after: Revision) {
  const removed = valueMaskOf(after.world)(quoter(before)(splice.file, splice));
  const added = quoter(after)(splice.file, written);
  return { removed: (added === splice.text ? removed : stars(removed)).trim(), added: added.trim() };
}
