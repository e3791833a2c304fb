import { getOrMake } from '../../../base/collections.ts';
import { TemplateError } from '../errors.ts';
import { Budget, MAX_DEPTH, tooDeep } from '../limits.ts';
import { parseTemplate } from '../syntax/parse.ts';
import { type Body, isBlank, type Place, type Template } from '../syntax/tree.ts';
import { GoMap } from '../values.ts';
import type { Options, Remark, RunState } from './state.ts';
import type { Output, Result, Traced } from './traced.ts';
import { Writer } from './write.ts';

/** Runs templates that share their definitions and one budget, as those of a chart do. */
export class Run implements RunState {
  readonly options: Options;
  readonly budget: Budget;
  readonly remarks: Remark[] = [];
  readonly marked: Result[] = [];
  readonly draws = new Map<Place, number>();
  /** How often `noteChange` was called. */
  changes = 0;
  readonly #parsed = new Map<string, Template>();
  #templates: Options['templates'];
  #depth = 0;
  /** What each helper last wrote, and for which dot. A chart includes the same few with its root hundreds of times. */
  #included = new Map<Body, { readonly dot: Traced['value']; readonly output: Output }>();

  constructor(options: Options) {
    this.options = options;
    this.budget = new Budget(options.maxSteps);
    this.#templates = options.templates;
  }

  /** Throws a `TemplateError`. */
  execute(body: Body, dot: Traced): Output {
    if (!this.#depth) this.draws.clear();
    return new Writer(this, dot).write(body, dot);
  }

  include(name: string, dot: Traced, place: Place): Output {
    this.budget.spendOnText(name);
    const body = this.#templates?.get(name);
    if (!body)
      throw new TemplateError('undefined-template', `no template is named "${name}"`, place, { subject: name });
    const included = this.#included;
    const marks = this.marked.length;
    const last = included.get(body);
    if (last && last.dot === dot.value && dot.value instanceof GoMap) {
      this.budget.spendOnText(last.output.value);
      return last.output;
    }
    const output = this.#nested(name, place, () => this.execute(body, dot));
    // If it has changed something itself, `included` is no longer in use.
    if (this.marked.length === marks) included.set(body, { dot: dot.value, output });
    return output;
  }

  noteChange(): void {
    this.changes++;
    this.#included = new Map();
  }

  /** What the text defines holds only while it runs. */
  expand(template: Traced, dot: Traced, place: Place): Output {
    const text = String(template.value);
    this.budget.spendOnText(text);
    if (!text.includes('{{'))
      return { is: 'output', value: text, pieces: [{ text, place, printed: template }], template };
    const outer = this.#templates;
    return this.#nested(
      undefined,
      place,
      () => {
        const { body, defines } = getOrMake(this.#parsed, text, () =>
          parseTemplate({ text, caller: place }, this.options.functions, this.budget),
        );
        if (defines.size) this.#define({ get: (name) => preferred(defines.get(name), outer?.get(name)) });
        try {
          return new Writer(this, dot).write(body, dot, template);
        } finally {
          if (defines.size) this.#define(outer);
        }
      },
      template,
    );
  }

  #define(templates: Options['templates']): void {
    this.#templates = templates;
    this.noteChange();
  }

  #nested(name: string | undefined, place: Place, run: () => Output, template?: Traced): Output {
    if (this.#depth >= MAX_DEPTH) throw tooDeep();
    this.#depth++;
    try {
      return run();
    } catch (error) {
      if (error instanceof TemplateError) error.frames.push({ name, place, template });
      throw error;
    } finally {
      this.#depth--;
    }
  }
}

/** Of two definitions of one name, the later counts unless it is blank. Follows Go's `associate`. */
export const preferred = (later: Body | undefined, earlier: Body | undefined): Body | undefined =>
  later && !(earlier && isBlank(later)) ? later : earlier;
