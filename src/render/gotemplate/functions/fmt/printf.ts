/** Follows `doPrintf` of Go's `fmt`. It never fails: each mistake in a format is written into the result. */
import { mended } from '../../bytes.ts';
import type { Call } from '../../function.ts';
import { checkLength } from '../../limits.ts';
import { show } from '../../show.ts';
import { Integer, typeNameOf, type Value } from '../../values.ts';
import { decoded } from '../go/unicode.ts';
import { formatOperand } from './operands.ts';
import type { Directive } from './scalars.ts';

const MAX_NUMBER = 1e6;
const FLAGS = /[-+# 0]*/y;
const DIGITS = /\d*/y;

export const sprintf = (format: string, args: readonly Value[], call: Call): string =>
  mended(new Printer(format, args, call).print());

/** Go stops reading digits once the number so far is too large, so the last digit is free. */
const isTooLarge = (digits: string): boolean => Number(digits.slice(0, -1)) > MAX_NUMBER;

class Printer {
  readonly #format: string;
  readonly #args: readonly Value[];
  readonly #call: Call;
  #text = '';
  #at = 0;
  /** The argument that the next verb takes. */
  #next = 0;
  #isReordered = false;
  #hasBadIndex = false;

  constructor(format: string, args: readonly Value[], call: Call) {
    this.#format = format;
    this.#args = args;
    this.#call = call;
  }

  print(): string {
    const format = this.#format;
    for (let percent = format.indexOf('%'); percent >= 0; percent = format.indexOf('%', this.#at)) {
      this.#text += format.slice(this.#at, percent);
      this.#at = percent + 1;
      const printed = this.#plainDirective() ?? this.#directive();
      this.#text += printed;
      checkLength(this.#text.length);
    }
    const extra = this.#isReordered ? [] : this.#args.slice(this.#next);
    const described = extra.map((arg) => (arg === null ? '<nil>' : `${typeNameOf(arg)}=${show(arg)}`));
    return this.#text + format.slice(this.#at) + (extra.length ? `%!(EXTRA ${described.join(', ')})` : '');
  }

  /** Nearly every directive of a chart is one of these. */
  #plainDirective(): string | undefined {
    const [verb, arg] = [this.#format[this.#at], this.#args[this.#next]];
    if (arg === undefined || !(verb === 'v' || (verb === 's' && typeof arg === 'string'))) return undefined;
    this.#at++;
    this.#next++;
    return show(arg);
  }

  #directive(): string {
    this.#call.spend(1);
    this.#hasBadIndex = false;
    const flags = this.#take(FLAGS);
    let isAfterIndex = this.#index();
    let width: number | undefined;
    if (this.#skip('*')) [width, isAfterIndex] = [this.#star('%!(BADWIDTH)', -MAX_NUMBER), false];
    else width = this.#number();
    this.#hasBadIndex ||= isAfterIndex && width !== undefined;
    let precision: number | undefined;
    if (this.#at + 1 < this.#format.length && this.#skip('.')) {
      this.#hasBadIndex ||= isAfterIndex;
      isAfterIndex = this.#index();
      if (this.#skip('*')) [precision, isAfterIndex] = [this.#star('%!(BADPREC)', 0), false];
      else precision = this.#number() ?? 0;
    }
    if (!isAfterIndex) this.#index();
    return this.#verb(flags, width ?? 0, precision);
  }

  #verb(flags: string, width: number, precision: number | undefined): string {
    const code = this.#format.codePointAt(this.#at);
    if (code === undefined) return '%!(NOVERB)';
    const verb = decoded(String.fromCodePoint(code));
    this.#at += verb.length;
    if (verb === '%') return verb;
    if (this.#hasBadIndex) return `%!${verb}(BADINDEX)`;
    const arg = this.#args[this.#next];
    if (arg === undefined) return `%!${verb}(MISSING)`;
    this.#next++;
    return formatOperand(arg, directiveOf(verb, flags, width, precision), this.#call);
  }

  #take(pattern: RegExp): string {
    pattern.lastIndex = this.#at;
    const [taken = ''] = pattern.exec(this.#format) ?? [];
    this.#at += taken.length;
    return taken;
  }

  #skip(character: string): boolean {
    if (this.#format[this.#at] !== character) return false;
    this.#at++;
    return true;
  }

  #number(): number | undefined {
    const digits = this.#take(DIGITS);
    if (!isTooLarge(digits)) return digits ? Number(digits) : undefined;
    this.#at = this.#format.length;
    return undefined;
  }

  /** A width or precision that an argument gives. */
  #star(complaint: string, least: number): number | undefined {
    const arg = this.#args[this.#next];
    if (arg !== undefined) this.#next++;
    if (arg instanceof Integer && arg.value >= least && arg.value <= MAX_NUMBER) return Number(arg.value);
    this.#text += complaint;
    return undefined;
  }

  /** Reads `[2]`, and tells whether a number stood there. */
  #index(): boolean {
    if (!this.#skip('[')) return false;
    this.#isReordered = true;
    this.#call.spend((this.#format.length - this.#at) / 500);
    const close = this.#at + 1 < this.#format.length ? this.#format.indexOf(']', this.#at) : -1;
    const digits = close < 0 ? '' : this.#format.slice(this.#at, close);
    if (close >= 0) this.#at = close + 1;
    const isNumber = /^\d+$/.test(digits) && !isTooLarge(digits);
    if (isNumber && Number(digits) >= 1 && Number(digits) <= this.#args.length) this.#next = Number(digits) - 1;
    else this.#hasBadIndex = true;
    return isNumber;
  }
}

function directiveOf(verb: string, flags: string, width: number, precision: number | undefined): Directive {
  const isGeneral = verb === 'v' || verb === 'w';
  return {
    verb,
    plus: !isGeneral && flags.includes('+'),
    sharp: !isGeneral && flags.includes('#'),
    namesFields: isGeneral && flags.includes('+'),
    isGoSyntax: isGeneral && flags.includes('#'),
    minus: width < 0 || flags.includes('-'),
    space: flags.includes(' '),
    zero: flags.includes('0'),
    width: Math.abs(width),
    precision,
  };
}
