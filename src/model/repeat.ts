import type { Origin, Path } from './origin.ts';

/** A key that one mapping holds more than once. */
export interface Repeat {
  /** From the top of the document to the key. */
  readonly path: Path;
  /** An earlier value holds something that the last one lacks, and that is lost. */
  readonly loses: boolean;
}

export interface PlacedRepeat extends Repeat {
  /** The last one, which counts. */
  readonly at: Origin;
  readonly earlier?: Origin;
}
