import { TemplateError } from '../errors.ts';
import { MAX_NESTING } from '../limits.ts';
import { isExoticNumber, readCharacter, readNumber, unquote } from './constants.ts';
import type { Token } from './lexer.ts';
import { fitted, sharedKeys, sharedName } from './sharing.ts';
import type { Command, Constant, Operand, Pipeline, Place } from './tree.ts';
import type { Variables } from './variables.ts';

const KEYWORDS = new Set(['block', 'break', 'continue', 'define', 'else', 'end', 'if', 'range', 'template', 'with']);

/** The names that an action may use. */
export interface Names {
  readonly functions: { has(name: string): boolean };
  readonly variables: Variables;
}

export const tooNested = (place: Place): TemplateError =>
  new TemplateError('limit', `it nests deeper than the limit of ${MAX_NESTING} levels`, place);

/** Reads the tokens of one action, as `pipeline` of Go's `parse.go` does. */
export class PipelineParser {
  readonly #tokens: readonly Token[];
  readonly #place: Place;
  readonly #names: Names;
  #index: number;

  constructor(tokens: readonly Token[], from: number, place: Place, names: Names) {
    this.#tokens = tokens;
    this.#index = from;
    this.#place = place;
    this.#names = names;
  }

  /** Only `range` may declare two variables. */
  parse(maxVariables = 1): Pipeline {
    const pipeline = this.#pipeline(0, maxVariables);
    if (this.#peek()) throw this.#unexpected();
    return pipeline;
  }

  #pipeline(depth: number, maxVariables: number): Pipeline {
    if (depth > MAX_NESTING) throw tooNested(this.#place);
    const { variables, assigns } = this.#declaration(maxVariables);
    for (const name of variables) this.#names.variables.declare(name);
    const commands = [this.#command(depth)];
    while (this.#peek() === '|') {
      this.#index++;
      // Go lets a pipeline end in a bar.
      if (this.#peek() === '' || this.#peek() === ')') break;
      const command = this.#command(depth);
      if (takesNoKeys(command.head)) throw this.#error('only a function can be piped to');
      commands.push(command);
    }
    return { place: this.#place, variables: fitted(variables), assigns, commands: fitted(commands) };
  }

  #declaration(maxVariables: number): Pick<Pipeline, 'variables' | 'assigns'> {
    const variables: string[] = [];
    const take = () => {
      variables.push(sharedName(this.#peek()));
      this.#index += 2;
    };
    // Go takes `range $a, $b` without an operator too, and goes over `$b`.
    if (maxVariables > 1 && this.#peek()[0] === '$' && this.#peek(1) === ',' && this.#peek(2)[0] === '$') take();
    const operator = this.#peek()[0] === '$' ? this.#peek(1) : '';
    if (operator === ':=' || operator === '=') take();
    return { variables, assigns: operator === '=' };
  }

  #command(depth: number): Command {
    if (this.#isAtEnd()) throw this.#error('a value is missing');
    const head = this.#operand(depth);
    const args: Operand[] = [];
    while (!this.#isAtEnd()) {
      if (this.#isAdjacent()) throw this.#unexpected();
      args.push(this.#operand(depth));
    }
    return { head, args: fitted(args) };
  }

  #operand(depth: number): Operand {
    const { text, start, end } = this.#tokens[this.#index++] as Token;
    const { source } = this.#place;
    if (text === '(') {
      const pipeline = this.#pipeline(depth + 1, 1);
      if (this.#peek() !== ')') throw this.#error('a parenthesis is never closed');
      this.#index++;
      const keys = this.#keysFrom(this.#end());
      return { is: 'group', source, start, end: this.#end(), pipeline, keys };
    }
    if (text === '.') return { is: 'variable', source, start, end, name: '.', keys: sharedKeys('') };
    const literal = this.#literal(text);
    if (literal) {
      const { value, integer, float } = literal;
      return { is: 'constant', value, source, start, end, integer, float };
    }
    const is = this.#kindOfName(text);
    const keys = this.#keysFrom(text[0] === '.' ? start : end);
    return { is, source, start, end: this.#end(), name: text[0] === '.' ? '.' : sharedName(text), keys };
  }

  #kindOfName(text: string): 'variable' | 'function' {
    if (text[0] === '.' || this.#names.variables.has(text)) return 'variable';
    if (text[0] === '$') throw this.#error(`variable ${text} is not defined`);
    if (KEYWORDS.has(text) || /^[,=:]/.test(text)) throw this.#error(`${text} cannot stand here`);
    if (this.#names.functions.has(text)) return 'function';
    throw new TemplateError('undefined-function', `function "${text}" is not defined`, this.#place, { subject: text });
  }

  #literal(text: string): Pick<Constant, 'value' | 'integer' | 'float'> | undefined {
    if (text === 'true' || text === 'false') return { value: text === 'true' };
    if (text === 'nil') return { value: null };
    if (text[0] === '"' || text[0] === '`')
      return { value: unquote(text) ?? this.#refuse('a string holds a backslash that starts no escape') };
    if (text[0] === "'") return readCharacter(text) ?? this.#refuse('a string takes double quotes, not single ones');
    if (!/^(?:[-+]|\.?\d)/.test(text)) return undefined;
    if (isExoticNumber(text)) throw new TemplateError('declined', `the number ${text}`, this.#place);
    return readNumber(text) ?? this.#refuse(`${text} is not a number`);
  }

  #keysFrom(start: number): readonly string[] {
    while (this.#isAdjacent() && /^\.\D/.test(this.#peek())) this.#index++;
    return sharedKeys(this.#place.source.text.slice(start, this.#end()));
  }

  /** No space stands between the last token and the next. */
  #isAdjacent(): boolean {
    return this.#tokens[this.#index]?.start === this.#end();
  }

  #isAtEnd(): boolean {
    const next = this.#peek();
    return next === '' || next === '|' || next === ')';
  }

  #end(): number {
    return this.#tokens[this.#index - 1]?.end ?? 0;
  }

  #peek(ahead = 0): string {
    return this.#tokens[this.#index + ahead]?.text ?? '';
  }

  #unexpected(): TemplateError {
    const next = this.#peek();
    return this.#error(`${/^["`']/.test(next) ? 'a string' : next} cannot stand here`);
  }

  #refuse(message: string): never {
    throw this.#error(message);
  }

  #error(message: string): TemplateError {
    return new TemplateError('syntax', message, this.#place);
  }
}

const takesNoKeys = (operand: Operand): boolean =>
  operand.is === 'constant' || (operand.is === 'variable' && operand.name === '.' && !operand.keys.length);
