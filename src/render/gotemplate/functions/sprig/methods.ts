import { declining, type Functions, functionsOf } from '../../function.ts';
import type { GoFunction } from '../../values.ts';

/** The methods of a type. Go has the `declined` ones too, so to call one is no fault of the template. */
export function methodsOf(methods: Readonly<Record<string, GoFunction>>, declined: string): Functions {
  return functionsOf(
    Object.fromEntries(declined.split(/\s+/).map((name) => [name, declining(`the method ${name}`)])),
    methods,
  );
}
