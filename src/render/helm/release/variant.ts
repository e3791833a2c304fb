import type { Field, Mapping } from '../../../model/field.ts';
import type { ChartFile } from '../chart/file.ts';

/** How one render differs from a plain install. */
export interface Variant {
  /** The clock and chance give their other answers. */
  readonly isFlipped?: boolean | undefined;
  /** An upgrade to this revision. `lookup` finds the objects that are `installed`, by kind and name. */
  readonly upgrade?: { readonly revision: number; readonly installed: Mapping } | undefined;
  readonly nextVersion?: boolean;
  readonly releaseName?: string;
  /** The other templates need not run. */
  readonly only?: ReadonlySet<string>;
  /** These replace the request's values. */
  readonly values?: Field;
  /** What helpers print that are missing or cannot run. */
  readonly stubs?: ReadonlyMap<string, string>;
  /** Templates that write nothing. Their helpers stay. */
  readonly dropped?: readonly ChartFile[];
}
