import type { Excerpt } from './excerpt.ts';

const MAX_VALUE = 16_384;
const MAX_TOTAL = 1 << 20;

/**
 * Limits how much text the variables of one file may expand to. Past the limit a variable is unknown, so that variables
 * which double each other cannot exhaust memory.
 */
export class ExpansionBudget {
  #left = MAX_TOTAL;

  trySpend(...value: readonly Excerpt[]): boolean {
    const length = value.reduce((sum, { text }) => sum + text.length + 1, 0);
    if (length > Math.min(MAX_VALUE, this.#left)) return false;
    this.#left -= length;
    return true;
  }

  /** The value of a variable, at the place that refers to it. */
  substitute(reference: Excerpt, value: Excerpt | undefined): Excerpt {
    return value && this.trySpend(value) ? value.through(reference) : reference.unresolved();
  }
}
