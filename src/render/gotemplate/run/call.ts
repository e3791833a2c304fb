import { overlaps } from '../../../base/span.ts';
import type { Mapping } from '../../../model/field.ts';
import { isOpaque, unknownValue } from '../../../model/unknown.ts';
import { CallError, Declined, Demand, TemplateError } from '../errors.ts';
import type { Call, Draw } from '../function.ts';
import type { Operand, Place } from '../syntax/tree.ts';
import { type GoFunction, GoMap, type Value } from '../values.ts';
import { ArgumentError, argumentsFor } from './arguments.ts';
import type { RunState } from './state.ts';
import { entryOf, isTraced, noteWrite, type Output, type Result, type Traced } from './traced.ts';
import { asText, unknownResult, wordLostBy } from './unknowns.ts';

/** The two times that the clock can give. They differ in every part, and each part prints at its greatest width. */
export const TIMES = [1_921_573_230, 1_956_152_873] as const;

/** The functions that change an argument in place. */
const MUTATING = new Set(['set', 'unset', 'merge', 'mergeOverwrite', 'mustMerge', 'mustMergeOverwrite', 'sortAlpha']);

/** The functions whose result is the same in whichever order their last argument has its items. */
const BLIND_TO_ORDER = new Set(['sortAlpha', 'has', 'mustHas', 'len']);

/** One call of a function or method. */
export class FunctionCall implements Call {
  readonly traced: readonly Traced[];
  readonly #run: RunState;
  readonly #name: string;
  readonly #operand: Operand;
  readonly #action: Place;
  #mark: Result['mark'];

  constructor(run: RunState, name: string, args: readonly Traced[], operand: Operand, action: Place) {
    this.#run = run;
    this.#name = name;
    this.traced = run.options.unknowns === 'assumed' ? asText(name, args) : args;
    this.#operand = operand;
    this.#action = action;
  }

  /** `written` are the arguments that stand in the command itself. Throws a `TemplateError` or a `LimitError`. */
  make(declared: GoFunction, written: readonly Operand[]): Traced {
    const { budget, options } = this.#run;
    if (!declared.isShallow) for (const { value } of this.traced) budget.spendOnWhole(value ?? null);
    if (MUTATING.has(this.#name)) this.#run.noteChange();
    const word = options.unknowns === 'undecided' && unknownResult(this.#name, declared.isShallow, this.traced);
    if (word) return this.#result(word);
    try {
      const args = argumentsFor(declared, this.traced, written, this);
      const value = declared.run(...(args as never[])) as Value | Traced;
      if (isTraced(value)) return value;
      budget.spendOnCall(value);
      if (!declared.isShallow) budget.spendOnResult(value);
      if (BLIND_TO_ORDER.has(this.#name)) this.#forgetOrder();
      if (this.#name === 'set') this.#noteWrite(value);
      const lost =
        options.unknowns === 'assumed' && !declared.isShallow ? wordLostBy(this.#name, this.traced, value) : undefined;
      return lost && typeof value === 'string' ? this.#result(lost) : this.#result(value, lost);
    } catch (error) {
      return this.#recover(error);
    }
  }

  now(): number {
    return TIMES[this.#side('clock')];
  }

  draw(): Draw {
    const place = this.#operand;
    const count = this.#run.draws.get(place) ?? 0;
    this.#run.draws.set(place, count + 1);
    return { side: this.#side('chance'), number: place.source.text.length + place.start + count };
  }

  cluster(): Mapping {
    this.#mark = 'cluster';
    return this.#run.options.cluster ?? {};
  }

  spend(steps: number): void {
    this.#run.budget.spend(steps);
  }

  include(name: string, dot: Traced): Output {
    return this.#run.include(name, dot, this.#action);
  }

  expand(text: Traced, dot: Traced): Output {
    return this.#run.expand(text, dot, this.#action);
  }

  #side(mark: NonNullable<Result['mark']>): Draw['side'] {
    const { side } = this.#run.options;
    if (side === undefined) throw new Declined(`the function ${this.#name}`);
    this.#mark ??= mark;
    return side;
  }

  #result(value: Value, unknown?: string): Result {
    const result: Result = {
      is: 'result',
      value: value ?? undefined,
      name: this.#name,
      place: this.#operand,
      args: this.traced,
      mark: this.#mark,
      unknown,
    };
    if (result.mark) this.#run.marked.push(result);
    return result;
  }

  /** In `keys $map | sortAlpha`, nothing sees the order that chance gave, so it is no reason to render again. */
  #forgetOrder(): void {
    const { marked } = this.#run;
    const last = marked.at(-1);
    if (last?.name !== 'keys' || last !== this.traced.at(-1)) return;
    if (last.place.source === this.#action.source && overlaps(last.place, this.#action)) marked.pop();
  }

  #noteWrite(map: Value): void {
    const [, key, value] = this.traced;
    if (map instanceof GoMap && typeof key?.value === 'string' && value) noteWrite(map, key.value, value);
  }

  /** The arguments, missing ones first. For `index`, the entry that it could not look into comes before them. */
  #suspects(): Traced[] {
    const isMissing = ({ value }: Traced) => value === undefined || value === null;
    const [container, ...keys] = this.traced;
    let of = this.#name === 'index' ? container : undefined;
    for (const { value: key } of keys) {
      if (!(of?.value instanceof GoMap) || typeof key !== 'string') break;
      of = entryOf(of, key, of.value.entries.get(key), this.#operand);
    }
    return [...(of ? [of] : []), ...this.traced.toSorted((a, b) => Number(isMissing(b)) - Number(isMissing(a)))];
  }

  /** Gives an unknown result if one may stand in, and otherwise throws. */
  #recover(error: unknown): Result {
    const { options, remarks } = this.#run;
    const [name, place] = [this.#name, this.#action];
    if (error instanceof Declined) {
      if (options.unknowns !== 'undecided') throw new TemplateError('declined', error.message, place);
      remarks.push({ is: 'declined', place, subject: name });
      return this.#result(unknownValue(`{{${name} …}}`));
    }
    if (error instanceof Demand)
      throw new TemplateError('demand', error.message, place, { causes: this.traced.slice(1) });
    if (!(error instanceof ArgumentError || error instanceof CallError)) throw error;
    // An unknown value may well be of the right type.
    const opaque = options.unknowns === 'undecided' && this.traced.map(({ value }) => value).find(isOpaque);
    if (opaque) return this.#result(opaque);
    const causes = error instanceof ArgumentError ? (error.argument ? [error.argument] : []) : this.#suspects();
    const message = error instanceof ArgumentError ? `${name} ${error.message}` : `${name} fails: ${error.message}`;
    throw new TemplateError('execution', message, place, { causes });
  }
}
