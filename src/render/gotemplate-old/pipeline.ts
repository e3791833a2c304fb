import type { Span } from '../../base/span.ts';
import { unknownValue } from '../../model/unknown.ts';
import type { Token } from './lexer.ts';
import { type Command, type Operand, type Pipeline, TemplateError } from './syntax.ts';

export const MAX_NESTING = 200;

const CONSTANTS = new Map<string, unknown>([
  ['true', true],
  ['false', false],
  ['nil', undefined],
]);
const ESCAPES: Record<string, string> = { a: '\x07', b: '\b', f: '\f', n: '\n', r: '\r', t: '\t', v: '\v' };

/** The names that an action may use. */
export interface Names {
  isFunction(name: string): boolean;
  /** Those in scope. A declaration adds to it. */
  readonly variables: string[];
}

/** Reads the tokens of one action. */
export class PipelineParser {
  readonly #tokens: Token[];
  readonly #span: Span;
  readonly #names: Names;
  /** The end of the token that was read last. A field belongs to it only if no space stands between them. */
  #offset = 0;

  constructor(tokens: readonly Token[], span: Span, names: Names) {
    this.#tokens = tokens.toReversed();
    this.#span = span;
    this.#names = names;
  }

  parse(): Pipeline {
    const pipeline = this.#pipeline(0);
    if (this.#peek()) throw this.#error(`${this.#peek()} cannot stand here`);
    return pipeline;
  }

  #pipeline(depth: number): Pipeline {
    if (depth > MAX_NESTING) throw new TemplateError('limit', `it nests deeper than ${MAX_NESTING} levels`, this.#span);
    const { variables, assigns } = this.#declaration();
    const commands = [this.#command(depth)];
    while (this.#peek() === '|') {
      this.#next();
      // Go lets a pipeline end in a bar.
      if (!['', ')'].includes(this.#peek())) commands.push(this.#command(depth));
    }
    if (commands.slice(1).some(([head]) => head.is === 'literal')) throw this.#error('a constant cannot be piped to');
    this.#names.variables.push(...variables);
    return { span: this.#span, variables, assigns, commands };
  }

  #declaration(): Pick<Pipeline, 'variables' | 'assigns'> {
    const length = this.#peek(1) === ',' ? 3 : 1;
    const operator = this.#peek(length);
    if (!this.#peek().startsWith('$') || ![':=', '='].includes(operator)) return { variables: [], assigns: false };
    const taken = this.#tokens.splice(-length - 1).reverse();
    return { variables: taken.map(({ text }) => text).filter((text) => text[0] === '$'), assigns: operator === '=' };
  }

  #command(depth: number): Command {
    const operands: Operand[] = [];
    while (!['', '|', ')'].includes(this.#peek())) operands.push(this.#operand(depth));
    const [head, ...rest] = operands;
    if (!head) throw this.#error('a value is missing');
    return [head, ...rest];
  }

  #operand(depth: number): Operand {
    const text = this.#next();
    if (text === '(') {
      const pipeline = this.#pipeline(depth + 1);
      if (this.#next() !== ')') throw this.#error('a parenthesis is never closed');
      return { is: 'group', pipeline, keys: this.#keys() };
    }
    if (CONSTANTS.has(text)) return { is: 'literal', value: CONSTANTS.get(text) };
    if (/^(?:["`']|[-+]?\.?\d)/.test(text)) return { is: 'literal', value: this.#constant(text) };
    if (text === '.') return { is: 'variable', name: '.', keys: [] };
    if (text[0] === '.') return { is: 'variable', name: '.', keys: [text.slice(1), ...this.#keys()] };
    if (text[0] === '$') {
      if (!this.#names.variables.includes(text)) throw this.#error(`variable ${text} is not defined`);
      return { is: 'variable', name: text, keys: this.#keys() };
    }
    if (!/^[\p{L}_]/u.test(text)) throw this.#error(`${text} cannot stand here`);
    if (this.#names.isFunction(text)) return { is: 'function', name: text, keys: this.#keys() };
    throw new TemplateError('function', `function ${text} is not defined`, this.#span, text);
  }

  #keys(): string[] {
    const keys: string[] = [];
    while (this.#tokens.at(-1)?.start === this.#offset && /^\.\D/.test(this.#peek())) keys.push(this.#next().slice(1));
    return keys;
  }

  #constant(text: string): unknown {
    if (text[0] === '`') return text.slice(1, -1);
    if (text[0] === '"') return this.#unescape(text.slice(1, -1));
    if (text[0] === "'") {
      const [letter, more] = this.#unescape(text.slice(1, -1));
      if (more !== undefined) throw this.#error('a string takes double quotes, not single ones');
      return letter?.codePointAt(0);
    }
    const magnitude = Number(text.replace(/^[-+]|_/g, '').replace(/^0(?=\d+$)/, '0o'));
    if (Number.isNaN(magnitude)) throw this.#error(`${text} is not a number`);
    // Every number is a float here, and Go prints a float of a million or more differently from an integer.
    if (magnitude >= 1e6) return unknownValue(text);
    return text[0] === '-' ? 0 - magnitude : magnitude;
  }

  #unescape(text: string): string {
    return text.replace(/\\(x[\da-fA-F]{2}|u[\da-fA-F]{4}|U000[\da-fA-F]{5}|[0-7]{3}|.)/g, (_, code: string) => {
      if (code.length > 1) return String.fromCodePoint(Number(/^\d/.test(code) ? `0o${code}` : `0x${code.slice(1)}`));
      const letter = '\\"\''.includes(code) ? code : ESCAPES[code];
      if (!letter) throw this.#error(`\\${code} is no escape`);
      return letter;
    });
  }

  #next(): string {
    const token = this.#tokens.pop();
    this.#offset = token?.end ?? this.#offset;
    return token?.text ?? '';
  }

  #peek(ahead = 0): string {
    return this.#tokens.at(-1 - ahead)?.text ?? '';
  }

  #error(message: string): TemplateError {
    return new TemplateError('syntax', message, this.#span);
  }
}
