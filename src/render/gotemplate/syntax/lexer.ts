/** Follows `lex.go` of Go's `text/template/parse`. */
import type { Span } from '../../../base/span.ts';
import { TemplateError } from '../errors.ts';
import { MAX_TOKENS } from '../limits.ts';
import type { Place, Source } from './tree.ts';

export interface Token extends Span {
  /** A literal in quotes, a number, a name such as `if`, `$a` or `.b`, or one of `. ( ) | , = :=`. */
  readonly text: string;
}

export type Lexeme =
  | { readonly is: 'text'; readonly place: Place; readonly text: string }
  | { readonly is: 'tokens'; readonly place: Place; readonly tokens: readonly Token[] };

const CLOSE_COMMENT = /\*\/(?:[ \t\r\n]-)?\}\}/y;
const NAME = /(?:\$|\.(?![0-9])|(?![0-9])[\p{L}\p{Nd}_])[\p{L}\p{Nd}_]*/uy;
const NUMBER =
  /(?=[-+.\d])[-+]?(?:0[xX][\da-fA-F_]*(?:\.[\da-fA-F_]*)?(?:[pP][-+]?[\d_]*)?|0[oO][0-7_]*(?:\.[0-7_]*)?|0[bB][01_]*(?:\.[01_]*)?|[\d_]*(?:\.[\d_]*)?(?:[eE][-+]?[\d_]*)?)i?/y;
const OTHER = /"[^"\\\n]*(?:\\[^\n][^"\\\n]*)*"|`[^`]*`|'[^'\\\n]*(?:\\[^\n][^'\\\n]*)*'|:=|[()|,=]/y;
/** What may follow a name, as in Go's `atTerminator`. So `.my-key` is an error, not a subtraction. */
const AFTER_NAME = /[ \t\r\n.,|:()]|\}\}|$/y;
const WORD = /[\p{L}\p{Nd}_]+/uy;

const isSpace = (character: string | undefined): boolean =>
  character === ' ' || character === '\n' || character === '\t' || character === '\r';

const tooLong = (place: Place): TemplateError =>
  new TemplateError('limit', 'its actions hold more than the limit of 200,000 words', place);

/** Reads a template one action at a time, so that its first fault is the one reported. Comments are left out. */
export class Lexer {
  readonly #source: Source;
  readonly #text: string;
  #offset = 0;
  /** How many tokens it has read. */
  count = 0;

  constructor(source: Source) {
    this.#source = source;
    this.#text = source.text;
  }

  /** Throws a `TemplateError`. */
  next(): Lexeme | undefined {
    while (this.#offset < this.#text.length) {
      const lexeme = this.#text.startsWith('{{', this.#offset) ? this.#action() : this.#plainText();
      if (lexeme) return lexeme;
    }
    return undefined;
  }

  #plainText(): Lexeme | undefined {
    const start = this.#offset;
    const open = this.#text.indexOf('{{', start);
    let end = open < 0 ? this.#text.length : open;
    this.#offset = end;
    if (this.#trimsBefore(end)) while (end > start && isSpace(this.#text[end - 1])) end--;
    if (end === start) return undefined;
    return { is: 'text', place: { source: this.#source, start, end }, text: this.#text.slice(start, end) };
  }

  #trimsBefore(open: number): boolean {
    return this.#text[open + 2] === '-' && isSpace(this.#text[open + 3]);
  }

  #action(): Lexeme | undefined {
    const start = this.#offset;
    const inside = start + (this.#trimsBefore(start) ? 4 : 2);
    if (this.#text.startsWith('/*', inside)) return this.#skipComment(start, inside);
    const tokens: Token[] = [];
    let offset = inside;
    for (let next = this.#afterSpace(offset); !this.#closesAt(next, offset); next = this.#afterSpace(offset)) {
      const token = this.#token(start, next);
      if (++this.count > MAX_TOKENS) throw tooLong({ source: this.#source, start, end: start + 2 });
      tokens.push(token);
      offset = token.end;
    }
    const end = this.#text.indexOf('}}', offset) + 2;
    this.#close(end, offset);
    return { is: 'tokens', place: { source: this.#source, start, end }, tokens };
  }

  #afterSpace(offset: number): number {
    let end = offset;
    while (isSpace(this.#text[end])) end++;
    return end;
  }

  /** A dash that trims needs a space between it and the last token. */
  #closesAt(offset: number, lastToken: number): boolean {
    return this.#text.startsWith('}}', offset > lastToken && this.#text[offset] === '-' ? offset + 1 : offset);
  }

  #skipComment(start: number, inside: number): undefined {
    const stop = this.#text.indexOf('*/', inside + 2);
    const end = stop < 0 ? stop : this.#skip(CLOSE_COMMENT, stop);
    if (end === stop) throw this.#error('a comment must end with */ and the closing braces', start);
    this.#close(end, stop);
    return undefined;
  }

  #close(end: number, lastToken: number): void {
    this.#offset = end - 3 > lastToken && this.#text[end - 3] === '-' ? this.#afterSpace(end) : end;
  }

  #token(action: number, start: number): Token {
    let end = this.#skip(NAME, start);
    if (end > start) {
      AFTER_NAME.lastIndex = end;
      if (!AFTER_NAME.test(this.#text)) throw this.#stray(action, end);
    } else end = this.#skip(OTHER, start);
    if (end === start) end = this.#number(action, start);
    return { start, end, text: this.#text.slice(start, end) };
  }

  #number(action: number, start: number): number {
    const real = this.#skip(NUMBER, start);
    if (real === start) throw this.#stray(action, start);
    // `1+2i` is one number.
    const end = /[-+]/.test(this.#text.charAt(real)) ? this.#skip(NUMBER, real) : real;
    const whole = this.#text.slice(start, this.#skip(WORD, end));
    if (/^-(?![.\d])|[^eEpP]-$/.test(whole)) {
      const advice =
        start === action + 2 ? '{{- needs a space after it' : 'a dash that trims must stand between a space and }}';
      throw this.#error(advice, action);
    }
    if (whole.length > end - start) throw this.#error(`${whole} is not a number`, action);
    return end;
  }

  #stray(action: number, offset: number): TemplateError {
    const [character] = this.#text.slice(offset, offset + 2);
    if (character === undefined) return this.#error('the action is never closed', action);
    if ('"`\''.includes(character) && !/[\w.$]/.test(this.#text.charAt(offset - 1)))
      return this.#error('a quote is never closed', action);
    const advice = character === '-' && /\w/.test(this.#text.charAt(offset + 1)) ? '; use index for such a key' : '';
    const code = character.codePointAt(0)?.toString(16).toUpperCase().padStart(4, '0');
    return this.#error(`an action cannot hold the character U+${code} '${character}' here${advice}`, action);
  }

  /** The end of a broken action is not known, so the error reaches to the next `}}` or the end of the line. */
  #error(message: string, start: number): TemplateError {
    const length = /^.{0,200}?(?:\}\}|$)/m.exec(this.#text.slice(start, start + 300))?.[0].length ?? 2;
    return new TemplateError('syntax', message, { source: this.#source, start, end: start + length });
  }

  /** The offset after a match at `offset`, or `offset` if there is none. Unlike `matchAt`, it allocates nothing. */
  #skip(sticky: RegExp, offset: number): number {
    sticky.lastIndex = offset;
    return sticky.test(this.#text) ? sticky.lastIndex : offset;
  }
}
