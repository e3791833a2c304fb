import { cutAt } from '../../../base/text.ts';
import type { Origin, Path } from '../../../model/origin.ts';
import type { ErrorKind } from '../../gotemplate/errors.ts';
import type { ChartFile } from '../chart/file.ts';

/** Why a chart does not render. */
export interface ChartError {
  /** A `mishap` is this machine's, such as a program that was killed. */
  readonly kind: ErrorKind | 'yaml' | 'schema' | 'mishap' | 'other';
  readonly cause: string;
  readonly at: Origin;
  /** The template that was being rendered. The fault may be in a helper that it calls. */
  readonly file?: ChartFile | undefined;
  /** Helm's name for that template, if another had included it. */
  readonly included?: string | undefined;
  /** The name of that helper. */
  readonly helper?: string | undefined;
  /** The name of the template that is not defined. */
  readonly subject?: string | undefined;
  /** The value that caused it. */
  readonly value?: Path | undefined;
  /**
   * It comes from a value that is missing or empty.
   * `parent`: a key was looked up in it. `value`: a function, the schema or the YAML wanted it.
   */
  readonly lacks?: 'parent' | 'value' | undefined;
  /** A `lookup` ran before it, and might have found something in a cluster. */
  readonly followsLookup?: boolean;
  /** The chart as a whole is more work than the engine does, and no template has run away. */
  readonly isTooLarge?: boolean | undefined;
}

const MAX_CAUSE_LENGTH = 300;

/** On one line, and short enough for a message. */
export function asClause(text: string): string {
  const clause = text.replace(/\s+/g, ' ').trim().replace(/\.$/, '');
  return cutAt(clause, MAX_CAUSE_LENGTH);
}
