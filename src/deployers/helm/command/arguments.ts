import { Field } from '../../../model/field.ts';
import type { Flag } from '../../../model/units/helm.ts';
import { isUnknown } from '../../../model/unknown.ts';
import type { Excerpt } from '../../../scripts/shell/excerpt.ts';

/** How one program reads its flags. */
export interface Grammar {
  /** The flags that take the next word. */
  readonly takeValue: ReadonlySet<string>;
  readonly shorthands: Readonly<Record<string, string>>;
}

export interface ParsedFlag extends Flag {
  /** The value, for splitting it further. */
  readonly text?: Excerpt | undefined;
}

export class Arguments {
  readonly flags: ParsedFlag[] = [];
  readonly positionals: Excerpt[] = [];
  /** Flags whose names are not resolved. */
  readonly unresolved: Excerpt[] = [];
  readonly #grammar: Grammar;
  readonly #rest: Excerpt[];

  /** Reads words as Go's pflag does. */
  constructor(words: readonly Excerpt[], grammar: Grammar) {
    this.#grammar = grammar;
    this.#rest = words.toReversed();
    for (let word = this.#rest.pop(); word; word = this.#rest.pop()) {
      if (word.text === '--') this.positionals.push(...this.#rest.splice(0).reverse());
      else if (word.text.startsWith('--')) this.#long(word);
      else if (/^-./.test(word.text)) this.#short(word);
      else if (word.text) this.positionals.push(word);
    }
  }

  all(name: string): ParsedFlag[] {
    return this.flags.filter((flag) => flag.name === name);
  }

  /** Of a flag that is repeated, the last counts. */
  last(name: string): ParsedFlag | undefined {
    return this.flags.findLast((flag) => flag.name === name);
  }

  value(name: string): string | undefined {
    return this.last(name)?.value?.string();
  }

  /** The first of these switches that is on for certain. */
  on(...names: string[]): ParsedFlag | undefined {
    const isOn = ({ value }: Flag) => !value || !(value.unknown || isOff(value.string()));
    return names.flatMap((name) => this.last(name) ?? []).find(isOn);
  }

  #long(word: Excerpt): void {
    const equals = word.text.indexOf('=');
    const name = word.text.slice(2, equals < 0 ? undefined : equals);
    if (isUnknown(name)) this.unresolved.push(word);
    else this.#add(name, word, equals < 0 ? undefined : word.slice(equals + 1));
  }

  #short(word: Excerpt): void {
    for (let index = 1; index < word.text.length; index++) {
      const name = this.#grammar.shorthands[word.text.charAt(index)];
      if (!name) {
        if (isUnknown(word.text)) this.unresolved.push(word);
        return;
      }
      const hasEquals = word.text[index + 1] === '=';
      const takesRest = hasEquals || (this.#grammar.takeValue.has(name) && index + 1 < word.text.length);
      this.#add(name, word, takesRest ? word.slice(index + (hasEquals ? 2 : 1)) : undefined);
      if (takesRest) return;
    }
  }

  #add(name: string, word: Excerpt, attached: Excerpt | undefined): void {
    const next = attached ? undefined : this.#rest.at(-1);
    if (attached || !this.#grammar.takeValue.has(name)) {
      const stray = next && /^(true|false)$/i.test(next.text) ? this.#rest.pop() : undefined;
      this.flags.push({ name, word: word.field, value: attached?.field, text: attached, stray: stray?.field });
    } else if (!next || next.text.startsWith('--')) {
      // A variable that is empty here is filled in by whoever runs the command.
      const text = word.becomes('…').unresolved();
      this.flags.push({ name, word: word.field, value: text.field, text });
    } else {
      this.#rest.pop();
      this.flags.push({ name, word: withValue(word, next), value: next.field, text: next });
    }
  }
}

export const isOff = (value: string | undefined): boolean => /^(0|f|false)$/i.test(value ?? '');

const withValue = (flag: Excerpt, value: Excerpt): Field =>
  new Field(`${flag.text} ${value.text}`, flag.concat([value]).origin);
