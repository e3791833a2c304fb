import type { Span } from '../../../base/span.ts';

/** One YAML document in what a template wrote. Its span is within that text. */
export interface Manifest extends Span {
  readonly value: unknown;
}

/** Why Helm refuses what a template wrote. */
export interface ManifestFault {
  /** A clause in plain words, which quotes no value. */
  readonly cause: string;
  readonly offset: number;
}

export function manifestsIn(_text: string, _helm: 3 | 4): Manifest[] | ManifestFault {
  return [];
}
