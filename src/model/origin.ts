import type { Span } from '../base/span.ts';

export type Key = string | number;
export type Path = readonly Key[];

/**
 * Where something was written. Its line and column are worked out only if it is reported.
 * If the path does not exist in the document, its nearest ancestor that does is shown.
 */
export type Origin =
  | { readonly kind: 'yaml'; readonly file: string; readonly document: number; readonly path: Path }
  /** YAML inside a string, such as an inline patch. */
  | { readonly kind: 'embedded'; readonly host: Origin; readonly document: number; readonly path: Path }
  /** Some text inside a scalar or a span, such as a variable. `occurrence` counts from 0. */
  | { readonly kind: 'within'; readonly host: Origin; readonly text: string; readonly occurrence?: number }
  /** The key of a mapping's entry. The host alone would point at the entry's value. */
  | { readonly kind: 'key'; readonly host: Origin }
  | { readonly kind: 'template'; readonly render: Render; readonly document: number; readonly path: Path }
  /** Offsets into the file's decoded text: a shell word, a comment, a template call. */
  | TextOrigin;

export interface TextOrigin extends Span {
  readonly kind: 'text';
  readonly file: string;
  /** The value is worked out from this text, as in Terraform, so no fix may edit it. */
  readonly computed?: boolean;
  /** Where the key is written, if the value is an entry of a mapping. */
  readonly key?: TextOrigin | undefined;
}

export interface Labelled<Place = Origin> {
  readonly at: Place;
  readonly label: string;
}

/** One render of a chart. It can tell where each field of its output came from. */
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
  /** The layout given to `date`, if the call's result is formatted as one. */
  readonly format?: string;
  readonly origin: Origin;
  /** The values that the conditions around it read. */
  readonly selectedBy?: readonly Origin[];
}

export const startOf = (file: string): Origin => ({ kind: 'text', file, start: 0, end: 0 });

export function descend(origin: Origin, key: Key): Origin {
  // The commonest case is spelt out, since a spread costs many times as much.
  if (origin.kind === 'yaml')
    return { kind: 'yaml', file: origin.file, document: origin.document, path: [...origin.path, key] };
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
      return [origin.file, '@', origin.start, origin.end, ...(origin.key ? [originId(origin.key)] : [])].join('\0');
  }
}

export const isSamePlace = (a: Origin, b: Origin): boolean => originId(a) === originId(b);
