import { type Field, originOf } from '../../model/field.ts';
import type { Origin } from '../../model/origin.ts';

/** Something that the in-process build does not implement. A guess would be a false finding. */
export class Declined extends Error {
  readonly at: Origin;

  /** `feature` is a noun phrase: "the field vars". */
  constructor(feature: string, at: Field | Origin) {
    super(feature);
    this.at = originOf(at);
  }
}
