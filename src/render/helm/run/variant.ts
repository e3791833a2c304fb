import type { Field } from '../../../model/field.ts';
import type { ChartFile } from '../chart/file.ts';

/** How one render differs from a plain install with every call pinned. */
export interface Variant {
  /** The calls that give their other answer. */
  readonly flipped?: readonly number[];
  /** An upgrade to this revision. `lookup` finds the objects that are `installed`, by kind and name. */
  readonly upgrade?: { readonly revision: number; readonly installed: Readonly<Record<string, unknown>> };
  /** `lookup` stops the render, and names itself. */
  readonly lookupFails?: boolean;
  readonly nextVersion?: boolean;
  /** The hook annotation is renamed in the copy, since Helm drops an object whose hook it does not know. */
  readonly unhooked?: boolean;
  /** Each key gets a YAML anchor that tells which template line wrote it. */
  readonly marked?: boolean;
  /** Output that is not YAML is printed all the same. */
  readonly debug?: boolean;
  readonly releaseName?: string;
  /** These replace the request's values. */
  readonly values?: Field;
  readonly withoutSchemas?: boolean;
  /** The bodies of helpers that are missing or cannot run. */
  readonly stubs?: ReadonlyMap<string, string>;
  /** Templates that write nothing. Their helpers stay. */
  readonly dropped?: readonly ChartFile[];
}
