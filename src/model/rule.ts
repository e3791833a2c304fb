import type { Field } from './field.ts';
import type { Level } from './level.ts';
import type { KubeObject } from './object.ts';
import type { Labelled, Origin } from './origin.ts';
import type { Unit, World } from './world.ts';

/**
 * Handlebars templates, filled from a report's `data`. Each is one clause with no full stop.
 * `{{list names}}` joins an array, and `{{duration seconds}}` prints `5m30s`.
 */
export interface Message {
  /** What is wrong. It stands alone, since it may be all that is shown. */
  readonly problem: string;
  /** What will happen, and under which deployer. */
  readonly effect?: string;
  /** What to write instead. */
  readonly fix?: string;
}

export type Edit =
  /** The field may be absent: missing mappings are made, and an index past the end appends. */
  | { readonly set: Field; readonly to: unknown }
  | { readonly remove: Field }
  /** Puts quotes round a plain scalar as it is written. */
  | { readonly quote: Field }
  /** New text for a span, a key, or part of a scalar. */
  | { readonly replace: Origin; readonly text: string }
  /** New text after a span or a scalar, which may be a template expression. */
  | { readonly after: Origin; readonly text: string };

export interface Fix {
  /** It has one right answer, and cannot delete or re-run anything. */
  readonly safe: boolean;
  readonly edits: readonly Edit[];
}

export type MessageData = Readonly<Record<string, string | number | boolean | readonly string[] | undefined>>;

export interface Report<MessageId extends string = string> {
  readonly message: MessageId;
  readonly data?: MessageData;
  /** The line to edit. */
  readonly at: Field | Origin;
  readonly unit?: Unit | undefined;
  readonly object?: KubeObject | undefined;
  /** What is at fault, if less than the object: one health check of several. */
  readonly subject?: Field | undefined;
  /** Where it differs from the rule's usual one. */
  readonly level?: Level | undefined;
  /** An entry whose `at` is `undefined` is left out. */
  readonly related?: readonly Labelled<Field | Origin | undefined>[] | undefined;
  /** Other units that cannot go on while this fault stands. */
  readonly blocks?: readonly Unit[] | undefined;
  readonly fix?: Fix | undefined;
}

export interface Rule<MessageId extends string = string, Loaded = unknown> {
  readonly id: string;
  readonly level: Level;
  /**
   * Rules whose findings are consequences of this one's; `argo/*` names a group. A report hides one of the same unit,
   * at its level or below, unless the two name different objects or different subjects.
   */
  readonly supersedes?: readonly string[];
  /** It judges a change, so it runs only when `world.base` is there. */
  readonly needsBase?: boolean;
  /** It also judges the Jobs that are read from a template's text when `helm` is missing. */
  readonly judgesSkeletons?: boolean;
  /** It judges what became of the other rules' reports. */
  readonly last?: boolean;
  readonly messages: Readonly<Record<MessageId, Message>>;
  /** Imports what is too heavy for every run, such as a CEL parser, if this world needs it. */
  load?(world: World): Promise<Loaded>;
  check(world: World, loaded: Loaded): Iterable<Report<NoInfer<MessageId>>>;
}

export const defineRule = <MessageId extends string, Loaded>(rule: Rule<MessageId, Loaded>): Rule<MessageId, Loaded> =>
  rule;
