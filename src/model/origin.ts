import type { Span } from '../base/span.ts';

export type Key = string | number;
export type Path = readonly Key[];

/**
 * Where something was written. It becomes a line only if it is reported.
 * A path that does not exist there stands for its nearest ancestor that does.
 */
export type Origin =
  | { readonly kind: 'yaml'; readonly file: string; readonly document: number; readonly path: Path }
  /** YAML inside a string, such as an inline patch. */
  | { readonly kind: 'embedded'; readonly host: Origin; readonly document: number; readonly path: Path }
  /** Some text inside a scalar or a span, such as a variable. `occurrence` counts from 0. */
  | { readonly kind: 'within'; readonly host: Origin; readonly text: string; readonly occurrence?: number }
  /** The key of a mapping's entry, where its value would be shown otherwise. */
  | { readonly kind: 'key'; readonly host: Origin }
  | { readonly kind: 'template'; readonly render: Render; readonly document: number; readonly path: Path }
  /** Offsets into the file's decoded text: a shell word, a comment, a template call. */
  | TextOrigin;

interface TextOrigin extends Span {
  readonly kind: 'text';
  readonly file: string;
}

export interface Labelled<Place = Origin> {
  readonly at: Place;
  readonly label: string;
}

/** One render of a chart, which answers for the fields that it produced. */
export interface Render {
  /** Equal for renders with equal inputs. */
  readonly id: string;
  /** The template file that wrote a document. */
  fileOf(document: number): string;
  derivation(document: number, path: Path): Derivation | undefined;
  /** Finds the template line, and the values that feed it. It may render again, so only reported fields are traced. */
  trace(document: number, path: Path): Promise<{ at: Origin; related: readonly Labelled[] }>;
}

/** What a rendered field depends on, besides the chart and its values. */
export interface Derivation {
  readonly unstable?: {
    readonly source: 'clock' | 'chance';
    /** An upgrade finds the installed value with `lookup` and keeps it. */
    readonly guarded: boolean;
    readonly calls: readonly Call[];
  };
  readonly revision?: boolean;
  readonly version?: boolean;
}

/** A call of a template function. */
export interface Call {
  readonly name: string;
  /** The layout of the date that it feeds. */
  readonly format?: string;
  readonly origin: Origin;
  /** The values that the conditions around it read. */
  readonly selectedBy?: readonly Origin[];
  /** In a static trace, a condition may keep it from the field. */
  readonly conditional?: boolean;
}

export const startOf = (file: string): Origin => ({ kind: 'text', file, start: 0, end: 0 });

export function descend(origin: Origin, key: Key): Origin {
  return 'path' in origin ? { ...origin, path: [...origin.path, key] } : origin;
}

/** Where the outermost scalar or entry that holds `origin` is written. */
export const rootOf = (origin: Origin): Origin => ('host' in origin ? rootOf(origin.host) : origin);

export function fileOf(origin: Origin): string {
  if ('host' in origin) return fileOf(origin.host);
  return origin.kind === 'template' ? origin.render.fileOf(origin.document) : origin.file;
}

/** Equal for origins that name the same place. */
export function originId(origin: Origin): string {
  switch (origin.kind) {
    case 'yaml':
      return [origin.file, origin.document, ...origin.path].join('\0');
    case 'embedded':
      return [originId(origin.host), '>', origin.document, ...origin.path].join('\0');
    case 'within':
      return [originId(origin.host), '~', origin.text, origin.occurrence ?? 0].join('\0');
    case 'key':
      return originId(origin.host);
    case 'template':
      return [origin.render.id, origin.document, ...origin.path].join('\0');
    case 'text':
      return [origin.file, '@', origin.start, origin.end].join('\0');
  }
}
