/** Each value of a run knows how it came about. Following that back gives the provenance of any part of the output. */
import type { Key } from '../../../model/origin.ts';
import type { Constant, Operand, Place } from '../syntax/tree.ts';
import { GoMap, type Value } from '../values.ts';

/**
 * `value` is `undefined` for Go's invalid value, which prints as `<no value>` and passes for any map or list. A nil that
 * was just looked up is `null`: it passes for neither, and no key can be looked up in it.
 */
export type Traced = Given | Constant | Entry | Result | Output;

/** The data that a template is run on, or a value that is not known. */
export interface Given {
  readonly is: 'given';
  readonly value: Value | undefined;
}

/** A key was looked up, or `range` came to an item. */
export interface Entry {
  readonly is: 'entry';
  readonly value: Value | undefined;
  readonly of: Traced;
  readonly key: Key;
  /** The operand that asks for it, or the `range`. */
  readonly place: Operand | Place;
  /** What `set` had put there. */
  readonly written: Traced | undefined;
}

/** What a function or method returned. */
export interface Result {
  readonly is: 'result';
  readonly value: Value | undefined;
  readonly name: string;
  readonly place: Operand;
  /** A method's receiver comes first, and a piped value last. For `and` and `or`, only those that were evaluated. */
  readonly args: readonly Traced[];
  readonly mark: 'clock' | 'chance' | 'cluster' | undefined;
  /** It is a number that was worked out from this unknown word, and prints as the word. */
  readonly unknown: string | undefined;
}

/** What a template wrote. */
export interface Output {
  readonly is: 'output';
  readonly value: string;
  readonly pieces: readonly Piece[];
  /** The text that `tpl` ran. */
  readonly template: Traced | undefined;
}

export interface Piece {
  readonly text: string;
  /** The text or the action that wrote it. */
  readonly place: Place;
  /** What an action printed. Plain text has none. */
  readonly printed?: Traced;
}

export const given = (value: Value | undefined): Given => ({ is: 'given', value });

/** A nil as Go hands it on, which is as no value at all. */
export function withoutNil(traced: Traced): Traced {
  if (traced.value !== null) return traced;
  if (traced.is !== 'entry') return { ...traced, value: undefined } as Traced;
  // Half of all conditions come here, and a spread would give V8 one more shape to tell apart.
  const { of, key, place, written } = traced;
  return { is: 'entry', value: undefined, of, key, place, written };
}

export const withText = ({ pieces, template }: Output, value: string): Output => ({
  is: 'output',
  value,
  pieces,
  template,
});

export const isTraced = (result: Value | Traced): result is Traced =>
  typeof result === 'object' && result !== null && 'is' in result;

/** Notes what `set` has put under a key, for all the views of the map. */
export function noteWrite({ original }: GoMap, key: string, value: Traced): void {
  original.notes ??= new Map();
  original.notes.set(key, value);
}

export function entryOf(of: Traced, key: Key, value: Value | undefined, place: Entry['place']): Entry {
  const noted =
    of.value instanceof GoMap ? (of.value.original.notes?.get(String(key)) as Traced | undefined) : undefined;
  // `unset` or a merge may have changed the entry since.
  return {
    is: 'entry',
    value,
    of,
    key,
    place,
    written: (noted?.value ?? null) === (value ?? null) ? noted : undefined,
  };
}
