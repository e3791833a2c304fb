import type { GroupKind } from './object.ts';

/** A schema from `--schemas`, as its file has it. */
export interface GivenSchema {
  /** For messages. */
  readonly file: string;
  readonly written: object;
  /** Otherwise it is the OpenAPI schema of a CRD. */
  readonly isJsonSchema: boolean;
}

export type VersionedKind = GroupKind & { readonly version: string };

export type FindGivenSchema = (kind: VersionedKind) => GivenSchema | undefined;
