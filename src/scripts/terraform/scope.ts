import type { Field } from '../../model/field.ts';
import type { Origin } from '../../model/origin.ts';
import type { Budget } from './budget.ts';
import type { Expression } from './syntax.ts';

/** What an expression can ask of the module that holds it. */
export interface Surroundings {
  readonly budget: Budget;
  /** The value of a reference such as `var.name`, if it is known. */
  lookUp(reference: string, at: Origin): Field | undefined;
  /** Each takes a path as Terraform does, and gives `undefined` unless it leads into the repository. */
  resolve(path: string): string | undefined;
  text(path: string): Field | undefined;
  template(path: string): Expression | undefined;
  /** Notes that a value is sensitive, and gives an unknown in its place. */
  conceal(value: Field): Field;
}

export interface Scope {
  readonly module: Surroundings;
  /** `each`, `count`, the names of loops and the variables of a template. */
  readonly names: ReadonlyMap<string, Field>;
}

export const withNames = ({ module, names }: Scope, more: Iterable<readonly [string, Field]>): Scope => ({
  module,
  names: new Map([...names, ...more]),
});
