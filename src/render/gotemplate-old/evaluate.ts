import type { Span } from '../../base/span.ts';
import { isMapping } from '../../model/field.ts';
import { isOpaque, unknownValue } from '../../model/unknown.ts';
import type { Functions } from './functions.ts';
import { type Command, type Operand, type Pipeline, TemplateError } from './syntax.ts';
import { CallError, entry, isTrue, kindOf, sizeOf, TooLarge } from './values.ts';

/**
 * The most steps that one template may take. Every hundred characters that a function handles count as one more step.
 */
const MAX_WORK = 500_000;

/** These functions change a map in place, which the evaluator does not track. */
const MUTATORS = new Set(['set', 'unset', 'merge', 'mergeOverwrite', 'mustMerge', 'mustMergeOverwrite']);

export interface Options {
  readonly functions: Functions;
  /** Go's `missingkey=error`. */
  readonly strictKeys?: boolean | undefined;
}

/** Something that did not stop the template, but that its caller may want to report. */
export interface Remark {
  readonly is: /** `<no value>` was printed. */
    | 'no-value'
    /** A whole map was printed. */
    | 'map'
    /** A function, or `template`, gave an unknown value because it is not implemented. */
    | 'unevaluated'
    /** A block depends on an unknown value, so one unknown word was printed in its place. */
    | 'undecided';
  readonly span: Span;
  /** The function, or the dotted key that is missing. */
  readonly subject?: string | undefined;
}

/** Works out the values of pipelines during one run of a template, as Go's `evalPipeline` does. */
export class Evaluator {
  readonly remarks: Remark[] = [];
  /** Innermost last. */
  readonly variables: { readonly name: string; value: unknown }[];
  /** The dotted key that the latest failed lookup asked for. */
  missingKey: string | undefined;
  readonly #options: Options;
  #work = 0;
  #mutated = false;

  constructor(data: unknown, options: Options) {
    this.variables = [{ name: '$', value: data }];
    this.#options = options;
  }

  spend(span: Span, work = 1): void {
    this.#work += work;
    if (this.#work > MAX_WORK) throw new TemplateError('limit', 'it takes more than the limit of 500,000 steps', span);
  }

  bind(pipeline: Pipeline, name: string, value: unknown): void {
    const known = pipeline.assigns ? this.#variable(name) : undefined;
    if (known) known.value = value;
    else this.variables.push({ name, value });
  }

  pipeline(pipeline: Pipeline, dot: unknown): unknown {
    let piped: unknown[] = [];
    for (const command of pipeline.commands) piped = [this.#command(command, piped, dot, pipeline.span) ?? undefined];
    for (const name of pipeline.variables) this.bind(pipeline, name, piped[0]);
    return piped[0];
  }

  unevaluated(name: string, span: Span): string {
    this.#mutated ||= MUTATORS.has(name);
    this.remarks.push({ is: 'unevaluated', span, subject: name });
    return unknownValue(`{{${name} …}}`);
  }

  #command([head, ...operands]: Command, piped: unknown[], dot: unknown, span: Span): unknown {
    if (head.is !== 'function' || head.keys.length) {
      if (operands.length || piped.length)
        throw new TemplateError('execution', 'only a function takes arguments', span);
      return this.#operand(head, dot, span);
    }
    const args: unknown[] = [];
    for (const operand of operands) {
      const value = this.#operand(operand, dot, span);
      const decides = head.name === 'and' ? !isTrue(value) : head.name === 'or' && isTrue(value);
      if (decides || (head.name === 'and' && isOpaque(value))) return value;
      args.push(value);
    }
    return this.#call(head.name, [...args, ...piped], span);
  }

  #operand(operand: Operand, dot: unknown, span: Span): unknown {
    this.spend(span);
    switch (operand.is) {
      case 'literal':
        return operand.value;
      case 'variable':
        if (this.#mutated) return unknownValue('{{…}}');
        return this.#lookUp(operand.name === '.' ? dot : this.#variable(operand.name)?.value, operand.keys, span);
      case 'function':
        return this.#lookUp(this.#call(operand.name, [], span), operand.keys, span);
      case 'group':
        return this.#lookUp(this.pipeline(operand.pipeline, dot), operand.keys, span);
    }
  }

  #variable(name: string) {
    return this.variables.findLast((variable) => variable.name === name);
  }

  #lookUp(start: unknown, keys: readonly string[], span: Span): unknown {
    let value = start;
    for (const key of keys) {
      if (isOpaque(value)) return unknownValue(`{{.${keys.join('.')}}}`);
      if (value !== undefined && !isMapping(value)) {
        throw new TemplateError('execution', `${key} is looked up in ${kindOf(value)}`, span, keys.join('.'));
      }
      value = value && entry(value, key);
      if (value !== undefined) continue;
      this.missingKey = keys.join('.');
      if (this.#options.strictKeys)
        throw new TemplateError('execution', `there is no key ${key}`, span, this.missingKey);
    }
    return value;
  }

  #call(name: string, args: unknown[], span: Span): unknown {
    const call = this.#options.functions.get(name);
    if (typeof call !== 'function') return this.unevaluated(name, span);
    try {
      this.spend(span, 1 + sizeOf(args) / 100);
      return call(...args);
    } catch (error) {
      if (error instanceof TooLarge)
        throw new TemplateError('limit', 'a value is larger than the limit of 1 MiB', span);
      if (!(error instanceof CallError)) throw error;
      // An unknown value may well be of the right type.
      if (args.some(isOpaque)) return args.find(isOpaque);
      const subject = args.includes(undefined) ? this.missingKey : undefined;
      throw new TemplateError('execution', `${name} fails: ${error.message}`, span, subject);
    }
  }
}
