import type { Span } from '../../base/span.ts';

export type Operand =
  | { readonly is: 'literal'; readonly value: unknown }
  /** Dot is the variable `.`. */
  | { readonly is: 'variable'; readonly name: string; readonly keys: readonly string[] }
  | { readonly is: 'function'; readonly name: string; readonly keys: readonly string[] }
  | { readonly is: 'group'; readonly pipeline: Pipeline; readonly keys: readonly string[] };

export type Command = readonly [Operand, ...Operand[]];

export interface Pipeline {
  /** The whole action, with its braces. */
  readonly span: Span;
  readonly variables: readonly string[];
  /** `=` and not `:=`. */
  readonly assigns: boolean;
  readonly commands: readonly Command[];
}

export interface Block {
  readonly is: 'if' | 'with' | 'range';
  readonly pipeline: Pipeline;
  readonly body: readonly Node[];
  readonly otherwise: readonly Node[];
}

export type Node =
  | { readonly is: 'text'; readonly text: string; readonly span: Span }
  | { readonly is: 'print'; readonly pipeline: Pipeline }
  | Block
  | { readonly is: 'break' | 'continue' }
  /** `define`, `block` and `template`, which are parsed but not run. */
  | { readonly is: 'unsupported'; readonly name: string; readonly span: Span };

/** Why a template gives no text. A `limit` is ours alone; Go fails too for the other kinds. */
export class TemplateError extends Error {
  readonly kind: 'syntax' | 'function' | 'execution' | 'limit';
  readonly span: Span;
  /** The function that is not defined, or the dotted key that is missing. */
  readonly subject: string | undefined;

  constructor(kind: TemplateError['kind'], message: string, span: Span, subject?: string) {
    super(message);
    this.kind = kind;
    this.span = span;
    this.subject = subject;
  }
}
