/** The grammar of Flux's `envsubst`, which is close to Bash's but stricter. */

import { matchAt } from '../../../base/text.ts';

export interface Expression {
  /** As it is written, from `${` to `}`. */
  readonly text: string;
  readonly offset: number;
  readonly name: string;
  /** Empty for `${NAME}`, and `length` for `${#NAME}`. */
  readonly operator: string;
  readonly args: readonly Part[];
}

export type Part = string | Expression;

export interface Template {
  readonly parts: readonly Part[];
  /** The offset of each `${` that does not parse. Its text stays among the parts. */
  readonly faults: readonly number[];
}

const MAX_NESTING = 100;
const NAME = /[\p{L}\p{Nd}_]+/uy;
const OPERATOR = /:[-=?+]?|=|[,^]{1,2}|\/[/#%]?|#{1,2}|%{1,2}/y;

export const givesDefault = ({ operator }: Expression): boolean => /^(=|:[-=?+])$/.test(operator);

/** Every expression among `parts`, nested ones too. */
export const expressionsIn = (parts: readonly Part[]): Expression[] =>
  parts.flatMap((part) => (typeof part === 'string' ? [] : [part, ...expressionsIn(part.args)]));

export const parseTemplate = (text: string): Template => new Parser(text).template();

class Parser {
  readonly #text: string;
  #position = 0;
  /** Where each unfinished expression starts. */
  #open: number[] = [];

  constructor(text: string) {
    this.#text = text;
  }

  template(): Template {
    const parts: Part[] = [];
    const faults: number[] = [];
    while (this.#position < this.#text.length) {
      const start = this.#position;
      if (!this.#sees('${')) {
        parts.push(this.#literal('', ['$$']));
        continue;
      }
      const expression = this.#expression();
      parts.push(expression ?? this.#text.slice(start, this.#position));
      if (!expression) faults.push(this.#open.at(-1) ?? start);
      this.#open = [];
    }
    return { parts, faults };
  }

  #expression(): Expression | undefined {
    const start = this.#position;
    this.#position += 2;
    if (this.#open.push(start) > MAX_NESTING) return undefined;
    const length = this.#match(/#/y);
    const name = this.#match(NAME);
    if (!name) return undefined;
    const operator = length ? 'length' : this.#match(OPERATOR);
    const args = this.#argumentsOf(operator);
    if (!args || !this.#match(/\}/y)) return undefined;
    this.#open.pop();
    return { text: this.#text.slice(start, this.#position), offset: start, name, operator, args };
  }

  #argumentsOf(operator: string): Part[] | undefined {
    if (operator === ':') return this.#range();
    switch (operator[0]) {
      case ':':
      case '=':
        return this.#fallback();
      case '/':
        return this.#replacement();
      case '#':
      case '%':
        return complete(this.#argument('}'));
      default:
        return [];
    }
  }

  /** Only a default may mix text and expressions. */
  #fallback(): Part[] | undefined {
    const args: Part[] = [];
    while (!this.#sees('}')) {
      const argument = this.#argument('}');
      if (!argument) return undefined;
      args.push(argument);
    }
    return args;
  }

  #range(): Part[] | undefined {
    const offset = this.#argument(':}');
    return offset && this.#match(/:+/y) ? complete(offset, this.#argument('}')) : complete(offset);
  }

  #replacement(): Part[] | undefined {
    const escapes = ['$$', '\\/', '\\\\'];
    const pattern = this.#argument('/', escapes);
    if (!pattern || !this.#match(/\/+/y)) return undefined;
    return this.#sees('}') ? [pattern] : complete(pattern, this.#argument('}', escapes));
  }

  #argument(stops: string, escapes: readonly string[] = []): Part | undefined {
    return this.#sees('${') ? this.#expression() : this.#literal(stops, escapes) || undefined;
  }

  /** The text up to `${` or one of `stops`. Each of `escapes` stands for its second character. */
  #literal(stops: string, escapes: readonly string[]): string {
    let literal = '';
    let from = this.#position;
    for (; this.#position < this.#text.length; this.#position++) {
      const character = this.#text.charAt(this.#position);
      if (stops.includes(character)) break;
      if (character !== '$' && character !== '\\') continue;
      if (this.#sees('${')) break;
      if (!escapes.some((pair) => this.#sees(pair))) continue;
      literal += this.#text.slice(from, this.#position);
      from = ++this.#position;
    }
    return literal + this.#text.slice(from, this.#position);
  }

  #sees(text: string): boolean {
    return this.#text.startsWith(text, this.#position);
  }

  #match(sticky: RegExp): string {
    const matched = matchAt(sticky, this.#text, this.#position);
    this.#position += matched.length;
    return matched;
  }
}

const complete = (...args: (Part | undefined)[]): Part[] | undefined =>
  args.every((argument) => argument !== undefined) ? args : undefined;
