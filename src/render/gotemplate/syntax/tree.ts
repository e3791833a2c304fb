import type { Span } from '../../../base/span.ts';
import type { Value } from '../values.ts';

/** A text that is parsed as a template. */
export interface Source {
  readonly text: string;
  /** For a text that `tpl` runs: the action that first did. */
  readonly caller?: Place;
}

export interface Place extends Span {
  readonly source: Source;
}

export interface Constant extends Place {
  readonly is: 'constant';
  /** `undefined` for an integer that no `int` can hold. */
  readonly value: Value | undefined;
  /** A number is untyped, so `1.0` may be given where an integer is wanted, and `1` for a float. */
  readonly integer?: bigint | undefined;
  readonly float?: number | undefined;
}

/** Each may be followed by `keys`, as in `$a.b.c`. */
export type Operand =
  | Constant
  /** Dot is the variable `.`. */
  | (Place & { readonly is: 'variable'; readonly name: string; readonly keys: readonly string[] })
  | (Place & { readonly is: 'function'; readonly name: string; readonly keys: readonly string[] })
  | (Place & { readonly is: 'group'; readonly pipeline: Pipeline; readonly keys: readonly string[] });

export interface Command {
  readonly head: Operand;
  readonly args: readonly Operand[];
}

export interface Pipeline {
  /** The whole action, with its braces. */
  readonly place: Place;
  readonly variables: readonly string[];
  /** `=` and not `:=`. */
  readonly assigns: boolean;
  readonly commands: readonly Command[];
}

/** Without the white space that a trim mark removes. */
interface Text {
  readonly is: 'text';
  readonly place: Place;
  readonly text: string;
}

/** It prints its value, unless it sets a variable. */
export interface Action {
  readonly is: 'action';
  readonly place: Place;
  readonly pipeline: Pipeline;
}

export interface Block {
  readonly is: 'if' | 'with' | 'range';
  /** The action that opens it. */
  readonly place: Place;
  readonly pipeline: Pipeline;
  readonly body: readonly Node[];
  /** For `else if`, it holds one block. */
  readonly otherwise: readonly Node[];
}

/** `template`, or the call that a `block` makes. */
export interface Invocation {
  readonly is: 'template';
  readonly place: Place;
  readonly name: string;
  readonly pipeline: Pipeline | undefined;
}

export type Node = Text | Action | Block | Invocation | { readonly is: 'break' | 'continue'; readonly place: Place };

export type Body = readonly Node[];

export interface Template {
  readonly body: Body;
  readonly defines: ReadonlyMap<string, Body>;
  /** How many names, literals and signs its actions hold. */
  readonly tokens: number;
}

/** Follows Go's `IsEmptyTree`. A blank definition does not replace another. */
export const isBlank = (body: Body): boolean =>
  body.every((node) => node.is === 'text' && !/\P{White_Space}/u.test(node.text));

/** Each node of a body, and of the blocks in it. */
export function* nodesIn(body: Body): Generator<Node> {
  const pending = body.toReversed();
  for (let node = pending.pop(); node; node = pending.pop()) {
    yield node;
    if ('body' in node) for (const inner of [...node.body, ...node.otherwise].reverse()) pending.push(inner);
  }
}
