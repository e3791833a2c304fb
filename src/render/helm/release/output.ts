import type { Span } from '../../../base/span.ts';
import type { ChartCall } from '../../../model/chart.ts';
import type { Path } from '../../../model/origin.ts';
import type { Repeat } from '../../../model/repeat.ts';
import type { Output as Printed } from '../../gotemplate/run/traced.ts';

/** One document that a chart wrote. */
export interface Document {
  /** The template that wrote it, as `chart/charts/sub/templates/job.yaml`. */
  readonly source: string;
  /** Within what that template wrote. */
  readonly span: Span;
  readonly value: unknown;
  readonly repeats: readonly Repeat[];
  /** Why it has no value. The parser of the `helm` program accepts a little more than ours. */
  readonly fault?: string;
}

export interface UnstableCall extends ChartCall {
  readonly source: 'clock' | 'chance';
}

/** What one render gave. What `NOTES.txt` does is left out. */
export interface Output {
  /** In the order in which Helm prints them. */
  readonly documents: readonly Document[];
  /** What each template wrote, with its provenance. The `helm` program gives none. */
  readonly printed?: readonly Printed[];
  /** It reads the revision, or whether this is an install. */
  readonly readsState: boolean;
  /** The first `lookup`. */
  readonly lookup: ChartCall | undefined;
  /** The Secrets that each template looks up. Only the engine can tell. */
  readonly secretsLookedUp?: readonly { readonly source: string; readonly name: unknown }[];
  /** The calls of the clock or chance that reach a field. It is absent if there are none at all. */
  readonly callsBehind: ((document: Document, path: Path) => UnstableCall[]) | undefined;
}
