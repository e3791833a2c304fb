import type { Traced } from './run/traced.ts';
import type { Place } from './syntax/tree.ts';

/** A function returns an error, or panics. The message is a clause in plain words, and quotes no value. */
export class CallError extends Error {}

/** The chart's own `required` or `fail`. The message is its author's. */
export class Demand extends CallError {}

/** Go may well accept this, but the engine does not implement it. The message names it: "the verb %p". */
export class Declined extends Error {}

/** One of our own limits is met. The message is a clause that names it. */
export class LimitError extends Error {}

export type ErrorKind =
  | 'syntax'
  | 'undefined-function'
  | 'undefined-template'
  | 'execution'
  | 'demand'
  /** Only these two are ours alone: Go fails too for each other kind. */
  | 'limit'
  | 'declined';

/** A call of `include`, `template` or `tpl`. */
export interface Frame {
  /** The template that is called by name. */
  readonly name: string | undefined;
  /** The text that `tpl` runs. */
  readonly template: Traced | undefined;
  readonly place: Place;
}

/** Why a template gives no text. */
export class TemplateError extends Error {
  readonly kind: ErrorKind;
  /** The action. */
  readonly place: Place;
  /** The name of the function or template that is not defined. */
  readonly subject: string | undefined;
  /** The values that the failing step was given, the likeliest cause first. */
  readonly causes: readonly Traced[];
  /** The calls that led to `place`, innermost first. */
  readonly frames: Frame[] = [];

  constructor(kind: ErrorKind, message: string, place: Place, about: { subject?: string; causes?: Traced[] } = {}) {
    super(message);
    this.kind = kind;
    this.place = place;
    this.subject = about.subject;
    this.causes = about.causes ?? [];
  }
}
