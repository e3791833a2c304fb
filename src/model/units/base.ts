import type { Field } from '../field.ts';

/** How a deployer handles one object. */
export interface Treatment {
  readonly role: 'tracked' | 'hook' | 'create-only' | 'skipped';
  /** It is deleted and made anew when it cannot be updated. */
  readonly recreated: boolean;
}

/** A setting after defaults. */
export interface Setting<T> {
  readonly value: T;
  /** Where it is written. Absent for a default. */
  readonly at?: Field | undefined;
}
