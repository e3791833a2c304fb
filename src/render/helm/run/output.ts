import type { Repeat } from '../../../model/repeat.ts';
import { parseValues, YamlError } from '../../../yaml/parse.ts';

/** One document that Helm printed. */
export interface Document {
  /** The template that wrote it, as `chart/charts/sub/templates/job.yaml`. */
  readonly source: string;
  readonly value: unknown;
  /** Why it has no value. Helm's parser accepts a little more than YAML allows. */
  readonly fault?: string;
  readonly repeats?: readonly Repeat[];
}

export interface Printed {
  readonly source: string;
  readonly text: string;
}

/** What one run of Helm gave. */
export interface Output {
  /** Helm crashed or met a limit, which may not happen again, so this output is not kept. */
  readonly isMishap?: boolean;
  readonly id: string;
  readonly documents: readonly Document[];
  /** In place of `documents`, for a marked render. */
  readonly printed: readonly Printed[];
  /** Helm's message, if it failed. */
  readonly error?: string;
  readonly droppedHooks?: boolean;
}

export const splitOutput = (stdout: string): Printed[] =>
  stdout
    .split(/^---\n# Source: /m)
    .slice(1)
    .map((part) => ({ source: part.slice(0, part.indexOf('\n')), text: part.slice(part.indexOf('\n') + 1) }));

/** The value of a document, or why it has none. */
export function parseDocument(text: string): unknown {
  try {
    return parseValues(text, 'kubectl').find((value) => value !== null) ?? null;
  } catch (error) {
    if (error instanceof YamlError) return error;
    throw error;
  }
}
