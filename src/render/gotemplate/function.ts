/** How a template function is declared. The evaluator checks and converts its arguments, as Go does by reflection. */
import type { Mapping } from '../../model/field.ts';
import { Declined } from './errors.ts';
import type { Output, Traced } from './run/traced.ts';
import type { GoFunction, GoMap, IntegerType, Parameter, Struct, Value } from './values.ts';

/** What a function gets for a parameter of each Go type. */
interface Arguments {
  any: Value;
  string: string;
  bool: boolean;
  int: number;
  int64: bigint;
  uint32: number;
  float64: number;
  /** It may be nil. */
  dict: GoMap;
  list: readonly Value[];
}

type Argument<P> = P extends keyof Arguments ? Arguments[P] : P extends IntegerType ? bigint : Struct;
type ArgumentsOf<P extends readonly Parameter[]> = { -readonly [K in keyof P]: Argument<P[K]> };

/** One answer in place of chance. */
export interface Draw {
  /** It tells draws apart, and stays the same when other calls are skipped. */
  readonly number: number;
  /** A chart is run once for each side. No part of a function's result may be the same for both, if it can differ. */
  readonly side: 0 | 1;
}

/** What a function may ask of the run that calls it. */
export interface Call {
  /** The arguments with their provenance. */
  readonly traced: readonly Traced[];
  /** Seconds since 1970. It marks the result as coming from the clock. */
  now(): number;
  /** It marks the result as coming from chance. */
  draw(): Draw;
  /** The objects that a cluster holds, by `kind/name`. It marks the result as coming from the cluster. */
  cluster(): Mapping;
  /** Charges work that the sizes of the arguments and the result do not show. One step is about a microsecond. */
  spend(steps: number): void;
  /** Runs a named template. What it writes keeps its provenance if the function returns it. */
  include(name: string, dot: Traced): Output;
  /** Runs a text as a template, which may call all others. */
  expand(text: Traced, dot: Traced): Output;
}

export type Functions = ReadonlyMap<string, GoFunction>;

/** `fn(['int', 'string'], (count, text, call) => …)` */
export const fn = <const P extends readonly Parameter[]>(
  parameters: P,
  run: (...args: [...ArgumentsOf<P>, Call]) => Value | Traced,
): GoFunction => ({ parameters, rest: undefined, isShallow: false, run: run as unknown as GoFunction['run'] });

/** `variadic(['string'], 'any', (format, values, call) => …)` */
export const variadic = <const P extends readonly Parameter[], const R extends Parameter>(
  parameters: P,
  rest: R,
  run: (...args: [...ArgumentsOf<P>, Argument<R>[], Call]) => Value | Traced,
): GoFunction => ({ parameters, rest, isShallow: false, run: run as unknown as GoFunction['run'] });

/** Go has it, and the engine does not. `what` names it: "the method In". */
export const declining = (what: string): GoFunction =>
  variadic([], 'any', () => {
    throw new Declined(what);
  });

export const shallow = (declared: GoFunction): GoFunction => ({ ...declared, isShallow: true });

/** A later table wins. */
export const functionsOf = (...tables: Readonly<Record<string, GoFunction>>[]): Functions =>
  new Map(tables.flatMap(Object.entries));
