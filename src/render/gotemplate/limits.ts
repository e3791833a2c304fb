/** A template may be a stranger's. These limits keep one run within about 5 s and 512 MB. */
import type { Span } from '../../base/span.ts';
import { isValidUtf8 } from './bytes.ts';
import { LimitError } from './errors.ts';
import { Bytes, GoMap, Slice, Struct, type Value } from './values.ts';

/** Of blocks and parentheses in one template. Each `else if` is a level. */
export const MAX_NESTING = 500;
/** Of templates that call templates, and of maps and lists within each other. */
export const MAX_DEPTH = 250;
/** Of the names, literals and signs in the actions of one template. */
export const MAX_TOKENS = 200_000;

const MAX_TEXT = 16 << 20;
const MAX_ITEMS = 1_000_000;
const MAX_STEPS = 3_000_000;
const CHARACTERS_PER_STEP = 40;
/** A step may keep about 150 bytes alive, since each value remembers those that it was made from. */
const STEPS_PER_RESULT = 0.5;
const STEPS_PER_MAP = 3;
const STEPS_PER_STRUCT = 6;

/** To be called before a text of this length is built. */
export function checkLength(length: number): void {
  if (length > MAX_TEXT) throw new LimitError('it makes a text that is longer than the limit of 16 MiB');
}

/** To be called before a list of this many items is built. */
export function checkCount(count: number): void {
  if (count > MAX_ITEMS) throw new LimitError('it makes a list that is longer than the limit of 1,000,000 items');
}

export const tooDeep = (): LimitError => new LimitError(`it nests deeper than the limit of ${MAX_DEPTH} levels`);

/** The work that a run has left. It counts steps and not time, so that a result is the same on every machine. */
export class Budget {
  spent = 0;
  readonly #limit: number;

  constructor(limit = MAX_STEPS) {
    this.#limit = limit;
  }

  get isSpent(): boolean {
    return this.spent > this.#limit;
  }

  spend(steps: number): void {
    this.spent += steps;
    if (this.isSpent) throw new LimitError('it takes more than the limit of 3,000,000 steps');
  }

  spendOnText({ length }: { readonly length: number }): void {
    checkLength(length);
    this.spend(length / CHARACTERS_PER_STEP);
  }

  /** Its length counts, since it may be a long text or hold long names. */
  spendOnNode({ start, end }: Span): void {
    this.spend(1 + (end - start) / (2 * CHARACTERS_PER_STEP));
  }

  /** Charges for sorting and reading them. */
  spendOnKeys({ entries }: GoMap): void {
    let length = 0;
    for (const key of entries.keys()) length += key.length;
    this.spend((entries.size * Math.log2(1 + entries.size / 32)) / 5 + length / CHARACTERS_PER_STEP);
  }

  /** Charges for any call, shallow or not, that gave this value. */
  spendOnCall(value: Value): void {
    const isMap = value instanceof GoMap;
    this.spend(isMap ? STEPS_PER_MAP : value instanceof Struct ? STEPS_PER_STRUCT : STEPS_PER_RESULT);
  }

  /** Charges for the top level of a value that a function has made. */
  spendOnResult(value: Value): void {
    if (typeof value === 'string') this.spendOnText(value);
    else if (value instanceof Slice) this.spend(value.items.length / 3);
  }

  /** Charges for all of a value. Shared parts count each time, since they can double a value's size at each step. */
  spendOnWhole(value: Value, depth = 0): void {
    // Most functions have to convert a text with stray bytes to bytes and back.
    if (typeof value === 'string') this.spend((value.length * (isValidUtf8(value) ? 1 : 8)) / CHARACTERS_PER_STEP);
    if (typeof value !== 'object' || value === null) return;
    if (depth > MAX_DEPTH) throw tooDeep();
    if (value instanceof Bytes) this.spend(value.buffer.length / CHARACTERS_PER_STEP);
    if (value instanceof GoMap) this.spendOnKeys(value);
    if (value instanceof Struct) this.spend(STEPS_PER_STRUCT);
    for (const part of partsOf(value)) {
      this.spend(1 / 4);
      this.spendOnWhole(part, depth + 1);
    }
  }
}

export function partsOf(value: Value | undefined): Iterable<Value> {
  if (value instanceof GoMap) return value.entries.values();
  if (value instanceof Slice) return value.items;
  return value instanceof Struct ? value.fields.values() : [];
}
