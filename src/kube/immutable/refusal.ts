import type { KubeObject } from '../../model/object.ts';
import { type Difference, differencesAt } from '../differences.ts';

/** An update that the API server refuses. */
export interface Refusal {
  /** The field that cannot change, such as `spec.template`. */
  readonly field: string;
  readonly differences: readonly Difference[];
  /** A claim asks for more storage than its class can add. */
  readonly growth?: boolean;
}

export interface Update {
  readonly before: KubeObject;
  readonly after: KubeObject;
  /** For a claim: its class is known not to allow expansion. */
  readonly fixedSize: boolean;
}

export type Check = (update: Update) => Refusal[];

export const refusal = (field: string, differences: readonly Difference[]): Refusal[] =>
  differences.length ? [{ field, differences }] : [];

export const changeOf = ({ before, after }: Update, field: string): Difference[] =>
  differencesAt(before, after, ...field.split('.'));

export const frozen =
  (...fields: string[]): Check =>
  (update) =>
    fields.flatMap((field) => refusal(field, changeOf(update, field)));

export const inSpec = (keys: readonly string[]): string[] => keys.map((key) => `spec.${key}`);

/**
 * For a field that cannot change, but may be written for the first time, since its live value is then unknown or not
 * yet set.
 */
export const frozenOnceSet =
  (field: string): Check =>
  (update) =>
    update.before.at(...field.split('.')).present
      ? refusal(
          field,
          changeOf(update, field).filter(({ path, before }) => before.present || path.length > 2),
        )
      : [];
