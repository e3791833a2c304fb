import type { Mapping } from '../../../model/field.ts';
import type { Draw, Functions } from '../function.ts';
import type { Budget } from '../limits.ts';
import type { Block, Body, Place } from '../syntax/tree.ts';
import type { Output, Result, Traced } from './traced.ts';

export interface Options {
  readonly functions: Functions;
  /** The named templates that may be called. */
  readonly templates?: { get(name: string): Body | undefined } | undefined;
  /** Go's option `missingkey`. Helm uses `zero`. */
  readonly missingKey?: 'invalid' | 'zero' | 'error' | undefined;
  /** Which of its two answers the clock and chance give. Without one, a function that asks them is declined. */
  readonly side?: Draw['side'] | undefined;
  /** What `lookup` finds, by `kind/name`. */
  readonly cluster?: Mapping | undefined;
  /**
   * What the data may hold besides known values.
   * `assumed`: an unknown word counts as the string that it is, and marks the text and numbers that are made from it.
   * `undecided`: nothing follows from one, so a block that tests it prints one unknown word. So does a declined call.
   */
  readonly unknowns?: 'assumed' | 'undecided' | undefined;
  /** A lower limit than the usual one, for a run whose failure is not reported. */
  readonly maxSteps?: number | undefined;
  /** Called with the value that each block tests, or ranges over. */
  readonly onBlock?: ((block: Block, value: Traced) => void) | undefined;
  /** Called with each key that an operand looks up. */
  readonly onKey?: ((key: string) => void) | undefined;
}

/** Something that did not stop a run with `undecided` unknowns, but that its caller may want to report. */
export interface Remark {
  readonly is: 'declined' | 'undecided';
  /** The action. */
  readonly place: Place;
  /** The function that was declined. */
  readonly subject?: string | undefined;
}

/** What all the templates of one run share. */
export interface RunState {
  readonly options: Options;
  readonly budget: Budget;
  readonly remarks: Remark[];
  /** The results that come from the clock, chance or the cluster, in order. */
  readonly marked: Result[];
  /** How often each call has drawn, in the template that was started last. */
  readonly draws: Map<Place, number>;
  /** To be called when a helper might now write something else for the same dot. */
  noteChange(): void;
  include(name: string, dot: Traced, place: Place): Output;
  expand(template: Traced, dot: Traced, place: Place): Output;
}
