import { memoize } from '../../base/collections.ts';
import type { Field } from '../../model/field.ts';
import type { Origin } from '../../model/origin.ts';
import { MAX_DEPTH } from '../../yaml/parse.ts';

const MAX_STEPS = 1_000_000;
/** In characters, with ten for each member of a list or a mapping. */
export const MAX_SIZE = 4_000_000;
const CHARACTERS_PER_STEP = 50;

/** Evaluation cannot go on. Unlike an error in an expression, `try` does not catch it. */
export class Stopped extends Error {
  readonly at: Origin;

  constructor(cause: string, at: Origin) {
    super(cause);
    this.at = at;
  }
}

const sizeOf = (value: unknown): number =>
  typeof value === 'object' && value ? containerSize(value) : typeof value === 'string' ? value.length : 1;

const containerSize = memoize((container: object): number =>
  Object.entries(container).reduce((sum, [key, member]) => sum + 10 + key.length + sizeOf(member), 0),
);

/** Bounds the work on one root module. */
export class Budget {
  #steps = 0;
  #depth = 0;

  spend(steps: number, at: Origin): void {
    this.#steps += steps;
    if (this.#steps > MAX_STEPS) throw new Stopped('it takes more than the limit of 1,000,000 steps', at);
  }

  /** Charges for work that reads all of these values. */
  read(fields: readonly Field[], at: Origin): void {
    for (const { value } of fields) this.spend(sizeOf(value) / CHARACTERS_PER_STEP, at);
  }

  /** One step of evaluation, inside those that are under way. */
  step(at: Origin, compute: () => Field): Field {
    this.spend(1, at);
    if (this.#depth >= 2 * MAX_DEPTH)
      throw new Stopped(`it is nested deeper than the limit of ${2 * MAX_DEPTH} levels`, at);
    this.#depth++;
    try {
      const result = compute();
      if (sizeOf(result.value) > MAX_SIZE) throw new Stopped('a value is larger than the limit of 4 MB', at);
      return result;
    } finally {
      this.#depth--;
    }
  }
}
