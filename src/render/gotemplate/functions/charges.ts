/** Charges for work that the evaluator does not see. */
import type { Call } from '../function.ts';
import { Budget } from '../limits.ts';
import type { GoFunction, GoMap, Value } from '../values.ts';

function charging(declared: GoFunction, charactersPerStep: number): GoFunction {
  const run = (...args: never[]) => {
    const call = args[args.length - 1] as unknown as Call;
    let length = 0;
    for (const { value } of call.traced) if (typeof value === 'string') length += value.length;
    call.spend(length / charactersPerStep);
    return declared.run(...args);
  };
  return { ...declared, run };
}

/** For a function that takes its texts apart character by character. */
export const slow = (declared: GoFunction): GoFunction => charging(declared, 1);

/** A shallow function that compares its texts or looks them up, which takes a while for long ones. */
export const comparing = (declared: GoFunction): GoFunction => ({ ...charging(declared, 500), isShallow: true });

/** For a shallow function that walks into one argument after all. */
export function spendOnWhole(value: Value, call: Call): void {
  const budget = new Budget();
  budget.spendOnWhole(value);
  call.spend(budget.spent);
}

/** For a shallow function that sorts and lists the entries of a map. */
export function spendOnKeys(map: GoMap, call: Call): void {
  const budget = new Budget();
  budget.spendOnKeys(map);
  call.spend(budget.spent + map.entries.size / 2);
}

/** For a copy of this many items or entries. */
export const spendOnItems = (count: number, call: Call): void => call.spend(count / 4);
