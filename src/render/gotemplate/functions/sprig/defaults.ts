/** What Sprig calls empty is just what `if` takes for false. */
import { Demand } from '../../errors.ts';
import { fn, shallow, variadic } from '../../function.ts';
import { type GoFunction, isTrue } from '../../values.ts';

export const DEFAULTS: Readonly<Record<string, GoFunction>> = {
  default: shallow(variadic(['any'], 'any', (fallback, [given = null]) => (isTrue(given) ? given : fallback))),
  empty: shallow(fn(['any'], (value) => !isTrue(value))),
  coalesce: shallow(variadic([], 'any', (values) => values.find(isTrue) ?? null)),
  all: shallow(variadic([], 'any', (values) => values.every(isTrue))),
  any: shallow(variadic([], 'any', (values) => values.some(isTrue))),
  ternary: shallow(fn(['any', 'any', 'bool'], (ifTrue, ifFalse, condition) => (condition ? ifTrue : ifFalse))),
  fail: fn(['string'], (message) => {
    throw new Demand(message);
  }),
};
