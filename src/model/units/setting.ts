import type { Field } from '../field.ts';

/** A setting after defaults. */
export interface Setting<T> {
  readonly value: T;
  /** Where it is written. Absent for a default. */
  readonly at?: Field | undefined;
}
