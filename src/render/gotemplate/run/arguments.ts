/** Checks arguments against parameters, as `evalArg` and `validateType` of Go's `text/template` do. */

import type { Call } from '../function.ts';
import type { Constant, Operand } from '../syntax/tree.ts';
import {
  describe,
  type GoFunction,
  GoMap,
  Integer,
  LIST,
  type Parameter,
  Slice,
  typeNameOf,
  type Value,
} from '../values.ts';
import type { Traced } from './traced.ts';

export class ArgumentError extends Error {
  readonly argument: Traced | undefined;

  constructor(message: string, argument?: Traced) {
    super(message);
    this.argument = argument;
  }
}

const WANTED = {
  any: 'a value',
  string: 'a string',
  bool: 'true or false',
  int: 'an integer of type int',
  int64: 'an integer of type int64',
  uint32: 'an integer of type uint32',
  float64: 'a float',
  dict: 'a map',
  list: 'a list',
};

/** What `run` takes. Those that are `written` in the command itself may be untyped constants. */
export function argumentsFor(
  { parameters, rest }: GoFunction,
  args: readonly Traced[],
  written: readonly Operand[],
  call: Call,
): unknown[] {
  checkCount(parameters.length, rest !== undefined, args.length);
  const converted = new Array<unknown>(parameters.length + (rest ? 2 : 1));
  const more = rest && new Array<unknown>(args.length - parameters.length);
  for (let at = 0; at < args.length; at++) {
    const argument = args[at] as Traced;
    const parameter = parameters[at] ?? (rest as Parameter);
    // A method's receiver comes before those that are written.
    const value =
      argument.is === 'constant' && (written[at] === argument || written[at - 1] === argument)
        ? convertConstant(parameter, argument)
        : convert(parameter, argument.value);
    if (value === undefined) throw mismatch(parameter, argument);
    if (more && at >= parameters.length) more[at - parameters.length] = value;
    else converted[at] = value;
  }
  if (more) converted[parameters.length] = more;
  converted[converted.length - 1] = call;
  return converted;
}

function checkCount(wanted: number, takesMore: boolean, given: number): void {
  if (takesMore ? given >= wanted : given === wanted) return;
  const count = `${takesMore ? 'at least ' : ''}${wanted} argument${wanted === 1 ? '' : 's'}`;
  throw new ArgumentError(`takes ${count}, and gets ${given}`);
}

function mismatch(parameter: Parameter, argument: Traced): ArgumentError {
  const wanted = typeof parameter === 'string' ? WANTED[parameter] : `a ${parameter.name}`;
  if (parameter === 'dict' && argument.value instanceof GoMap)
    return new ArgumentError(`does not take a ${argument.value.type.name}`, argument);
  const got = typeof argument.value === 'number' && wanted.includes('integer') ? 'a float' : describe(argument.value);
  return new ArgumentError(`needs ${wanted}, and gets ${got}`, argument);
}

/** `undefined` if the value does not fit. */
function convert(parameter: Parameter, value: Value | undefined): unknown {
  if (parameter === 'any') return value ?? null;
  if (value === undefined) return parameter === 'dict' ? new GoMap(null) : parameter === 'list' ? [] : undefined;
  if (!fits(parameter, value)) return undefined;
  if (value instanceof Integer) return asInteger(parameter, value.value);
  return value instanceof Slice ? value.items : value;
}

function fits(parameter: Parameter, value: Value): boolean {
  if (typeof value !== 'object' || value === null) return typeNameOf(value) === parameter;
  if (value instanceof GoMap) return parameter === 'dict' && value.type.zero === null;
  if (value instanceof Slice) return parameter === 'list' && value.type === LIST;
  return typeNameOf(value) === (typeof parameter === 'string' ? parameter : parameter.name);
}

function convertConstant(parameter: Parameter, { value, integer, float }: Constant): unknown {
  if (parameter === 'float64') return float;
  if (isInteger(parameter))
    return integer === undefined || (parameter === 'uint32' && integer < 0n)
      ? undefined
      : asInteger(parameter, integer);
  return value === undefined ? undefined : convert(parameter, value ?? undefined);
}

const isInteger = (parameter: Parameter): boolean =>
  typeof parameter === 'string' ? parameter.includes('int') : 'kind' in parameter;

const asInteger = (parameter: Parameter, value: bigint): bigint | number =>
  parameter === 'int' || parameter === 'uint32' ? Number(value) : value;
