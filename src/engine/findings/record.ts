import type { Finding } from '../../model/result.ts';
import type { Splice } from '../fix/splices.ts';
import type { SharedCause } from './cause.ts';

/** A finding, with what `--fix`, the baseline and folding need to know about it and the output does not show. */
export interface FindingRecord {
  readonly finding: Finding;
  /** Findings with the same rule, file, object and path share it. A counter makes their fingerprints differ. */
  readonly identity: string;
  /** The object as it is written in the source. */
  readonly writtenObject: string;
  readonly splices: readonly Splice[];
  readonly cause: SharedCause;
  readonly needsBase: boolean;
}
