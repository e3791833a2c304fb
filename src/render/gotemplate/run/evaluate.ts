import { isOpaque, unknownValue } from '../../../model/unknown.ts';
import { unknownEntry } from '../data.ts';
import { TemplateError } from '../errors.ts';
import type { Command, Operand, Pipeline, Place } from '../syntax/tree.ts';
import { Bytes, describe, type GoFunction, GoMap, isTrue, Struct, type Value } from '../values.ts';
import { FunctionCall } from './call.ts';
import type { RunState } from './state.ts';
import { type Entry, entryOf, type Traced, withoutNil } from './traced.ts';

const NO_OPERANDS: readonly Operand[] = [];
const VARIABLES_PER_STEP = 50;

type Named = Exclude<Operand, { is: 'constant' }>;

/** Works out the values of pipelines within one template, as `evalPipeline` of Go's `text/template` does. */
export class Evaluator {
  /** Innermost last. */
  readonly variables: { readonly name: string; value: Traced }[];
  readonly #run: RunState;

  constructor(run: RunState, dot: Traced) {
    this.#run = run;
    this.variables = [{ name: '$', value: dot }];
  }

  pipeline(pipeline: Pipeline, dot: Traced): Traced {
    const { commands, variables, place } = pipeline;
    let result: Traced | undefined;
    for (let at = 0; at < commands.length; at++)
      result = withoutNil(this.#command(commands[at] as Command, result, dot, place));
    if (variables.length) for (const name of variables) this.bind(pipeline, name, result as Traced);
    return result as Traced;
  }

  bind({ assigns, place }: Pipeline, name: string, value: Traced): void {
    if (assigns) this.#variable(name, place).value = value;
    else this.variables.push({ name, value });
  }

  #variable(name: string, action: Place): { value: Traced } {
    for (let at = this.variables.length - 1; at >= 0; at--) {
      const variable = this.variables[at];
      if (variable?.name !== name) continue;
      this.#run.budget.spend((this.variables.length - at) / VARIABLES_PER_STEP);
      return variable;
    }
    throw new TemplateError('execution', `variable ${name} is not defined`, action);
  }

  #command({ head, args }: Command, piped: Traced | undefined, dot: Traced, action: Place): Traced {
    if (head.is === 'function' && !head.keys.length) return this.#function(head, args, piped, dot, action);
    if (head.is !== 'constant' && head.keys.length) return this.#chain(head, args, piped, dot, action);
    if (args.length || piped)
      throw new TemplateError('execution', `${textOf(head)} is no function, and takes no arguments`, action);
    if (head.is === 'constant' && (head.value ?? null) === null)
      throw new TemplateError('execution', `${textOf(head)} cannot stand alone`, action);
    return this.#operand(head, dot, action);
  }

  #operand(operand: Operand, dot: Traced, action: Place): Traced {
    this.#run.budget.spend(1 / 8);
    if (operand.is === 'constant') return operand;
    return operand.keys.length
      ? this.#chain(operand, NO_OPERANDS, undefined, dot, action)
      : this.#start(operand, dot, action);
  }

  /** An operand without its keys. */
  #start(operand: Named, dot: Traced, action: Place): Traced {
    if (operand.is === 'variable') return operand.name === '.' ? dot : this.#variable(operand.name, action).value;
    if (operand.is === 'group') return this.pipeline(operand.pipeline, dot);
    return this.#function(operand, NO_OPERANDS, undefined, dot, action);
  }

  /** Only the last key may be a method that takes arguments. */
  #chain(operand: Named, args: readonly Operand[], piped: Traced | undefined, dot: Traced, action: Place): Traced {
    const { keys } = operand;
    this.#run.budget.spend(keys.length);
    let receiver = this.#start(operand, dot, action);
    for (let at = 0; at < keys.length; at++) {
      const key = keys[at] as string;
      const isLast = at === keys.length - 1;
      const method = methodOf(receiver.value, key);
      if (method) {
        const given = isLast ? this.#arguments(args, piped, dot, action) : [];
        const call = new FunctionCall(this.#run, key, [receiver, ...given], operand, action);
        receiver = call.make(method, args);
      } else if (isLast && (args.length || piped) && receiver.value !== undefined && receiver.value !== null) {
        throw new TemplateError('execution', `${textOf(operand)} is no function, and takes no arguments`, action);
      } else receiver = this.#entry(receiver, key, operand, action);
    }
    return receiver;
  }

  #entry(of: Traced, key: string, place: Named, action: Place): Entry {
    const container = of.value;
    this.#run.options.onKey?.(key);
    const found =
      container instanceof GoMap
        ? container.entries.get(key)
        : container instanceof Struct
          ? container.fields.get(key)
          : undefined;
    return entryOf(of, key, found === undefined ? this.#absent(of, key, place, action) : found, place);
  }

  /** What Go's `evalField` gives for a key that is not there. */
  #absent(of: Traced, key: string, operand: Named, action: Place): Value | undefined {
    const { value } = of;
    const { missingKey, unknowns } = this.#run.options;
    const isMap = value instanceof GoMap;
    if (isMap && value.isOpen) return unknownEntry(key);
    if (unknowns === 'undecided' && isOpaque(value)) return unknownValue(`{{.${operand.keys.join('.')}}}`);
    const fail = (message: string, cause: Traced) =>
      new TemplateError('execution', `${textOf(operand)}: ${message}`, action, {
        subject: operand.keys.join('.'),
        causes: [cause],
      });
    if (isMap || value === undefined) {
      if (missingKey === 'error') throw fail(`there is no key ${key}`, of);
      return isMap && missingKey === 'zero' ? value.type.zero : undefined;
    }
    if (value instanceof Struct) throw fail(`${describe(value)} has no field ${key}`, of);
    const holder =
      of.is === 'entry' && of.place === operand
        ? of.key
        : operand.is === 'variable' && operand.name !== '.'
          ? operand.name
          : 'the dot';
    throw fail(`${key} is looked up in ${holder}, which ${value === null ? 'has' : 'is'} ${describe(value)}`, of);
  }

  #function(
    operand: Named & { name: string },
    args: readonly Operand[],
    piped: Traced | undefined,
    dot: Traced,
    action: Place,
  ): Traced {
    const { name } = operand;
    this.#run.budget.spend(1);
    if (name === 'and' || name === 'or') return this.#logic(operand, args, piped, dot, action);
    const declared = this.#run.options.functions.get(name) as GoFunction;
    const call = new FunctionCall(this.#run, name, this.#arguments(args, piped, dot, action), operand, action);
    return call.make(declared, args);
  }

  #arguments(args: readonly Operand[], piped: Traced | undefined, dot: Traced, action: Place): Traced[] {
    // A result keeps this array, and one that has grown by `push` takes three times the memory.
    const values = new Array<Traced>(args.length + (piped ? 1 : 0));
    for (let at = 0; at < args.length; at++) values[at] = this.#operand(args[at] as Operand, dot, action);
    if (piped) values[args.length] = piped;
    return values;
  }

  /** `and` and `or` stop at the first argument that decides. */
  #logic(
    place: Named & { name: string },
    operands: readonly Operand[],
    piped: Traced | undefined,
    dot: Traced,
    action: Place,
  ): Traced {
    const { name } = place;
    const args: Traced[] = [];
    const isUndecided = this.#run.options.unknowns === 'undecided';
    let isDecided = false;
    for (let at = 0; at < operands.length && !isDecided; at++) {
      const operand = operands[at] as Operand;
      if (operand.is === 'constant' && operand.value === undefined)
        throw new TemplateError('execution', `${textOf(operand)} is too large for an int`, action);
      const arg = this.#operand(operand, dot, action);
      args.push(arg);
      isDecided = isTrue(arg.value) === (name === 'or') || (isUndecided && isOpaque(arg.value));
    }
    if (piped && !isDecided) args.push(piped);
    const last = args.at(-1);
    if (!last) throw new TemplateError('execution', `${name} takes at least 1 argument, and gets 0`, action);
    return { is: 'result', value: last.value, name, place, args, mark: undefined, unknown: undefined };
  }
}

const methodOf = (value: Value | undefined, name: string): GoFunction | undefined =>
  typeof value === 'object' && value !== null && !(value instanceof Bytes) ? value.type.methods?.get(name) : undefined;

/** A string constant is not quoted, since it may be a secret. */
const textOf = (operand: Operand): string =>
  operand.is === 'group'
    ? `(…)${operand.keys.map((key) => `.${key}`).join('')}`
    : operand.is === 'constant' && typeof operand.value === 'string'
      ? 'a string'
      : operand.source.text.slice(operand.start, operand.end);
