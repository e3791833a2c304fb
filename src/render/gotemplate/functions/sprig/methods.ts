import { Declined } from '../../errors.ts';
import { type Functions, functionsOf, variadic } from '../../function.ts';
import type { GoFunction } from '../../values.ts';

/** The methods of a type. Go has the `declined` ones too, so to call one is no fault of the template. */
export function methodsOf(methods: Readonly<Record<string, GoFunction>>, declined: string): Functions {
  const declining = (name: string) =>
    variadic([], 'any', () => {
      throw new Declined(`the method ${name}`);
    });
  return functionsOf(Object.fromEntries(declined.split(/\s+/).map((name) => [name, declining(name)])), methods);
}
