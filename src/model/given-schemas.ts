import type { GroupKind } from './object.ts';

/** A schema from `--schemas`, as its file has it. */
export interface GivenSchema {
  /** For messages. */
  readonly file: string;
  readonly written: object;
  /** Otherwise it is the OpenAPI schema of a CRD. */
  readonly isJsonSchema: boolean;
}

export type FindGivenSchema = (kind: GroupKind & { readonly version: string }) => GivenSchema | undefined;
