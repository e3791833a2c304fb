import type { Excerpt } from './excerpt.ts';

const MAX_VALUE = 16_384;
const MAX_TOTAL = 1 << 20;

/** How much text the variables of one file may bring in. Past it they are unknown, so a small file stays small. */
export class Allowance {
  #left = MAX_TOTAL;

  admits(...value: readonly Excerpt[]): boolean {
    const length = value.reduce((sum, { text }) => sum + text.length + 1, 0);
    if (length > Math.min(MAX_VALUE, this.#left)) return false;
    this.#left -= length;
    return true;
  }

  /** The value of a variable, at the place that refers to it. */
  substitute(reference: Excerpt, value: Excerpt | undefined): Excerpt {
    return value && this.admits(value) ? value.through(reference) : reference.unresolved();
  }
}
