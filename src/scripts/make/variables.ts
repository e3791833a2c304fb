import { ExpansionBudget } from '../shell/budget.ts';
import { absolute } from '../shell/directories.ts';
import type { Excerpt } from '../shell/excerpt.ts';

interface Variable {
  readonly value: Excerpt;
  /** Set with `:=`, so it is expanded already. */
  readonly simple: boolean;
}

export interface MakeAssignment {
  readonly name: string;
  readonly operator: string;
  readonly value: Excerpt;
}

/** The state of one expansion. */
interface ExpansionState {
  /** How many more references it may follow, which bounds variables that double each other. */
  references: number;
  /** The variables that it is inside. */
  readonly open: Set<string>;
}

const MAX_REFERENCES = 256;
const MAX_ARGUMENTS = 9;

/** The variables of a Makefile, or of one target on top of those. */
export class MakeVariables {
  readonly #directory: string;
  readonly #outer: MakeVariables | undefined;
  readonly #budget: ExpansionBudget;
  readonly #variables = new Map<string, Variable>();

  constructor(directory: string, outer?: MakeVariables) {
    this.#directory = directory;
    this.#outer = outer;
    this.#budget = outer ? outer.#budget : new ExpansionBudget();
  }

  /** Conditions are not evaluated, so what is assigned under one is unknown. */
  assign({ name, operator, value }: MakeAssignment, conditional: boolean): void {
    const old = this.#find(name);
    if (operator === '?=' && old) return;
    if (conditional || operator === '!=') {
      this.#variables.set(name, { value: value.becomes(`$(${name})`).unresolved(), simple: true });
    } else if (operator === '+=' && old) {
      const more = old.simple ? this.expand(value) : value;
      const joined = old.value.concat([more.slice(0, 0).becomes(' '), more]);
      this.#variables.set(name, { ...old, value: this.#budget.trySpend(joined) ? joined : value.unresolved() });
    } else {
      const simple = operator.startsWith(':');
      this.#variables.set(name, { value: simple ? this.expand(value) : value, simple });
    }
  }

  expand(text: Excerpt, state: ExpansionState = { references: MAX_REFERENCES, open: new Set() }): Excerpt {
    const parts: Excerpt[] = [];
    let from = 0;
    for (let start = text.text.indexOf('$'); start >= 0; start = text.text.indexOf('$', from)) {
      const end = endOfReference(text.text, start);
      parts.push(text.slice(from, start), this.#valueOf(text.slice(start, end), state));
      from = end;
    }
    return parts.length ? text.slice(0, 0).concat([...parts, text.slice(from)]) : text;
  }

  #valueOf(reference: Excerpt, state: ExpansionState): Excerpt {
    if (reference.text === '$$') return reference.becomes('$');
    if (--state.references < 0) return reference.unresolved();
    const inner = /^\$[({]/.test(reference.text) ? reference.slice(2, reference.text.length - 1) : reference.slice(1);
    if (inner.text.startsWith('strip ')) return this.expand(inner.slice('strip '.length), state).trim();
    if (inner.text.startsWith('call ')) return this.#call(reference, inner.slice('call '.length), state);
    return this.#variable(reference, /\s/.test(inner.text) ? inner.text : this.expand(inner, state).text, state);
  }

  #variable(reference: Excerpt, name: string, state: ExpansionState): Excerpt {
    const variable = this.#find(name);
    if (!variable || state.open.has(name)) {
      const directory = this.#directoryNamedBy(name);
      return directory ? reference.becomes(absolute(directory)) : reference.unresolved();
    }
    if (!variable.simple) state.open.add(name);
    const value = variable.simple ? variable.value : this.expand(variable.value, state);
    state.open.delete(name);
    return this.#budget.substitute(reference, value);
  }

  /** `$(call name,a,b)` expands a variable with `$(1)` and `$(2)` set. */
  #call(reference: Excerpt, text: Excerpt, state: ExpansionState): Excerpt {
    const scope = new MakeVariables(this.#directory, this);
    let rest: Excerpt | undefined = text;
    for (let position = 0; position <= MAX_ARGUMENTS; position++) {
      const comma: number = rest ? indexOutsideReferences(rest.text, ',') : -1;
      const written = rest?.slice(0, comma < 0 ? undefined : comma) ?? text.slice(0, 0);
      scope.#variables.set(String(position), { value: this.expand(written, state), simple: true });
      rest = comma < 0 ? undefined : rest?.slice(comma + 1);
    }
    return scope.#variable(reference, scope.#find('0')?.value.text.trim() ?? '', state);
  }

  #directoryNamedBy(name: string): string | undefined {
    if (['CURDIR', 'PWD', 'shell pwd'].includes(name)) return this.#directory;
    return name === 'shell git rev-parse --show-toplevel' ? '.' : undefined;
  }

  #find(name: string): Variable | undefined {
    return this.#variables.get(name) ?? (this.#outer ? this.#outer.#find(name) : undefined);
  }
}

/** The end of `$X`, `$(…)` or `${…}`. Like Make, it counts only the kind of bracket that opens it. */
function endOfReference(text: string, start: number): number {
  const open = text[start + 1];
  const close = open === '(' ? ')' : open === '{' ? '}' : undefined;
  if (!close) return Math.min(start + 2, text.length);
  let depth = 0;
  for (let index = start + 1; index < text.length; index++) {
    depth += Number(text[index] === open) - Number(text[index] === close);
    if (depth === 0) return index + 1;
  }
  return text.length;
}

export function indexOutsideReferences(text: string, wanted: string): number {
  for (let index = 0; index < text.length; index = text[index] === '$' ? endOfReference(text, index) : index + 1) {
    if (text[index] === wanted) return index;
  }
  return -1;
}
